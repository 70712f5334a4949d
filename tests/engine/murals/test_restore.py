import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.evaluation.metrics import psnr
from engine.imaging.marks import Mark, Marks
from engine.imaging.outlines import Stroke
from engine.imaging.raster import dilate
from engine.imaging.rects import TILE
from engine.imaging.wall import Wall
from engine.murals.api import warm_up
from engine.murals.filling import patches
from engine.murals.filling.analogy import alignment, scanning, seams
from engine.murals.filling.painters import painter_for
from engine.murals.filling.restorer import Restorer
from engine.murals.filling.specks import credible
from engine.murals.finishing.finish_names import FINISHES

MODELS = ["swift", "swift-best", "dunhuang", "patch", "telea"]


@given(
    st.sampled_from(MODELS),
    st.tuples(st.integers(1, 90), st.integers(2, 90)),
    st.sampled_from([(), (1,), (3,), (4,)]),
    st.sampled_from([np.uint8, np.uint16]),
    st.floats(0, 1),
    st.sampled_from(FINISHES),
)
def test_only_masked_pixels_change_and_they_are_never_read(
    model, size, channels, dtype, share, finish
):
    rng = np.random.default_rng(size)
    image = rng.integers(1, np.iinfo(dtype).max, size + channels, dtype)
    mask = rng.random(size) < share
    mask[0, 0] = False
    other = image.copy()
    np.atleast_3d(other)[mask, :3] = 0
    restored = engine.restore(image, mask, model, finish=finish)
    assert (restored.shape, restored.dtype) == (image.shape, image.dtype)
    assert (restored[~mask] == image[~mask]).all()
    assert (restored == engine.restore(other, mask, model, finish=finish)).all()


@pytest.mark.parametrize("model", MODELS)
def test_a_wide_loss_is_not_read_at_any_scale(frieze, model):
    picture, mask = frieze[:401, :403].copy(), np.zeros((401, 403), bool)
    mask[131:, 77:301] = True
    restored = engine.restore(picture, mask, model)
    picture[mask] = 255
    assert (restored == engine.restore(picture, mask, model)).all()


