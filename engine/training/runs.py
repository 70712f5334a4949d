"""From a recipe and a user's data to a trainer."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from accelerate import PartialState

from engine.errors import InputError
from engine.networks.blueprints import blueprint_in
from engine.networks.catalogue import weights_of
from engine.networks.devices import best_device
from engine.progress import Progress, unwatched
from engine.training.detection import DetectionGame
from engine.training.game import Game
from engine.training.loop import Trainer
from engine.training.murals import MuralGame
from engine.training.recipes import Recipe
from engine.training.temples import TempleGame


def _blending_game(recipe: Recipe, pack: Path) -> Game[Any]:
    from engine.training.blending import BlendingGame  # it alone needs libvips and numba

    return BlendingGame(recipe, pack)


GAMES: dict[str, Callable[[Recipe, Path], Game[Any]]] = {
    "swift": MuralGame,
    "blender": _blending_game,
    "dunhuang": MuralGame,
    "pix2pix": TempleGame,
    "detector": DetectionGame,
}


def packed(
    recipe: Recipe,
    data: Path,
    folder: Path,
    masks: Sequence[Path] = (),
    damage: Path | None = None,
    on_skip: Callable[[InputError], None] = print,
) -> Path:
    """`data` if it is a pack; else a fresh pack of it in the run's `folder`."""
    if data.is_file():
        if masks or damage:
            raise InputError("Masks go into a pack when it is made; give them to `intonaco pack`.")
        return data
    from engine.datasets.packing import pack_murals, pack_temples  # only a folder needs libvips

    pack, processes = folder / "pack.safetensors", PartialState(cpu=best_device().type == "cpu")
    if folder.resolve().is_relative_to(data.resolve()):
        raise InputError(f"{folder} lies inside the data, so its samples would be trained on.")
    if processes.is_main_process:
        if recipe.generator.architecture == "pix2pix":
            pack_temples(data, pack, on_skip, recipe.crop)
        else:
            pack_murals(data, pack, on_skip, masks, damage)
    processes.wait_for_everyone()
    return pack


def trainer_for(
    recipe: Recipe, pack: Path, folder: Path, start: Path | None = None
) -> Trainer[Any]:
    return Trainer(GAMES[recipe.generator.architecture](recipe, pack), recipe, folder, start)


def starting_weights(recipe: Recipe, start: str | Path) -> Path:
    weights = weights_of(start)
    layout = recipe.generator
    if weights is None or replace(blueprint_in(weights), activation=layout.activation) != layout:
        raise InputError(f"{start} is not built like this recipe's generator.")
    return weights


def train(
    recipe: Recipe,
    data: str | Path,
    output: str | Path,
    *,
    start: str | Path | None = None,
    minutes: float = math.inf,
    progress: Progress = unwatched,
) -> Path:
    """Train, or go on training, in the folder `output`. Return the generator's weights."""
    weights = starting_weights(recipe, start) if start else None
    trainer = trainer_for(recipe, packed(recipe, Path(data), Path(output)), Path(output), weights)
    trainer.run(minutes, progress)
    return trainer.weights
