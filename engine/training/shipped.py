"""Training every shipped model from its recipe, within a budget of time."""

import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from functools import partial
from multiprocessing import active_children, get_context
from pathlib import Path
from typing import Any, NamedTuple

import torch

from engine.errors import InputError
from engine.networks.blueprints import ACTIVATIONS
from engine.networks.catalogue import FAMILIES
from engine.networks.devices import best_device, torch_cores
from engine.networks.models import Task
from engine.progress import Progress, unwatched
from engine.results import Result
from engine.training.loop import run
from engine.training.recipes import RECIPES, Recipe, recipe_named
from engine.training.runs import check_run_folder, for_this_device, packed, trainer_for
from engine.training.trainer import WEIGHTS, Trainer
from engine.tuning import tune_process

# Those in a stage train side by side. The blender learns from swift's fills, so it comes later.
STAGES = [("swift", "temples", "detector"), ("blender", "dunhuang", "judge")]
ENDLESS = 10**7  # steps, so that it is the clock that ends a run
SAVING_SECONDS = 2  # set aside for each model
GPU_BYTES_A_RECIPE = 16 << 30


class Trained(NamedTuple):
    """How far a model got, and its held-out losses."""

    name: str
    steps: int
    held_out: dict[str, float]


def train_shipped(
    folder: Path,
    minutes: float,
    murals: Path | None,
    temples: Path | None,
    only: Sequence[str] = (),
    ablations: bool = False,
    overwrite: bool = False,
    on_skip: Callable[[InputError], None] = print,
    progress: Progress = unwatched,
) -> list[Trained]:
    """Each model has a run in `folder`, and its weights are gathered in `folder`/weights."""
    started, seconds = time.time(), minutes * 60
    waves = waves_of(only, _room())
    names = [name for wave in waves for name in wave]

    def gathered(model: str) -> Result:
        return Result(folder / "weights" / f"{model}.safetensors", ("train", model), (), overwrite)

    for model in (model for name in names for model in variants_of(name, folder, ablations)):
        check_run_folder(folder / model, overwrite)
        gathered(model).check()
    packs = _packs(names, folder, murals, temples, on_skip)
    trained: list[Trained] = []
    for done, wave in enumerate(waves):
        now = time.time()
        deadline = now + (started + seconds - now) / (len(waves) - done)
        cores = max(torch_cores() // len(wave), 1)
        jobs = [
            partial(
                train_variants, variants_of(n, folder, ablations), packs[n], folder, deadline, cores
            )
            for n in wave
        ]
        for each in _side_by_side(jobs, lambda: progress((time.time() - started) / seconds)):
            with gathered(each.name).writing() as draft:
                shutil.copyfile(folder / each.name / WEIGHTS, draft)
            trained.append(each)
    return trained


def waves_of(only: Sequence[str], room: int) -> list[list[str]]:
    """The recipes, in groups that fit on the machine at once."""
    shipped = [name for stage in STAGES for name in stage]
    if unknown := set(only) - set(shipped):
        raise InputError(f"{unknown.pop()} is not shipped; choose from {', '.join(shipped)}.")
    stages = [[name for name in stage if name in (only or shipped)] for stage in STAGES]
    return [stage[at : at + room] for stage in stages for at in range(0, len(stage), room)]


def variants_of(name: str, folder: Path, ablations: bool) -> dict[str, Recipe]:
    """The recipe of each model that the recipe `name` makes."""

    def recipe(**changes: Any) -> Recipe:
        return for_this_device(recipe_named(name, steps=ENDLESS, **changes))

    preset = RECIPES[name]
    if preset.task is Task.BLENDING and (followed := folder / preset.follows / WEIGHTS).exists():
        return {name: recipe(follows=str(followed))}
    if name not in FAMILIES:
        return {name: recipe()}
    variants = {f"{name}-{each}": recipe(activation=each) for each in ACTIVATIONS}
    if ablations:
        variants[f"{name}-seed-1"] = recipe(seed=1)
        variants |= {f"{name}-no-{part}": recipe(without=part) for part in preset.ablations}
    return variants


def train_variants(
    variants: dict[str, Recipe], pack: Path, folder: Path, deadline: float, cores: int
) -> list[Trained]:
    """They take the same steps on the same batches, until `deadline` by `time.time`."""
    tune_process()  # it has a process of its own
    torch.set_num_threads(cores)
    trainers: list[Trainer[Any]] = []
    for name, recipe in variants.items():
        objective = trainers[0].objective if trainers else None
        trainers.append(trainer_for(recipe, pack, folder / name, objective=objective))
    seconds = deadline - time.time() - SAVING_SECONDS * len(trainers)
    run(trainers, max(seconds, 0) / 60, hurry=True)
    return [Trained(t.folder.name, t.step, t.held_out_scores()) for t in trainers]


def _side_by_side(
    jobs: Sequence[Callable[[], list[Trained]]], tick: Callable[[], None]
) -> Iterator[Trained]:
    """Each in a process of its own. One that fails, or a `tick` that raises, stops them all."""
    others = set(active_children())
    with ProcessPoolExecutor(len(jobs), get_context("spawn")) as pool:
        try:
            pending = {pool.submit(job) for job in jobs}
            while pending:
                finished, pending = wait(pending, timeout=1)
                yield from (each for job in finished for each in job.result())
                tick()
        except BaseException:
            for child in set(active_children()) - others:
                child.terminate()
            raise


def _packs(
    names: list[str],
    folder: Path,
    murals: Path | None,
    temples: Path | None,
    on_skip: Callable[[InputError], None],
) -> dict[str, Path]:
    """The pack for each recipe. The mural recipes share one."""
    kinds = {n: "temples" if RECIPES[n].task is Task.RECONSTRUCTION else "murals" for n in names}
    given = {kind: data for kind, data in [("murals", murals), ("temples", temples)] if data}
    if missing := set(kinds.values()) - given.keys():
        raise InputError(f"Give --{missing.pop()}, or name the models to train with --only.")
    one_of_each = {kind: for_this_device(RECIPES[name]) for name, kind in kinds.items()}
    packs = {
        kind: packed(recipe, given[kind], folder / "data" / kind, on_skip=on_skip)
        for kind, recipe in one_of_each.items()
    }
    return {name: packs[kind] for name, kind in kinds.items()}


def _room() -> int:
    """How many recipes can train at once."""
    device = best_device()
    if device.type == "cuda":
        return max(torch.cuda.get_device_properties(device).total_memory // GPU_BYTES_A_RECIPE, 1)
    return torch_cores() if device.type == "cpu" else 1