def test_on_cracks_swift_beats_telea_and_its_best_quality_beats_both(frieze):
    picture, mask = frieze[200:456, 60:316], np.zeros((256, 256), bool)
    mask[np.add.outer(np.arange(256), np.arange(256) // 3) % 40 < 5] = True
    best, swift, telea = (
        psnr(engine.restore(picture, mask, **options), picture, mask)
        for options in ({"quality": "best"}, {}, {"model": "telea"})
    )
    assert best > swift > telea + 2


@pytest.mark.parametrize("size", [1, 2, 4])
@pytest.mark.parametrize("cover", [0.05, 0.2, 0.49])
def test_on_dense_specks_swift_beats_telea_and_keeps_the_tone(picture, size, cover):
    specks = np.random.default_rng(0).random((120 // size, 160 // size)) < cover
    mask = specks.repeat(size, axis=0).repeat(size, axis=1)
    swift, telea = (engine.restore(picture, mask, model) for model in ("swift", "telea"))
    assert psnr(swift, picture, mask) > psnr(telea, picture, mask)
    assert abs(swift[mask].mean() - picture[mask].mean()) < 3


@pytest.mark.parametrize("size", [1, 2, 4])
def test_on_scattered_specks_patch_beats_telea(picture, size):
    specks = np.random.default_rng(0).random((120 // size, 160 // size)) < 0.1
    mask = specks.repeat(size, axis=0).repeat(size, axis=1)
    patch, telea = (engine.restore(picture, mask, model) for model in ("patch", "telea"))
    assert psnr(patch, picture, mask) > psnr(telea, picture, mask)


def test_the_scout_is_heeded_by_a_crack_and_on_a_rim_but_not_among_specks():
    marked, flagged = np.zeros((2, 60, 300), bool)
    marked[5:55, 30] = marked[27:33, 127:133] = marked[::4, 200::4] = True
    flagged[28:32, 31:35] = flagged[26:34, 126:134] = flagged[28:32, 248:252] = True
    heeded = credible(flagged, marked)
    assert (heeded[:, :200] == flagged[:, :200]).all()
    assert not heeded[:, 200:].any()


@pytest.mark.parametrize("colour", [(0, 0, 0), (255, 255, 255), (128, 128, 128), (170, 70, 40)])
def test_no_pattern_is_invented_on_flat_paint(mask, colour):
    mask[50:110, 30:100] = True
    flat = np.full((*mask.shape, 3), colour, np.uint8)
    assert engine.restore(flat, mask)[mask].std(axis=0).max() < 1


@pytest.mark.parametrize("model", MODELS)
def test_a_grey_photograph_stored_as_rgb_stays_grey(picture, mask, model):
    restored = engine.restore(picture[..., [1, 1, 1]], mask, model)
    assert np.ptp(restored, axis=2).max() <= 1


def test_the_halves_of_a_small_wall_meet_without_a_seam():
    rng = np.random.default_rng(0)
    picture = (120 + rng.normal(0, 6, (512, 300, 1)) + np.zeros(3)).astype(np.uint8)
    mask = np.zeros((512, 300), bool)
    mask[226:286, 20:280] = True
    steps = np.abs(np.diff(engine.restore(picture, mask)[236:276, 30:270].astype(float), axis=0))
    rows = steps.mean(axis=(1, 2))
    assert 0.6 * np.median(rows) < rows[19] < 1.3 * np.median(rows)


def test_after_the_warm_up_nothing_is_left_to_compile(frieze):
    warm_up()
    kernels = patches.search, patches.vote, scanning.scan, alignment._fit, seams._solve
    compiled = [len(kernel.signatures) for kernel in kernels]
    mask = np.zeros((200, 200), bool)
    mask[30:170, 30:170] = True
    for picture in (frieze[:200, :200], frieze[:200, :200, 0] * np.uint16(257)):
        engine.restore(picture, mask)
    assert compiled == [len(kernel.signatures) for kernel in kernels]


def test_a_very_wide_loss_has_grain_and_no_seam():
    rng = np.random.default_rng(0)
    slope = np.add.outer(np.arange(1300), np.arange(1300))[..., None] / 20
    picture = (60 + slope + rng.normal(0, 6, (1300, 1300, 1)) + np.zeros(3)).astype(np.uint8)
    mask = np.zeros((1300, 1300), bool)
    mask[150:1150, 150:1150] = True
    fill = engine.restore(picture, mask)[200:1100, 200:1100].astype(float)
    for axis in (0, 1):
        steps = np.abs(np.diff(fill, axis=axis)).mean(axis=(1 - axis, 2))
        assert steps[[TILE - 201, 2 * TILE - 201]].max() < 1.3 * np.median(steps)
        assert np.median(steps) > 3  # the wall's own is 6.8


def test_a_missed_rim_does_not_bleed_in(frieze):
    intact, mask = frieze[560:660, 330:480] // 2, np.zeros((100, 150), bool)
    mask[35:55, 30:120] = True
    damaged = intact.copy()
    damaged[dilate(mask, 2)] = (228, 220, 200)
    assert abs(engine.restore(damaged, mask)[mask].mean() - intact[mask].mean()) < 10


def test_transparent_pixels_are_not_paint():
    image, mask = np.full((60, 60, 4), 200, np.uint8), np.zeros((60, 60), bool)
    image[:, :30] = 0
    mask[20:40, 30:40] = True
    assert engine.restore(image, mask)[mask, :3].min() > 185


def test_only_what_changed_is_restored_again(frieze):
    restorer = Restorer(Wall.from_array(np.tile(frieze, (1, 2, 1))), painter_for("swift"))
    first, second = (Mark(Stroke(((x, 100), (x + 40, 130)), 4)) for x in (100, 2000))
    before = restorer.restore(Marks((first,)))
    after = restorer.restore(Marks((first, second)))
    assert len(after.tiles) == 2
    assert all(after.tiles[frame] is tile for frame, tile in before.tiles.items())


@pytest.mark.parametrize(
    ("image", "mask", "model", "cause"),
    [
        (np.zeros((9, 9, 3)), np.eye(9, dtype=bool), "swift", "uint8 or uint16"),
        (np.zeros((9, 9, 3), np.uint8), np.eye(8, dtype=bool), "swift", "shape"),
        (np.zeros((9, 9, 3), np.uint8), np.arange(81).reshape(9, 9), "swift", "bool"),
        (np.zeros((99, 99, 3), np.uint8), np.ones((99, 99), bool), "swift", "no intact paint"),
        (
            np.zeros((9, 9, 3), np.uint8),
            np.eye(9, dtype=bool),
            "unheard-of",
            "swift, swift-best, dunhuang, patch, telea, lama",
        ),
        (np.zeros((9, 9, 3), np.uint8), np.eye(9, dtype=bool), __file__, "not a weights file"),
    ],
)
def test_bad_arguments_are_explained(image, mask, model, cause):
    with pytest.raises(engine.InputError, match=cause):
        engine.restore(image, mask, model)


def test_caches_too_small_to_keep_anything_change_no_pixel(picture, mask, monkeypatch):
    expected = engine.restore(picture, mask)
    for name in ("restorer.INDEX", "survey.BLOCK", "solver.COARSE"):
        monkeypatch.setattr(f"engine.murals.filling.{name}_MEGABYTES", 0)
    assert np.array_equal(engine.restore(picture, mask), expected)
