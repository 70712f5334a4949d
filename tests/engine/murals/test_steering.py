import cv2
import numpy as np
import pytest

import engine
from engine.evaluation.metrics import ciede2000
from engine.imaging.colour import SRGB
from engine.imaging.raster import dilate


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
