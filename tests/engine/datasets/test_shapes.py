import numpy as np
import pytest

from engine.datasets.damage import missed_damage
from engine.datasets.shapes import SHAPES, random_mask, specks
from engine.imaging.raster import depth_in


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_is_seeded_and_reaches_the_border(shape):
    masks = np.array([shape(np.random.default_rng(seed), (96, 128)) for seed in range(10)])
    assert (masks[3] == shape(np.random.default_rng(3), (96, 128))).all()
    assert 0.01 < masks.mean() < 0.4
    assert masks[:, [0, -1]].any()


def test_missed_damage_lies_outside_the_mask():
    rng = np.random.default_rng(0)
    for _ in range(10):
        mask = random_mask(rng, (128, 128))
        missed = missed_damage(rng, mask)
        assert missed.any()
        assert not (missed & mask).any()


def test_specks_are_fine_and_reach_past_half_cover():
    masks = [specks(np.random.default_rng(seed), (96, 128)) for seed in range(60)]
    covers = [mask.mean() for mask in masks]
    assert min(covers) < 0.1 and 0.5 < max(covers) < 0.62
    assert np.median([depth_in(mask).max() for mask in masks]) < 6
