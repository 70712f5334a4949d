"""512 px with 10 to 15% damage, against big-LaMa's architecture in the same run; and start-up."""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import typer
from numpy.random import Generator

import engine
from benchmarks.cases import MODELS, cases
from benchmarks.peers import lama_seconds, median_seconds
from benchmarks.processes import INTONACO, cost_of
from engine.datasets import shapes
from engine.imaging.rects import Mask, Pixels
from engine.tuning import tune_process
from studio.cli.console import print_table

SIZE, ROUNDS = (512, 512), 3
SHAPES = shapes.cracks, shapes.flakes, shapes.brush_strokes, shapes.losses


def mask_of(shape: Callable[[Generator, shapes.Size], Mask]) -> Mask:
    """The first mask of that shape that covers 10 to 15%."""
    masks = (shape(np.random.default_rng(seed), SIZE) for seed in range(10_000))
    return next(mask for mask in masks if 0.1 <= mask.mean() <= 0.15)


def seconds_to_fill(picture: Pixels, masks: list[Mask]) -> list[list[float]]:
    """Masks × models."""
    return [
        [median_seconds(partial(engine.restore, picture, mask, model), 3) for model in MODELS]
        for mask in masks
    ]


def start_up(validation: Path) -> None:
    """Print how long a command takes to start, beside importing torch."""
    picture, mask = (min((validation / each).iterdir()) for each in ("crops", "cracks"))
    restoring = median_seconds(partial(engine.restore, *next(cases(validation, "cracks"))), 3)
    with tempfile.TemporaryDirectory() as scratch:
        restore = *INTONACO, "restore", picture, "--mask", mask, "-o", Path(scratch, "out.png")
        commands = (sys.executable, "-c", "import torch"), restore, (*INTONACO, "--help")
        runs = [[cost_of(*command).seconds for command in commands] for _ in range(ROUNDS)]
    importing, whole, helping = np.median(runs, axis=0)
    print(f"import torch: {importing:.2f} s; --help: {helping:.2f} s; one picture: {whole:.2f} s,")
    print(f"which less its restoration is {(whole - restoring) / importing:.2f} times the import")


def main(validation: Path) -> None:
    """Print each model's speed for each shape of damage."""
    picture = next(cases(validation, "losses"))[0][: SIZE[0], : SIZE[1]]
    masks = [mask_of(shape) for shape in SHAPES]
    # The two take turns, so that a machine whose speed wanders is fair to both.
    rounds = [(seconds_to_fill(picture, masks), lama_seconds(1)) for _ in range(ROUNDS)]
    ratios = np.median([lama / np.array(ours) for ours, lama in rounds], axis=0)
    seconds = np.median([ours for ours, _ in rounds], axis=0)
    rows = [
        [shape.__name__, *(f"{r:.0f}× ({1000 * s:.0f} ms)" for r, s in zip(*row, strict=True))]
        for shape, *row in zip(SHAPES, ratios, seconds, strict=True)
    ]
    print_table([["damage", *MODELS], *rows])
    print(f"big-LaMa: {np.median([lama for _, lama in rounds]):.2f} s")
    start_up(validation)


if __name__ == "__main__":
    tune_process()
    typer.run(main)
