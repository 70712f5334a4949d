import numpy as np
import pytest

import engine
from engine.evaluation.metrics import ciede2000
from engine.imaging.colour import SRGB
from engine.imaging.marks import Mark, Marks
from engine.imaging.outlines import Bitmap
from engine.imaging.raster import shrink
from engine.imaging.rects import Rect
from engine.imaging.wall import Wall
from engine.murals.api import fill_of
from engine.murals.filling.uncertainty import uncertainty
from engine.murals.finishing.finish_names import FINISHES
from engine.murals.finishing.tratteggio import hatch, spacing_for

LOSS = np.s_[480:544, 472:552]  # across four tiles


@pytest.fixture(scope="module")
def finished(frieze):
    mask = np.zeros((600, 700), bool)
    mask[LOSS] = mask[20:40, 20:40] = True
    return {f: engine.restore(frieze[:600, :700], mask, "patch", finish=f) for f in FINISHES}


@pytest.mark.parametrize("finish", FINISHES)
def test_a_finish_keeps_to_the_mask_and_never_reads_it(picture, mask, finish):
    deep = picture.astype(np.uint16) * 257
    restored = engine.restore(deep, mask, "telea", finish=finish)
    assert (restored[~mask] == deep[~mask]).all()
    assert (restored == engine.restore(deep * ~mask[..., None], mask, "telea", finish=finish)).all()


def test_tratteggio_merges_from_afar_and_is_vertical_up_close(finished):
    hatched, mimetic = finished["tratteggio"][LOSS], finished["mimetic"][LOSS]
    assert ciede2000(*(SRGB.to_lab(shrink(p, 8)) for p in (hatched, mimetic))).mean() < 3
    down, across = (np.abs(np.diff(hatched.astype(int), axis=axis)).mean() for axis in (0, 1))
    assert across > 3 * down


def test_tratteggio_is_spaced_in_millimetres():
    grey, spacing = np.full((200, 700, 3), 128, np.float32), spacing_for(pixels_per_cm=100)
    strokes = hatch(grey, np.ones((200, 700), bool), Rect(0, 0, 700, 200), spacing)[..., 0].mean(
        axis=0
    )
    assert np.abs(np.fft.rfft(strokes - strokes.mean())).argmax() == 100  # 0.7 mm apart, over 7 cm


def test_undertone_is_paler_and_flatter(finished):
    under, mimetic = (SRGB.to_lab(finished[f][LOSS])[..., 0] for f in ("undertone", "mimetic"))
    assert 1 < under.mean() - mimetic.mean() < 10
    assert under.std() < 0.9 * mimetic.std()


def test_neutral_is_one_tone_for_each_loss(finished):
    (tone,) = np.unique(finished["neutral"][LOSS].reshape(-1, 3), axis=0)
    assert (tone != finished["neutral"][30, 30]).any()


def test_uncertainty_is_higher_among_busy_paint():
    picture, mask = np.full((80, 200, 3), 128, np.uint8), np.zeros((80, 200), bool)
    picture[:, 100:] = np.random.default_rng(0).integers(0, 255, (80, 100, 3))
    mask[35:45, 30:40] = mask[35:45, 160:170] = True
    wall = Wall.from_array(picture)
    doubt = uncertainty(
        fill_of(wall, Marks((Mark(Bitmap.from_array(mask)),)), "telea"), wall.bounds
    )
    assert not doubt[~mask].any()
    assert doubt[40, 165] > 3 * doubt[40, 35] > 0
