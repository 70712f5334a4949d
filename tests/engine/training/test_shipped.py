from dataclasses import replace

import pytest
import torch

import engine
from engine.networks.blueprints import ACTIVATIONS, blueprint_in
from engine.networks.catalogue import shipped_weights
from engine.training.shipped import train_shipped, variants_of, waves_of


def test_every_shipped_model_is_built_as_its_recipe_says(tmp_path):
    recipes = (name for wave in waves_of((), room=1) for name in wave)
    models = {m: r for name in recipes for m, r in variants_of(name, tmp_path, False).items()}
    files = shipped_weights("any").parent.glob("*.safetensors")
    assert {file.stem: blueprint_in(file) for file in files} == {
        model: recipe.generator for model, recipe in models.items()
    }


def test_variants_differ_in_nothing_but_their_activation(tmp_path):
    for family in ("dunhuang", "temples"):
        recipes = variants_of(family, tmp_path, False).values()
        assert tuple(recipe.generator.activation for recipe in recipes) == ACTIVATIONS
        assert len({replace(recipe, generator=None) for recipe in recipes}) == 1


@pytest.mark.parametrize("room", [1, 2, 8])
def test_the_blender_waits_for_swift_and_learns_from_it(room, tmp_path):
    waves = waves_of((), room)
    assert max(map(len, waves)) == min(room, 3)
    assert "swift" in waves[0] and "blender" not in waves[0]
    (tmp_path / "swift").mkdir()
    (swift := tmp_path / "swift/generator.safetensors").touch()
    assert variants_of("blender", tmp_path, False)["blender"].follows == str(swift)


def test_a_model_is_trained_and_gathered(pack, tmp_path):
    (result,) = train_shipped(tmp_path / "all", 0.001, pack, None, only=["detector"])
    assert (result.name, result.steps) == ("detector", 1) and result.held_out["dice"] > 0
    assert torch.load(tmp_path / "all/detector/checkpoint.pt")["step"] == 1
    assert blueprint_in(tmp_path / "all/weights/detector.safetensors").architecture == "detector"


@pytest.mark.parametrize(("only", "cause"), [([], "Give --temples"), (["lama"], "not shipped")])
def test_what_is_missing_is_named_before_any_training(pack, tmp_path, only, cause):
    with pytest.raises(engine.InputError, match=cause):
        train_shipped(tmp_path / "all", 60, pack, None, only)
    assert not (tmp_path / "all").exists()


def test_weights_that_it_did_not_gather_are_not_replaced(pack, tmp_path):
    (tmp_path / "weights").mkdir()
    (tmp_path / "weights/detector.safetensors").write_text("mine")
    with pytest.raises(engine.InputError, match="not an untouched result"):
        train_shipped(tmp_path, 60, pack, None, ["detector"])


def test_a_gpu_gets_larger_crops_and_batches_unless_they_are_named():
    temples = engine.recipe_named("temples").on_gpu()
    assert (temples.generator.side, temples.crop, temples.batch_size) == (256, 256, 32)
    swift = engine.recipe_named("swift", crop=64, batch_size=3).on_gpu()
    assert (swift.generator.side, swift.crop, swift.batch_size) == (0, 64, 3)
