import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from PIL import Image

import engine
from engine.datasets.packing import pack_murals
from engine.evaluation.lpips import Lpips
from engine.networks.blueprints import Blueprint
from engine.networks.vgg import VggFeatures
from engine.training import murals
from engine.training.loop import Trainer
from engine.training.recipes import RECIPES
from engine.training.runs import trainer_for

TINY = replace(
    RECIPES["swift"],
    generator=Blueprint("swift", (4, 4, 4, 4)),
    discriminator_width=2,
    crop=48,
    batch_size=2,
    steps=5,
    warm_up=2,
)


@pytest.fixture
def train(tmp_path, picture, untrained_vgg):
    (tmp_path / "walls").mkdir()
    Image.fromarray(picture).save(tmp_path / "walls/one.png")
    (tmp_path / "walls/broken.png").write_text("no picture")
    skipped = []
    assert pack_murals(tmp_path / "walls", tmp_path / "pack", skipped.append) == len(skipped) == 1

    def train(folder, recipe=TINY, **options):
        trainer = Trainer(murals.MuralGame(recipe, tmp_path / "pack"), recipe, tmp_path / folder)
        trainer.run(**options)
        return trainer

    return train


def test_a_run_stopped_at_every_step_ends_exactly_like_a_whole_one(train):
    whole = train("whole")
    for step in range(1, 6):
        resumed = train("resumed", minutes=0)
        assert resumed.step == step
    assert resumed.journal.rows == whole.journal.rows
    for name in ("generator", "discriminator", "average"):
        torch.testing.assert_close(
            *(run.parts[name].state_dict() for run in (whole, resumed)), rtol=0, atol=0
        )


def test_a_run_leaves_usable_weights_curves_and_samples(train, picture, mask):
    run = train("run")
    assert set(run.journal.rows[0]) == {"step", "hole_l1", "rms", "scout"}
    assert {"adversarial", "feature_matching", "perceptual", "style", "discriminator"} < set(
        run.journal.rows[-1]
    )
    assert (run.folder / "losses.png").exists()
    assert (run.folder / "samples/0000005.jpg").exists()
    assert (engine.restore(picture * ~mask[..., None], mask, run.weights)[mask] > 0).mean() > 0.9


def test_a_checkpoint_of_another_recipe_is_refused(train):
    train("run", minutes=0)
    with pytest.raises(engine.InputError, match="not a checkpoint of this recipe"):
        train("run", replace(TINY, generator=Blueprint("swift", (6, 4, 4, 4))))
    with pytest.raises(engine.InputError, match="holds another run"):
        train("run", replace(TINY, seed=1))


def test_a_format_1_checkpoint_resumes_and_its_weights_load(train, tmp_path, picture, mask):
    stored = Path(__file__).parents[2] / "stored"
    (tmp_path / "run").mkdir()
    shutil.copy(stored / "format-1.pt", tmp_path / "run/checkpoint.pt")
    assert [row["step"] for row in train("run").journal.rows] == [4, 5]
    restored = engine.restore(picture * ~mask[..., None], mask, stored / "format-1.safetensors")
    assert (restored[mask] > 0).mean() > 0.9


def test_the_blender_learns_from_the_solvers_own_layers(train, tmp_path, monkeypatch):
    heads = [torch.ones(1, width, 1, 1) for width in (64, 128)]
    lpips = Lpips(VggFeatures("vgg11", 2, pretrained=False), heads)
    monkeypatch.setattr(Lpips, "pretrained", lambda: lpips)
    monkeypatch.setattr("engine.training.scenes.SCENES_IN_USE", 2)
    recipe = replace(RECIPES["blender"], crop=32, batch_size=2, steps=2)
    trainer = trainer_for(recipe, tmp_path / "pack", tmp_path / "blender")
    intact, structure, borrowed, depth, scored = trainer.game.batches[0]
    assert ((structure - intact).abs() * (depth == 0)).max() < 1 / 255
    assert ((structure != borrowed) * scored).any()
    trainer.run()
    assert trainer.average.retouching.weight.any() and trainer.weights.exists()
