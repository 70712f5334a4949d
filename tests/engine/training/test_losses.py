import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.numpy import save_file

from engine.datasets.crops import MuralBatch
from engine.networks.blueprints import Blueprint
from engine.networks.inpainter import Prediction
from engine.training import losses
from engine.training.adversary import DiscriminatorOutput
from engine.training.muon import orthogonalise
from engine.training.recipes import RECIPES
from engine.training.runs import trainer_for


def test_style():
    features = torch.tensor([[[[1.0, 2.0]], [[3.0, 4.0]]]])  # Gram matrix [[5, 11], [11, 25]] / 4
    assert losses.style([features], [torch.zeros_like(features)]) == 52 / 16
    assert losses.style([features], [features.flip(-1)]) == 0


def test_pixel_losses_are_means_over_the_hole():
    restored, hole = torch.tensor([[[[0.2, 0.4, 9.0]]]]), torch.tensor([[[[1.0, 1.0, 0.0]]]])
    assert losses.hole_l1(restored, torch.zeros_like(restored), hole).item() == pytest.approx(0.3)
    rms = losses.hole_rms(restored, torch.zeros_like(restored), hole)
    assert rms.item() == pytest.approx(math.sqrt(0.1), abs=1e-5)


def test_style_and_cosine_do_not_overflow_fp16():
    features = [torch.rand(1, 4, 128, 128, generator=torch.manual_seed(n)) * 300 for n in (0, 1)]
    halves = [each.half() for each in features]
    for loss in (losses.style, losses.cosine_distance):
        with torch.autocast("cpu", torch.float16):
            mixed = loss(halves[:1], halves[1:]).item()
        assert mixed == pytest.approx(loss(features[:1], features[1:]).item(), rel=0.01)


def test_the_cosine_distance_sees_only_direction():
    first, second = torch.tensor([[3.0, 4.0], [8.0, 6.0]])[:, None, :, None, None]
    assert losses.cosine_distance([first], [9 * first]).item() == pytest.approx(0, abs=1e-3)
    assert losses.cosine_distance([first] * 2, [second] * 2).item() == pytest.approx(0.08, abs=1e-3)


def test_orthogonalising_evens_out_singular_values():
    torch.manual_seed(0)
    matrix = torch.randn(2, 8, 30) * torch.logspace(0, 1.5, 8)[:, None]
    values = torch.linalg.svdvals(orthogonalise(matrix))
    assert 0.6 < values.min() <= values.max() < 1.25


def test_the_generators_loss_is_equation_3_at_the_published_weights(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.training.murals.VggFeatures", lambda *_: Doubling())
    save_file({"wall": np.zeros((8, 8, 3), np.uint8)}, tmp_path / "pack")
    tiny = Blueprint("dunhuang", (4,) * 5, (1,) * 4, from_scratch=True)
    recipe = replace(RECIPES["dunhuang-paper"], generator=tiny, discriminator_width=1)
    trainer = trainer_for(recipe, tmp_path / "pack", tmp_path / "run")
    intact, hole = torch.zeros(1, 3, 1, 2), torch.tensor([[[[1.0, 0.0]]]])
    output = trainer.objective.generate(
        lambda *_: Prediction(intact + 0.5), MuralBatch(intact, intact, *[hole] * 4)
    )

    def undecided(real, fake, hole):
        verdict = DiscriminatorOutput(torch.zeros(1), torch.zeros(1), torch.ones(1), [real], [fake])
        return dict.fromkeys(("global", "patch", "pixel"), verdict)

    trainer.adversary.forward = undecided
    terms = trainer.weighted(output.losses | trainer.judged_losses(output))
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
