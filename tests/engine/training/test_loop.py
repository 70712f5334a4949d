import pickle
import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from PIL import Image

import engine
from engine.evaluation.lpips import Lpips
from engine.networks.blueprints import Blueprint, blueprint_in
from engine.networks.compute import Compute
from engine.networks.vgg import VggFeatures
from engine.training import murals, search
from engine.training.loop import loader_for, run
from engine.training.recipes import RECIPES, recipe_named
from engine.training.runs import prepare, trainer_for
from engine.training.trainer import Trainer, rate_factor

STORED = Path(__file__).parents[2] / "stored"
TINY = replace(
    RECIPES["swift"],
    generator=Blueprint("swift", (4, 4, 4, 4)),
    discriminator_width=2,
    crop=48,
    batch_size=2,
    steps=5,
    warm_up=2,
    polish_share=0,
)


@pytest.fixture
def train(tmp_path, pack):
    def train(folder, recipe=TINY, **options):
        trainer = Trainer(murals.MuralObjective(recipe, pack), recipe, tmp_path / folder)
        run([trainer], **options)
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
    trainer = train("run")
    pixel_losses = {"hole_l1", "rms", "scout"}
    first, *_, last = map(set, trainer.journal.rows)
    assert first == {"step", *pixel_losses, *(f"held_out_{name}" for name in pixel_losses)}
    assert {"adversarial", "cosine"} < last
    for name in ("global", "patch", "pixel"):
        assert {f"{name}_discriminator", f"held_out_{name}_accuracy"} < last
    assert Image.open(trainer.folder / "losses.png").width > 1000
    assert (trainer.folder / "samples/0000005.jpg").exists()
    restored = engine.restore(picture * ~mask[..., None], mask, trainer.weights)
    assert (restored[mask] > 0).mean() > 0.9


def test_variants_end_as_they_would_have_alone_even_if_one_was_behind(train, pack, tmp_path):
    other = replace(TINY, pixel_discriminator=False)
    alone = [train("a"), train("b", other)]
    ahead = train("c", minutes=0)
    together = [ahead, trainer_for(other, pack, tmp_path / "d", objective=ahead.objective)]
    run(together)
    assert [each.journal.rows for each in together] == [each.journal.rows for each in alone]


def test_a_hurried_run_goes_through_its_whole_schedule_in_the_time(train, monkeypatch):
    monkeypatch.setattr("engine.training.loop.time", SimpleNamespace(monotonic=count().__next__))
    recipe = replace(TINY, steps=10_000, warm_up=4_900, polish_share=0.26)
    rows = train("run", recipe, minutes=8 / 60, hurry=True).journal.rows
    assert ["adversarial" in row for row in rows] == [False] * 4 + [True] * 2 + [False] * 2
    assert "held_out_rms" in rows[-1]


def test_a_checkpoint_of_another_recipe_is_refused(train):
    train("run", minutes=0)
    with pytest.raises(engine.InputError, match="not a checkpoint of this recipe"):
        train("run", replace(TINY, generator=Blueprint("swift", (6, 4, 4, 4))))
    with pytest.raises(engine.InputError, match="holds another run"):
        train("run", replace(TINY, seed=1))


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_run_resumes_at_its_own_sizes(pack, tmp_path, picture, mask, version):
    shutil.copy(STORED / f"format-{version}.pt", tmp_path / "checkpoint.pt")
    shutil.copy(STORED / "format-1.safetensors", tmp_path / "generator.safetensors")
    assert (engine.restore(picture * ~mask[..., None], mask, tmp_path)[mask] > 0).mean() > 0.9
    recipe = replace(TINY, generator=RECIPES["swift"].generator, discriminator_width=32)
    trainer = prepare(recipe, pack, tmp_path)
    stored = torch.load(tmp_path / "checkpoint.pt")["states"]
    for part in ("generator", "average", "discriminator"):
        for name, tensor in trainer.parts[part].state_dict().items():
            if version == 1 and part == "discriminator" and name.endswith("stages.0.0.weight"):
                assert not tensor[:, 3:].any()
                tensor = tensor[:, :3]
            assert torch.equal(tensor, stored[part][name])
    run([trainer])
    assert [row["step"] for row in trainer.journal.rows] == [4, 5]


def test_a_stored_temple_run_resumes(renders, tmp_path):
    shutil.copy(STORED / "format-1-temples.pt", tmp_path / "checkpoint.pt")
    generator = Blueprint("pix2pix", (2, 2), side=32)
    recipe = replace(TINY, generator=generator, crop=32, weights=RECIPES["temples"].weights)
    trainer = prepare(recipe, renders, tmp_path)
    stored = torch.load(tmp_path / "checkpoint.pt")["states"]["discriminator"]
    assert torch.equal(trainer.adversary["patch"].head.weight, stored["head.weight"])
    run([trainer])
    assert [row["step"] for row in trainer.journal.rows] == [4, 5]


