"""Small runs that must learn, so that a wrong sign anywhere in the loop fails a test."""

from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import save_file
from torch.nn import functional as F

from engine.networks.blueprints import Blueprint
from engine.training.loop import run
from engine.training.murals import MuralObjective
from engine.training.objective import GeneratorOutput
from engine.training.recipes import RECIPES, LossWeights
from engine.training.runs import trainer_for

SMALL = replace(
    RECIPES["swift"],
    generator=Blueprint("swift", (8, 8, 8, 8)),
    crop=48,
    batch_size=4,
    polish_share=0,
    augment=False,
    judged_share=1,
    warm_up=0,
    discriminator_width=4,
    learning_rate=0.02,
    discriminator_learning_rate=0.01,
    averaging=0.5,
)


def held_out_after(steps, trainer):
    for step in range(steps):
        trainer.begin_step(trainer.objective.batches[step], step)
        trainer.end_step(with_held_out=False)
    return trainer.held_out_scores()


@pytest.fixture
def stripes(tmp_path, untrained_vgg):
    """Two walls that have an edge everywhere, and that smooth interpolation cannot carry on."""
    rows = np.random.default_rng(0).integers(256, size=(2, 40, 1, 1), dtype=np.uint8)
    walls = [np.tile(each.repeat(4, axis=0), (1, 64, 3)) for each in rows]
    save_file({"one": walls[0], "other": walls[1]}, tmp_path / "pack")
    return tmp_path / "pack"


def test_a_generators_held_out_loss_falls(stripes, tmp_path):
    recipe = replace(SMALL, weights=LossWeights(rms=1, scout=1), steps=100)
    trainer = trainer_for(recipe, stripes, tmp_path / "run")
    assert held_out_after(0, trainer)["rms"] * 0.9 > held_out_after(100, trainer)["rms"]


class Blurring(MuralObjective):
    """Its fill is the truth, blurred. One of the generator's weights makes it sharper."""

    def generate(self, generator, batch):
        blurred = F.avg_pool2d(batch.intact, 5, 1, 2, count_include_pad=False)
        blurring = batch.scored * (1 - generator.head.weight[0, 0, 0, 0])
        return GeneratorOutput(batch.intact, batch.intact.lerp(blurred, blurring), batch.scored, {})

    def perceptual_losses(self, output):
        return {}


@pytest.mark.parametrize("rate", [0, 0.02])
def test_the_discriminators_tell_blur_from_paint_and_push_for_paint(stripes, tmp_path, rate):
    recipe = replace(
        SMALL, weights=LossWeights(adversarial=1), optimiser="adam", learning_rate=rate
    )
    trainer = trainer_for(recipe, stripes, tmp_path / "run", objective=Blurring(recipe, stripes))
    scores = held_out_after(60, trainer)
    if rate:
        assert trainer.average.head.weight[0, 0, 0, 0] > 0.3
    else:
        assert scores["patch_accuracy"] > 0.7 and scores["pixel_accuracy"] > 0.6


def test_the_judge_learns_which_candidates_to_believe(pack, tmp_path, monkeypatch):
    monkeypatch.setattr("engine.training.cases.RECENT", 6)
    monkeypatch.setattr("engine.training.cases.ECHOES", 1000)
    recipe = replace(RECIPES["judge"], crop=40, batch_size=2, steps=40, averaging=0.5)
    trainer = trainer_for(replace(recipe, learning_rate=0.03), pack, tmp_path / "run")
    before = trainer.held_out_scores(4)
    run([trainer])
    after = trainer.held_out_scores(4)
    assert after["log_error"] < before["log_error"] and after["likeness"] < before["likeness"]
