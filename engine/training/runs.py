"""From a recipe and a user's data to a trainer."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import torch
from accelerate import PartialState

from engine.arguments import checked
from engine.errors import ExistingFileError, InputError
from engine.forks import fork_safe
from engine.networks.blueprints import ACTIVATIONS, Blueprint, blueprint_in
from engine.networks.catalogue import FAMILIES, variant, weights_of
from engine.networks.compute import DEFAULT_COMPUTE, Compute
from engine.networks.devices import best_device
from engine.networks.models import Task
from engine.progress import Progress, unwatched
from engine.results import input_in_the_way
from engine.training.checkpoints import Checkpoint, read_checkpoint
from engine.training.journal import Journal
from engine.training.loop import run
from engine.training.objective import Objective
from engine.training.recipes import Recipe
from engine.training.trainer import CHECKPOINT, WEIGHTS, Trainer

# Imported when they are wanted, because the blender's and the judge's need libvips and numba.
OBJECTIVES = {
    Task.INPAINTING: "engine.training.murals:MuralObjective",
    Task.BLENDING: "engine.training.blending:BlendingObjective",
    Task.JUDGING: "engine.training.judging:JudgingObjective",
    Task.DETECTION: "engine.training.detection:DetectionObjective",
    Task.RECONSTRUCTION: "engine.training.temples:TempleObjective",
}


def for_this_device(recipe: Recipe, compute: Compute = DEFAULT_COMPUTE) -> Recipe:
    """With its larger crops and batches, on CUDA."""
    return recipe.on_gpu() if best_device(compute).type == "cuda" else recipe


def check_run_folder(folder: Path, overwrite: bool) -> None:
    """A checkpoint makes a folder a run's own. Without one, the files there are the user's."""
    if overwrite or (folder / CHECKPOINT).exists():
        return
    for name in (WEIGHTS, *Journal.FILES):
        if (folder / name).exists():
            raise ExistingFileError(f"{folder / name} exists, with no checkpoint to go on from")


def packed(
    recipe: Recipe,
    data: Path,
    folder: Path,
    masks: Sequence[Path] = (),
    damage: Path | None = None,
    on_skip: Callable[[InputError], None] = print,
    compute: Compute = DEFAULT_COMPUTE,
) -> Path:
    """`data` if it is a pack; else a fresh pack of it in the run's `folder`."""
    if data.is_file():
        if masks or damage:
            raise InputError("Masks go into a pack when it is made; give them to `intonaco pack`.")
        return data
    from engine.datasets.packing import pack_murals, pack_temples  # only a folder needs libvips

    pack = folder / ".pack.safetensors"
    processes = PartialState(cpu=best_device(compute).type == "cpu")
    if folder.resolve().is_relative_to(data.resolve()):
        raise InputError(f"{folder} lies inside the data, so its samples would be trained on.")
    if processes.is_main_process:
        if recipe.task is Task.RECONSTRUCTION:
            pack_temples(data, pack, on_skip, recipe.crop)
        else:
            pack_murals(data, pack, on_skip, masks, damage)
    processes.wait_for_everyone()
    return pack


def trainer_for(
    recipe: Recipe,
    pack: Path,
    folder: Path,
    start: Path | None = None,
    objective: Objective[Any] | None = None,
    compute: Compute = DEFAULT_COMPUTE,
    saved: Checkpoint | None = None,
) -> Trainer[Any]:
    """`objective` is that of another variant of the recipe, whose batches it will share."""
    objective = objective or resolve_name(OBJECTIVES[recipe.task])(recipe, pack, compute)
    return Trainer(objective, recipe, folder, start, compute, saved)


def prepare(
    recipe: Recipe,
    data: Path,
    folder: Path,
    start: str | Path | None = None,
    masks: Sequence[Path] = (),
    damage: Path | None = None,
    on_skip: Callable[[InputError], None] = print,
    overwrite: bool = False,
    compute: Compute = DEFAULT_COMPUTE,
) -> Trainer[Any]:
    """The run in `folder`, new or resumed: for `engine.train` and the command alike."""
    recipe = for_this_device(recipe, compute)
    recipe, weights = _started_from(recipe, start) if start else (recipe, None)
    if weights and (folder / WEIGHTS).exists() and weights.samefile(folder / WEIGHTS):
        raise input_in_the_way(weights)
    check_run_folder(folder, overwrite)
    if saved := read_checkpoint(folder / CHECKPOINT):
        recipe = _resumed(recipe, folder, saved)
    pack = packed(recipe, data, folder, masks, damage, on_skip, compute)
    return trainer_for(recipe, pack, folder, weights, compute=compute, saved=saved)


@checked
@fork_safe
def train(
    recipe: Recipe,
    data: str | Path,
    output: str | Path,
    *,
    start: str | Path | None = None,
    masks: Sequence[str | Path] = (),
    damage: str | Path | None = None,
    minutes: float = math.inf,
    overwrite: bool = False,
    progress: Progress = unwatched,
    device: str | None = None,
    workers: int | None = None,
) -> Path:
    """Train, or go on training, in the folder `output`. Return the generator's weights."""
    shapes, real = [*map(Path, masks)], Path(damage) if damage else None
    compute = Compute(device, workers=workers)
    cards = range(torch.cuda.device_count() if best_device(compute).type == "cuda" else 0)
    with torch.random.fork_rng(cards):  # every step seeds torch
        trainer = prepare(
            recipe, Path(data), Path(output), start, shapes, real, print, overwrite, compute
        )
        run([trainer], minutes, progress)
    return trainer.weights


def _started_from(recipe: Recipe, start: str | Path) -> tuple[Recipe, Path]:
    """The weights give the recipe their size and, unless one was named, their activation."""
    activation = recipe.generator.activation
    weights = weights_of(variant(start, activation) if start in FAMILIES else start)
    theirs = blueprint_in(weights) if weights else None
    if theirs and theirs.activation in ACTIVATIONS and not recipe.activation_named:
        activation = theirs.activation
    if not (weights and theirs and _is_alike(theirs, recipe.generator)):
        raise InputError(f"{start} is not built like this recipe's generator.")
    return _built_as(recipe, replace(theirs, activation=activation)), weights


def _resumed(recipe: Recipe, folder: Path, saved: Checkpoint) -> Recipe:
    """A run keeps the sizes that it began with."""
    if not (folder / WEIGHTS).exists():
        return recipe
    begun = blueprint_in(folder / WEIGHTS)
    if not _is_alike(begun, recipe.generator):
        return recipe  # and its checkpoint will be refused
    width = saved.discriminator_width or recipe.discriminator_width
    blueprint = replace(begun, activation=recipe.generator.activation)
    return replace(_built_as(recipe, blueprint), discriminator_width=width)


def _is_alike(first: Blueprint, second: Blueprint) -> bool:
    """Whether one recipe can train both: their size and activation may differ."""
    kind = attrgetter("architecture", "conv_blocks", "from_scratch")
    return kind(first) == kind(second)


def _built_as(recipe: Recipe, blueprint: Blueprint) -> Recipe:
    return replace(recipe, generator=blueprint, crop=blueprint.side or recipe.crop)
