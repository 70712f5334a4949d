import cv2
import numpy as np
import pytest

import engine
from engine.evaluation.metrics import ciede2000
from engine.imaging.colour import SRGB
from engine.imaging.marks import Mark, Marks
from engine.imaging.outlines import Stroke
from engine.imaging.raster import dilate
from engine.imaging.wall import Wall
from engine.murals.filling.painters import painter_for
from engine.murals.filling.restorer import Restorer


def disc(shape, x, y, radius):
    rows, columns = np.indices(shape[:2])
    return np.hypot(columns - x, rows - y) < radius


@pytest.fixture
def plaster():
    grain = np.random.default_rng(0).normal(0, 4, (240, 480, 1))
    return (grain + np.array([190, 160, 120])).astype(np.uint8)


def test_a_guide_carries_a_line_through_a_loss_with_grain(plaster):
    arch = np.array([(x, 120 - 45 * np.exp(-(((x - 240) / 35) ** 2))) for x in range(0, 480, 4)])
    wall = cv2.polylines(plaster.copy(), [arch.astype(np.int32)], False, (70, 30, 20), 3)
    mask, line = disc(wall.shape, 240, 110, 75), (wall != plaster).any(axis=2)
    guided = engine.restore(wall, mask, guides=[engine.Guide(arch[40:81], (70, 30, 20), 2)])
    assert (guided[~mask] == wall[~mask]).all()
    assert guided[line & mask, 0].mean() < 100 < engine.restore(wall, mask)[line & mask, 0].mean()
    assert 2 < guided[mask & ~dilate(line, 8), 0].std() < 8


def banded(wall, across):
    """`wall` with a red band, edged in black above and in white below, where `across` is small."""
    shift = np.select(
        [np.abs(across[..., None] - middle) <= half for middle, half in ((0, 6), (-8, 2), (8, 2))],
        [(-30, -110, -80), (-160, -130, -90), (40, 70, 110)],
    )
    return (wall + shift).astype(np.uint8)


@pytest.mark.parametrize("kind", ["rgb", "16-bit", "grey"])
@pytest.mark.parametrize("span", [130, 62], ids=["runs on", "stops short"])
def test_a_wide_guide_carries_the_edging_and_grain_round_a_curve(plaster, kind, span):
    rows, columns = np.indices(plaster.shape[:2]) + 0.5
    across = 300 - np.hypot(columns - 240, rows - 420)
    wall, mask = banded(plaster, -across), disc(plaster.shape, 240, 120, 75)
    wall = {"rgb": wall, "16-bit": wall * np.uint16(257), "grey": wall[..., 1]}[kind]
    points = [(240 + x, 420 - np.sqrt(300**2 - x**2)) for x in np.linspace(-span, span, 15)]
    guide = engine.Guide(points, (50, 50, 50) if kind == "grey" else (160, 50, 40), 11)
    restored = engine.restore(wall, mask, "telea", guides=[guide])
    hidden = wall.copy()
    hidden[mask] = 255
    assert (restored == engine.restore(hidden, mask, "telea", guides=[guide])).all()
    green = restored if kind == "grey" else restored[..., 1] / (257 if kind == "16-bit" else 1)
    middle = np.abs(columns - 240) < 55
    for offset, level in ((8, 30), (0, 50), (-8, 230)):
        assert abs(green[middle & (np.abs(across - offset) < 1)].mean() - level) < 12
    assert 2.5 < green[middle & (np.abs(across) < 4)].std() < 6


def test_a_guide_fades_from_one_end_to_the_other_and_does_not_repeat(plaster):
    wall, mask = plaster.copy(), np.zeros(plaster.shape[:2], bool)
    wall[110:130, :240] -= 100
    wall[110:130, 240:] -= 70
    mask[90:150, 90:390] = True
    guide = engine.Guide([(80, 120), (400, 120)], (105, 75, 35), 10)
    band = engine.restore(wall, mask, guides=[guide])[114:126, 90:390, 0].astype(float)
    assert band.reshape(12, 3, 100).mean(axis=(0, 2)) == pytest.approx([95, 105, 115], abs=3)
    grain = band - band.mean(axis=0)
    echoes = [(grain[:, lag:] * grain[:, :-lag]).mean() / grain.var() for lag in range(3, 150)]
    assert max(echoes) < 0.5


def test_a_guide_that_meets_no_line_takes_one_nearby_or_else_its_colour_with_grain(plaster):
    rows = np.indices(plaster.shape[:2])[0] + 0.5
    wall, mask = banded(plaster, rows - 30), disc(plaster.shape, 240, 150, 70)
    red, blue = (
        engine.restore(wall, mask, guides=[engine.Guide([(240, 120), (240, 180)], colour, 11)])
        for colour in ((160, 50, 40), (40, 60, 160))
    )
    across = red[125:175, 229:251, 0].mean(axis=0)
    assert [across.min(), across[11], across.max()] == pytest.approx([30, 160, 230], abs=10)
    assert blue[125:175, 232:248].mean(axis=(0, 1)) == pytest.approx([40, 60, 160], abs=3)
    assert 2.5 < blue[125:175, 232:248, 0].std() < 6


