import cv2
import numpy as np
import pytest

import engine
from engine.imaging.marks import Mark, Marks
from engine.imaging.outlines import Bitmap, Lasso, Stroke
from engine.imaging.raster import blur, depth_in
from engine.imaging.rects import Rect
from engine.imaging.steering import Quiet, Sampling
from engine.imaging.wall import Wall
from engine.murals.pipeline import FillPipeline

RED = np.array([150, 60, 45])


def disc(shape, x, y, radius):
    return Stroke(((x, y),), radius).read(Rect(0, 0, *shape[1::-1]))


def grainy(picture, seed=0):
    grain = np.random.default_rng(seed).normal(0, 4, (*picture.shape[:2], 1))
    return (picture + grain).clip(0, 255).astype(np.uint8)


def figure(seed, side=200):
    """Strokes of colour with no symmetry of their own."""
    rng, picture = np.random.default_rng(seed), np.full((side, side, 3), 170, np.uint8)
    for _ in range(70):
        start, colour = rng.integers(0, side, 2), rng.integers(20, 235, 3).tolist()
        end = start + rng.integers(-50, 50, 2)
        cv2.line(
            picture, start.tolist(), end.tolist(), colour, int(rng.integers(5, 14)), cv2.LINE_AA
        )
    return picture


def twins(twin=None):
    """The figure at 100, 100 comes again at 500, 300."""
    twin = figure(0) if twin is None else twin
    rows = [figure(0), figure(1), figure(2)], [figure(3), figure(4), twin]
    return grainy(np.vstack([np.hstack(row) for row in rows]))


def turned(degrees, scale):
    matrix = cv2.getRotationMatrix2D((99.5, 99.5), degrees, scale)
    return cv2.warpAffine(figure(0), matrix, (200, 200), borderMode=cv2.BORDER_REFLECT)


def filled(wall, mask, model="swift", **steers):
    marks = Marks((Mark(Bitmap.from_array(mask)),), **steers)
    return FillPipeline(Wall.from_array(wall * ~mask[..., None])).run(marks, model).mimetic


def share(fill, basis):
    return sum(area for origin, area in fill.origins.items() if origin.basis == basis) / fill.area


def middle_of_source(fill):
    points = fill.origins.most_common(1)[0][0].copied_from.points
    return (np.min(points, axis=0) + np.max(points, axis=0)) / 2


def fine_contrast(picture, where):
    grey = picture.astype(np.float32).mean(axis=2)
    return np.abs(grey - blur(grey, 2))[where].mean()


@pytest.mark.parametrize("model", ["swift", "patch"])
@pytest.mark.parametrize(
    "twin",
    [figure(0), figure(0)[:, ::-1], turned(52, 1), turned(0, 1.1), figure(0) * 0.88],
    ids=["shifted", "mirrored", "turned", "scaled", "darker"],
)
def test_a_repeat_is_found_and_recorded(twin, model):
    wall = twins(twin)
    mask = disc(wall.shape, 100, 100, 50)
    fill = filled(wall, mask, model)
    assert engine.psnr(fill.like(wall), wall, mask) > 26
    assert share(fill, "analogy") > 0.8
    assert np.abs(middle_of_source(fill) - (500, 300)).max() < 12