@pytest.mark.parametrize(("named", "trained"), [(None, "mish"), ("relu", "relu")])
def test_starting_weights_bring_their_activation_unless_one_is_named(
    pack, tmp_path, named, trained
):
    recipe = recipe_named("dunhuang", activation=named, steps=1, batch_size=2, crop=48)
    weights = engine.train(recipe, pack, tmp_path / "run", start="dunhuang-mish")
    assert blueprint_in(weights).activation == trained


@pytest.fixture
def blender(pack, tmp_path, monkeypatch):
    heads = [torch.ones(1, width, 1, 1) for width in (64, 128)]
    lpips = Lpips(VggFeatures("vgg11", 2, pretrained=False), heads)
    monkeypatch.setattr(Lpips, "pretrained", lambda compute: lpips)
    recipe = replace(TINY, generator=Blueprint("blender", (4, 4)), steps=2, warm_up=0)
    return trainer_for(replace(recipe, weights=RECIPES["blender"].weights), pack, tmp_path / "run")


def test_the_blender_learns_from_the_solvers_own_layers(blender):
    intact, structure, borrowed, depth, scored, _ = blender.objective.batches[0]
    assert ((structure - intact).abs() * (depth == 0)).max() < 1 / 255
    assert ((structure != borrowed) * scored).any()
    run([blender])
    assert {"lpips", "adversarial", "patch_discriminator"} < set(blender.journal.rows[-1])
    assert blender.average.retouching.weight.any() and blender.weights.exists()


def test_loader_workers_make_the_blenders_batches_without_the_gpu(blender, monkeypatch):
    expected = blender.objective.batches[0]
    sent = pickle.loads(pickle.dumps(blender.objective.batches))  # as a spawned worker gets it
    torch.testing.assert_close(sent[0], expected)
    monkeypatch.setattr(blender.objective.batches, "compute", Compute("cuda:99"))
    first = next(iter(loader_for(blender, workers=1)))
    torch.testing.assert_close(first.structure, expected.structure, atol=0.02, rtol=0)


def test_files_with_no_checkpoint_beside_them_are_the_users(pack, tmp_path):
    (theirs := tmp_path / "run/generator.safetensors").parent.mkdir()
    shutil.copy(STORED / "format-1.safetensors", theirs)
    before, recipe = theirs.read_bytes(), replace(TINY, steps=1)
    with pytest.raises(engine.InputError, match="no checkpoint"):
        engine.train(recipe, pack, theirs.parent)
    with pytest.raises(engine.InputError, match="is an input"):
        engine.train(recipe, pack, theirs.parent, start=theirs, overwrite=True)
    assert theirs.read_bytes() == before
    assert engine.train(recipe, pack, theirs.parent, overwrite=True).read_bytes() != before


def test_a_resumed_run_reads_its_checkpoint_once(train, pack, tmp_path, monkeypatch):
    train("run", minutes=0)
    reads, load = [], torch.load
    monkeypatch.setattr(torch, "load", lambda path, **k: reads.append(path) or load(path, **k))
    assert prepare(TINY, pack, tmp_path / "run").step == len(reads) == 1


def test_a_checkpoint_of_a_later_format_is_refused(pack, tmp_path):
    later = torch.load(STORED / "format-2.pt") | {"format": "intonaco-checkpoint-3"}
    torch.save(later, tmp_path / "checkpoint.pt")
    with pytest.raises(engine.InputError, match="not a checkpoint"):
        prepare(TINY, pack, tmp_path)


def test_the_rate_ramps_up_stays_level_and_falls():
    recipe = replace(TINY, steps=1000)
    factors = [rate_factor(recipe, step, step) for step in (0, 24, 49, 500, 750, 1000)]
    assert factors == [0.02, 0.5, 1, 1, 0.5, 0]


def test_the_average_forgets_its_start_quickly(train):
    first = train("run", minutes=0)
    second = train("run", minutes=0)
    expected = torch.lerp(second.generator.network.head.bias, first.average.head.bias, 2 / 11)
    torch.testing.assert_close(second.average.head.bias, expected, rtol=0, atol=1e-8)


def test_training_leaves_the_callers_random_numbers_alone(pack, tmp_path):
    before = torch.get_rng_state()
    engine.train(replace(TINY, steps=1), pack, tmp_path / "run", device="cpu")
    assert torch.equal(before, torch.get_rng_state())


def test_a_search_on_a_gpu_takes_the_recipes_gpu_crop(pack, tmp_path, monkeypatch):
    def stop(setting, *_):
        raise InterruptedError((setting.crop, setting.generator.side, setting.batch_size))

    monkeypatch.setattr("engine.training.runs.best_device", lambda _: torch.device("cuda"))
    monkeypatch.setattr(search, "trainer_for", stop)
    with pytest.raises(InterruptedError) as stopped:
        next(search.grid_search(RECIPES["temples"], pack, tmp_path / "grid", print))
    assert stopped.value.args[0] == (256, 256, 6)