def test_a_guide_across_tiles_is_the_same_stroke_by_stroke(plaster):
    rows = np.indices((240, 1440))[0] + 0.5
    wall = Wall.from_array(banded(np.tile(plaster, (1, 3, 1)), rows - 120))
    loss = Mark(Stroke(((400, 120), (1100, 120)), 40))
    far_end = Mark(Stroke(((1170, 100), (1170, 140)), 6))
    guides = (engine.Guide([(350, 120), (1150, 120)], (160, 50, 40), 11),)
    stepwise, at_once = (Restorer(wall, painter_for("telea")) for _ in range(2))
    stepwise.restore(Marks((loss,)))
    before = stepwise.restore(Marks((loss,), guides=guides)).read(wall.bounds)
    marks = Marks((loss, far_end), guides=guides)
    after, expected = (each.restore(marks).read(wall.bounds) for each in (stepwise, at_once))
    assert (after == expected).all()
    assert (after != before)[:, :512].any()
    assert np.abs(after[112, 380:1120, 0].astype(int) - 30).max() < 30


@pytest.mark.parametrize(
    ("points", "radius"),
    [
        ([(240, 120)], 0.2),
        ([(240, 120), (240, 120)], 9),
        ([(-900, 120), (2000, 120)], 48),
        ([(200, 120), (280, 120), (200, 120)], 5),
        ([(200, 120), (280, 120)], 300),
        ([(-90_000, 120), (90_000, 120)], 4),
    ],
)
def test_a_guide_of_any_size_and_shape_is_drawn(plaster, points, radius):
    mask = disc(plaster.shape, 240, 120, 30)
    guide = engine.Guide(np.add(points, 0.5), (30, 30, 30), radius)
    assert engine.restore(plaster, mask, "telea", guides=[guide])[120, 240, 0] < 160


@pytest.mark.parametrize("mirror", ["none", "left-right", "top-bottom"])
@pytest.mark.parametrize("depth", [np.uint8(1), np.uint16(257)])
def test_a_figure_comes_back_from_a_roughly_aimed_source_in_other_light(frieze, mirror, depth):
    figure = frieze[200:400, 100:300]
    twin = {"none": figure, "left-right": figure[:, ::-1], "top-bottom": figure[::-1]}[mirror]
    wall = np.hstack([figure, (twin * 0.9).astype(np.uint8)]) * depth
    mask = disc(wall.shape, 100, 100, 60)
    damaged = wall * ~mask[..., None]
    source = engine.Source((100, 100), (309, 93), mirror)
    for model in ("swift", "telea"):
        restored = engine.restore(damaged, mask, model, sources=[source])
        assert (restored[~mask] == wall[~mask]).all()
        assert engine.psnr(restored, wall, mask) > 28
    assert engine.psnr(engine.restore(damaged, mask, "telea"), wall, mask) < 22


def test_a_source_must_start_in_a_loss(picture, mask):
    with pytest.raises(engine.InputError, match="inside a marked loss"):
        engine.restore(picture, mask, sources=[engine.Source((5, 5), (50, 80))])


@pytest.mark.parametrize("veil", [(225, 218, 200), (25, 22, 20)])
def test_recolouring_halves_the_error_and_leaves_no_edge(frieze, veil):
    wall = frieze[150:450, :700]
    area, sample = (disc(wall.shape, x, 150, 110) for x in (200, 500))
    veiled = np.where(area[..., None], (wall / 2 + np.divide(veil, 2)).astype(np.uint8), wall)
    cured = engine.recolour(veiled, area, sample)
    before, after = (ciede2000(SRGB.to_lab(each), SRGB.to_lab(wall)) for each in (veiled, cured))
    assert (cured[~area] == wall[~area]).all()
    assert after[area].mean() < before[area].mean() / 2
    assert after[area & dilate(~area, 2)].mean() < 4


def test_detection_finds_flaking_and_leaves_sound_paint():
    intact, damaged, mask = engine.paint_example("lotus-frieze")
    assert engine.detect(damaged)[mask].mean() > 0.4
    assert engine.detect(intact).mean() < 0.02
    part = damaged[:300, :300]
    assert (engine.detect(part, 0.2) <= engine.detect(part, 0.8)).all()


def test_the_wand_picks_only_what_is_like_the_spot(plaster):
    pale, dark = (disc(plaster.shape, 60, y, 6) | disc(plaster.shape, 400, y, 6) for y in (60, 180))
    plaster[pale], plaster[dark] = 240, 30
    found = engine.detect(plaster, like=(60, 60))
    assert found[pale].mean() > 0.95
    assert not found[~dilate(pale, 2)].any()


@pytest.mark.parametrize("shade", [40, 255])
def test_a_rough_line_snaps_to_the_crack(plaster, shade):
    course = np.array([(x, 120 + 7 * np.sin(x / 9)) for x in range(10, 470)], np.int32)
    crack = cv2.polylines(np.zeros((240, 480), np.uint8), [course], False, 1, 2) > 0
    assert not engine.trace_crack(plaster, [(10, 123), (470, 118)]).any()
    plaster[crack] = shade
    found = engine.trace_crack(plaster, [(10, 123), (470, 118)])
    assert found[crack].mean() > 0.97
    assert found[~dilate(crack, 3)].sum() < 20
