import math

import pytest
import torch

from engine.networks.discriminators import Ternary, Verdict
from engine.training import losses
from engine.training.muon import orthogonalise


def test_adversarial_weights_the_three_discriminators():
    chances = {"global": 0.5, "patch": 0.8, "pixel": 0.1}
    verdicts = {
        name: Verdict(torch.logit(torch.full((2, 2), p)), []) for name, p in chances.items()
    }
    real = -(0.2 * math.log(0.5) + 0.4 * math.log(0.8) + 0.4 * math.log(0.1))
    fake = -(0.2 * math.log(0.5) + 0.4 * math.log(0.2) + 0.4 * math.log(0.9))
    assert losses.adversarial(verdicts, real=True).item() == pytest.approx(real)
    assert losses.adversarial(verdicts, real=False).item() == pytest.approx(fake)


def test_feature_matching_leaves_out_the_patch_discriminator():
    def verdicts(**levels):
        return {
            name: Verdict(None, [torch.full((3,), level)] * 2) for name, level in levels.items()
        }

    ours = verdicts(**{"global": 1.0, "patch": 100.0, "pixel": -3.0})
    assert losses.feature_matching(ours, verdicts(**dict.fromkeys(ours, 0.0))) == 8


def test_style():
    features = torch.tensor([[[[1.0, 2.0]], [[3.0, 4.0]]]])  # Gram matrix [[5, 11], [11, 25]] / 4
    assert losses.style([features], [torch.zeros_like(features)]) == 52 / 16
    assert losses.style([features], [features.flip(-1)]) == 0


def test_pixel_losses_are_means_over_the_hole():
    restored, hole = torch.tensor([[[[0.2, 0.4, 9.0]]]]), torch.tensor([[[[1.0, 1.0, 0.0]]]])
    assert losses.hole_l1(restored, torch.zeros_like(restored), hole).item() == pytest.approx(0.3)
    rms = losses.hole_rms(restored, torch.zeros_like(restored), hole)
    assert rms.item() == pytest.approx(math.sqrt(0.1), abs=1e-5)


def test_the_discriminators_judge_at_three_scales():
    verdicts = Ternary(4)(torch.rand(2, 3, 64, 64))
    sides = {name: verdict.logits.shape[-1] for name, verdict in verdicts.items()}
    assert sides == {"global": 1, "patch": 6, "pixel": 64}


def test_orthogonalising_evens_out_singular_values():
    torch.manual_seed(0)
    matrix = torch.randn(8, 30) * torch.logspace(0, 1.5, 8)[:, None]
    values = torch.linalg.svdvals(orthogonalise(matrix))
    assert 0.6 < values.min() <= values.max() < 1.25
