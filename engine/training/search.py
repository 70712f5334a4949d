"""The temple paper's grid search (table 1)."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

from engine.errors import InputError
from engine.networks.blueprints import NormName
from engine.progress import Progress, part_of
from engine.training.loop import run
from engine.training.recipes import OptimiserName, Recipe
from engine.training.runs import check_run_folder, for_this_device, packed, trainer_for

RATES, BATCH_SIZES = (2e-4, 2e-3), (6, 14)
NORMS: tuple[NormName, ...] = ("instance", "batch")
OPTIMISERS: tuple[OptimiserName, ...] = ("rmsprop", "adam")
HELD_OUT_PAIRS = 84  # a multiple of both batch sizes, so that all see as many


class Outcome(NamedTuple):
    """One setting of the grid, and its error."""

    rate: float
    batch_size: int
    norm: str
    optimiser: str
    held_out_l1: float


def grid_search(
    recipe: Recipe,
    data: Path,
    folder: Path,
    progress: Progress,
    overwrite: bool = False,
    on_skip: Callable[[InputError], None] = print,
) -> Iterator[Outcome]:
    """Each setting has a run of its own in `folder`, so a search resumes where it stopped."""
    recipe = for_this_device(recipe)
    pack = packed(recipe, data, folder, on_skip=on_skip)
    grid = list(product(RATES, BATCH_SIZES, NORMS, OPTIMISERS))
    for done, (rate, batch_size, norm, optimiser) in enumerate(grid):
        setting = replace(
            recipe,
            generator=replace(recipe.generator, norm=norm),
            batch_size=batch_size,
            learning_rate=rate,
            discriminator_learning_rate=rate,
            optimiser=optimiser,
            discriminator_optimiser=optimiser,
        )
        own_folder = folder / f"{rate}-{batch_size}-{norm}-{optimiser}"
        check_run_folder(own_folder, overwrite)
        trainer = trainer_for(setting, pack, own_folder)
        run([trainer], progress=part_of(progress, done / len(grid), (done + 1) / len(grid)))
        error = trainer.held_out_scores(HELD_OUT_PAIRS // batch_size)["l1"] / recipe.weights.l1
        yield Outcome(rate, batch_size, norm, optimiser, error)
