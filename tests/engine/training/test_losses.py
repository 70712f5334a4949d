import math

import numpy as np
import pytest
import torch
from safetensors.numpy import save_file

from engine.datasets.crops import MuralBatch
from engine.networks.discriminators import Ternary, Verdict
from engine.networks.inpainter import Prediction
from engine.training import losses
from engine.training.muon import orthogonalise
from engine.training.murals import MuralGame
from engine.training.recipes import RECIPES, recipe_named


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


def test_the_generators_loss_is_equation_3_at_the_published_weights(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.training.murals.VggFeatures", lambda *_: Doubling())
    save_file({"wall": np.zeros((8, 8, 3), np.uint8)}, tmp_path / "pack")
    game = MuralGame(RECIPES["dunhuang-paper"], tmp_path / "pack")
    intact, hole = torch.zeros(1, 3, 1, 2), torch.tensor([[[[1.0, 0.0]]]])
    attempt = game.attempt(
        lambda *_: Prediction(intact + 0.5), MuralBatch(intact, intact, hole, hole, hole)
    )

    def undecided(picture):
        return {name: Verdict(torch.zeros(1), [picture]) for name in ("global", "patch", "pixel")}

    terms = attempt.losses | game.judged_losses(undecided, attempt)
    # The features are 1 in the hole and 0 beside it, so each entry of their Gram matrix is 1 / 6.
    expected = {
        "l1": 0.25,
        "adversarial": math.log(2),
        "feature_matching": 0.5,
        "perceptual": 2 * 0.5,
        "style": 120 / 6,
    }
    assert {name: term.item() for name, term in terms.items()} == pytest.approx(expected)


class Doubling(torch.nn.Module):
    def forward(self, picture):
        return [2 * picture]


def test_the_ablation_leaves_the_pixel_discriminator_out():
    recipe = recipe_named("dunhuang", without="pixel-discriminator")
    verdicts = Ternary(2, recipe.pixel_discriminator)(torch.rand(2, 3, 64, 64))
    assert list(verdicts) == ["global", "patch"]
    assert losses.feature_matching(verdicts, verdicts) == 0