def test_one_loss_in_a_web_of_cracks():
    wall = twins()
    loss, (rows, columns) = disc(wall.shape, 100, 100, 50), np.indices(wall.shape[:2])
    cracks = ((rows + columns // 3) % 47 < 3) | ((columns - rows // 4) % 59 < 3)
    assert engine.psnr(filled(wall, loss | cracks).like(wall), wall, loss) > 24


def test_a_loss_at_the_edge():
    wall = twins()[:, 70:]
    mask = disc(wall.shape, 10, 100, 55)
    assert engine.psnr(filled(wall, mask).like(wall), wall, mask) > 26


def test_sixteen_bit_levels_are_copied():
    wall = twins() * np.uint16(256) + np.random.default_rng(0).integers(0, 256, (400, 600, 3), "u2")
    mask = disc(wall.shape, 100, 100, 50)
    restored = engine.restore(wall, mask)
    assert engine.psnr(restored, wall, mask) > 26
    assert len(np.unique(restored[mask] % 257)) > 250


def test_at_high_resolution_the_repeat_is_found_and_has_its_grain():
    wall = grainy(cv2.resize(twins(), None, fx=5, fy=5, interpolation=cv2.INTER_CUBIC), seed=1)
    mask = disc(wall.shape, 500, 500, 250)
    restored = engine.restore(wall, mask, "patch")
    assert engine.psnr(restored, wall, mask) > 26
    assert 0.8 < fine_contrast(restored, mask) / fine_contrast(wall, mask) < 1.2


def test_a_moderate_loss_is_rebuilt_only_from_a_close_repeat():
    wall = twins()[:, :, ::-1][:200, :200]
    mask = disc((200, 400), 100, 100, 16)
    assert share(filled(np.hstack([wall, wall]), mask), "analogy") > 0.7
    assert share(filled(np.hstack([wall, grainy(figure(5))]), mask), "rim") == 1


def test_where_nothing_repeats_the_ground_goes_on_with_its_grain():
    wall = np.full((400, 600, 3), RED, np.uint8)
    wall[100:300, 165:365] = figure(0)
    wall, mask = grainy(wall), disc(wall.shape, 30, 200, 130)
    fill = filled(wall, mask)
    restored, depth = fill.like(wall), depth_in(mask)
    assert np.abs(restored[depth > 16] - RED).max() < 30
    for where in ((depth > 8) & (depth < 24), depth > 60):
        assert 0.75 < fine_contrast(restored, where) / fine_contrast(wall, where) < 1.2
    assert share(fill, "conjecture") > 0.5


@pytest.mark.parametrize("spoiled", [1, 2, 3])
def test_unmarked_damage_in_one_repeat_is_not_copied(spoiled):
    wall = grainy(np.tile(figure(0), (1, 4, 1)))
    wall[disc(wall.shape, 105 + 200 * spoiled, 95, 22)] = 250
    mask = disc(wall.shape, 100, 100, 50)
    assert engine.psnr(engine.restore(wall, mask), wall, mask) > 26


def test_the_same_marks_give_the_same_pixels_in_any_order():
    wall = Wall.from_array(np.hstack([twins(), twins()[::-1, :300]]))
    strokes = [((100, 100),), ((480, 290), (540, 330)), ((130, 140),), ((700, 50), (420, 390))]
    steps = [Mark(Stroke(*each)) for each in zip(strokes, (45, 5, 30, 2), strict=True)]
    pipeline = FillPipeline(wall)
    for count in range(1, 5):
        by_strokes = pipeline.run(Marks(tuple(steps[:count])), "swift").mimetic
    at_once = FillPipeline(wall).run(Marks(tuple(steps[::-1])), "swift").mimetic
    assert (by_strokes.read(wall.bounds) == at_once.read(wall.bounds)).all()
    assert by_strokes.origins == at_once.origins


def test_each_candidate_can_be_chosen_and_so_can_the_quiet_fill():
    wall = twins(turned(52, 1.05)[:, ::-1])
    mask = disc(wall.shape, 100, 100, 50)
    marks = Marks((Mark(Bitmap.from_array(mask)),))
    best, second, *_ = FillPipeline(Wall.from_array(wall)).candidates(marks, "swift", (90, 120))
    fills = [filled(wall, mask, sources=(each,)) for each in (best, second, Quiet((90, 120)))]
    scores = [engine.psnr(each.like(wall), wall, mask) for each in fills]
    assert scores[0] > 26 > 20 > max(scores[1:])
    assert share(fills[2], "analogy") == 0


@pytest.mark.parametrize("loss", [None, (100, 100)])
@pytest.mark.parametrize("allowed", [True, False])
def test_forbidden_paint_is_not_borrowed(allowed, loss):
    wall = twins()
    mask, (left, right) = disc(wall.shape, 100, 100, 50), (0, 390) if allowed else (390, 600)
    area = Lasso(((left, 0), (right, 0), (right, 400), (left, 400)))
    samplings = (Sampling(area, allowed, loss),)
    assert engine.psnr(filled(wall, mask, samplings=samplings).like(wall), wall, mask) < 20


def test_an_allowed_area_need_not_hold_the_surroundings_of_the_repeat():
    wall = twins()
    mask, area = disc(wall.shape, 100, 100, 50), Stroke(((500, 300),), 64)
    assert engine.psnr(filled(wall, mask, samplings=(Sampling(area),)).like(wall), wall, mask) > 26


@pytest.mark.parametrize("rim", [2, 4])
@pytest.mark.parametrize("repeats", [True, False])
def test_a_missed_rim_does_not_bleach_a_wide_loss(rim, repeats):
    wall = twins() if repeats else grainy(np.full((400, 600, 3), RED))
    mask, damaged = disc(wall.shape, 100, 100, 55), wall.copy()
    damaged[disc(wall.shape, 100, 100, 55 + rim)] = (235, 230, 220)
    assert abs(engine.restore(damaged, mask)[mask].mean() - wall[mask].mean()) < 6


def test_a_pattern_runs_on_through_half_of_the_wall():
    wall = grainy(np.tile(figure(0, 100), (5, 8, 1)))
    mask = np.indices(wall.shape[:2])[1] >= 450
    assert engine.psnr(filled(wall, mask, "patch").like(wall), wall, mask) > 24


@pytest.mark.parametrize("radius", [25, 45])
def test_a_small_allowed_area_fills_a_wider_loss_with_its_own_colours(radius):
    wall = grainy(np.full((400, 600, 3), RED))
    wall[:, 300:] = twins()[:, 300:]
    mask, area = disc(wall.shape, 130, 250, 90), Stroke(((200, 60),), radius)
    restored, deep = filled(wall, mask, samplings=(Sampling(area),)).like(wall), depth_in(mask) > 30
    assert np.abs(restored[mask] - RED).max() < 30
    assert fine_contrast(restored, deep) > 0.7 * fine_contrast(wall, deep)


def test_a_source_that_is_unlike_the_rim_is_taken_where_it_was_aimed():
    wall = twins()
    source = engine.Source((100, 100), (300, 300))
    fill = filled(wall, disc(wall.shape, 100, 100, 50), sources=(source,))
    assert np.abs(middle_of_source(fill) - source.paint).max() < 4


def test_where_a_source_has_no_paint_the_automatic_fill_stays():
    wall = twins()
    mask = disc(wall.shape, 100, 100, 50)
    fill = filled(wall, mask, sources=(engine.Source((100, 100), (101, 100)),))
    assert engine.psnr(fill.like(wall), wall, mask) > 26
    assert not any(origin.source for origin in fill.origins)


@pytest.mark.parametrize("shape", [(1, 500), (24, 3000)])
def test_a_source_works_on_a_thin_picture(shape):
    wall, mask = grainy(np.full((*shape, 3), RED)), np.zeros(shape, bool)
    mask[:, 100 : shape[1] // 2] = True
    source = engine.Source((110, 0.5), (shape[1] * 0.6, 0.5))
    assert np.abs(filled(wall, mask, sources=(source,)).like(wall) - RED).max() < 30


def test_the_colour_under_transparency_has_no_effect():
    walls = [np.dstack([twins(), np.full((400, 600), 255, np.uint8)]) for _ in range(2)]
    walls[0][:, :47], walls[1][:, :47] = (0, 0, 0, 0), (255, 0, 255, 0)
    mask = disc((400, 600), 100, 100, 50)
    first, second = (engine.restore(each, mask)[mask] for each in walls)
    assert (first == second).all()


def smooth_twins():
    """Dark paint that is mirrored about x = 300, and has nothing in it like a flake."""
    half = blur(figure(0, 300) * np.float32([0.7, 0.45, 0.4]), 1.5)
    return grainy(np.hstack([half, half[:, ::-1]]))


def test_unmarked_damage_in_a_lone_repeat_is_not_copied():
    wall = smooth_twins()
    mask, damaged = disc(wall.shape, 150, 150, 60), wall.copy()
    scratch = Stroke(((420, 170), (480, 180)), 2).read(Rect(0, 0, 600, 300))
    flaws = scratch | disc(wall.shape, 440, 130, 11) | disc(wall.shape, 475, 140, 4)
    damaged[flaws] = (232, 226, 210)
    fill = filled(damaged, mask)
    assert fill.like(wall)[mask].min(axis=1).max() < 150
    assert engine.psnr(fill.like(wall), wall, mask) > 24
    copied = fill.where(lambda origin: origin.basis == "analogy", fill.wall.bounds)
    assert copied.sum() > mask.sum() / 2 and not (copied & flaws[:, ::-1]).any()


def test_pearls_that_run_into_a_lone_repeat_are_copied():
    wall = smooth_twins()
    for x in range(14, 600, 22):
        wall[disc(wall.shape, x, 150, 5)] = (232, 226, 210)
    mask = disc(wall.shape, 150, 150, 60)
    assert engine.restore(wall, mask)[150, 102:200:22].min() > 190


@pytest.mark.parametrize("model", ["swift", "patch"])
def test_the_quiet_fill_carries_a_straight_band_across(model):
    wall = np.full((400, 600, 3), RED, np.uint8)
    band = Stroke(((0, 130), (600, 270)), 11).read(Rect(0, 0, 600, 400))
    wall[band] = (30, 60, 120)
    wall, mask = grainy(wall), disc(wall.shape, 300, 200, 65)
    restored = filled(wall, mask, model, sources=(Quiet((300, 200)),)).like(wall)
    clear = mask & (depth_in(band) + depth_in(~band) > 6)
    assert np.abs(restored.astype(int) - wall)[clear].max() < 60


def test_a_figure_that_stands_alone_before_a_band_is_not_borrowed():
    """The only other stretch of the band that is long enough has the figure in its middle."""
    wall = np.full((300, 520, 3), RED, np.uint8)
    wall[110:190] = (120, 150, 110)
    wall[disc(wall.shape, 390, 150, 24)] = (20, 30, 140)
    wall, mask = grainy(wall), disc(wall.shape, 130, 150, 80)
    assert engine.restore(wall, mask)[mask][:, 0].min() > 80


def test_a_ring_of_pearls_inside_a_lone_repeat_is_copied():
    wall, angles = smooth_twins(), np.arange(10) * np.pi / 5
    xs, ys = np.rint([150 + 35 * np.cos(angles), 150 + 35 * np.sin(angles)]).astype(int)
    for x, y in zip(xs, ys, strict=True):
        wall[disc(wall.shape, x, y, 5) | disc(wall.shape, 600 - x, y, 5)] = (232, 226, 210)
    assert engine.restore(wall, disc(wall.shape, 150, 150, 60))[ys, xs].min() > 190


def test_a_chosen_source_is_copied_as_it_is():
    wall = smooth_twins()
    wall[disc(wall.shape, 440, 130, 6)] = (232, 226, 210)
    source = engine.Source((150, 150), (450, 150), "left-right")
    restored = engine.restore(wall, disc(wall.shape, 150, 150, 60), sources=[source])
    assert restored[130, 160].min() > 190


def test_mending_gives_a_grey_wall_no_colour():
    wall = smooth_twins()[..., :1].repeat(3, axis=2)
    wall[disc(wall.shape, 440, 130, 6) | disc(wall.shape, 470, 160, 9)] = 240
    assert np.ptp(engine.restore(wall, disc(wall.shape, 150, 150, 60)), axis=2).max() <= 2


def test_a_loose_lone_repeat_is_taken_whole_to_the_middle_of_a_deep_loss():
    wear = blur(np.random.default_rng(0).normal(0, 220, (300, 300, 2)).astype(np.float32), 3)
    row = np.hstack(
        [figure(0, 300) + wear[..., :1], figure(1, 300), figure(0, 300) + wear[..., 1:]]
    )
    wall = grainy(np.vstack([row, np.full_like(row, 170)]))
    mask = disc(wall.shape, 150, 150, 105)
    assert share(filled(wall, mask), "analogy") > 0.75
