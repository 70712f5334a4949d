import numpy as np
import pytest

from engine.datasets.decay import DecayBatches, with_wide_loss
from engine.datasets.decoys import DECOYS
from engine.datasets.packs import Pack
from engine.imaging.raster import depth_in, dilate


def test_batches_are_seeded_and_hold_wide_losses_and_sound_crops(frieze):
    batches = DecayBatches(Pack({"frieze": frieze}, []), 96, 40, seed=0)
    picture, damage, weight = batches[0]
    assert (batches[0].picture == picture).all() and 0 <= picture.min() <= picture.max() <= 1
    depths = [depth_in(each[0].numpy() > 0).max() for each in damage]
    assert min(depths) == 0 and max(depths) > 20 and (weight[damage > 0] == 1).all()


def test_a_wide_loss_changes_only_what_is_labelled(picture):
    paint, plaster = picture / np.float32(255), np.full(picture.shape, 0.8, np.float32)
    for seed in range(10):
        spoilt, mask = with_wide_loss(np.random.default_rng(seed), paint, plaster)
        assert (
            mask.any()
            and np.abs(spoilt - paint)[2:-2, 2:-2][~dilate(mask, 9)[2:-2, 2:-2]].max(initial=0)
            < 0.01
        )


@pytest.mark.parametrize("decoy", DECOYS)
def test_every_decoy_draws(decoy):
    covers = [decoy(np.random.default_rng(seed), (160, 160)).mean() / 255 for seed in range(10)]
    assert 0.01 < np.mean(covers) < 0.5
