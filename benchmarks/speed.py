"""512 px with 10 to 15% damage, against big-LaMa's architecture in the same run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import typer
from numpy.random import Generator

import engine
from benchmarks.cases import cases
from benchmarks.peers import lama_seconds, median_seconds
from engine.datasets import shapes
from engine.imaging.rects import Mask
from engine.networks.catalogue import MURAL_MODELS
from studio.cli.console import print_table

SIZE = (512, 512)


def mask_of(shape: Callable[[Generator, shapes.Size], Mask]) -> Mask:
    masks = (shape(np.random.default_rng(seed), SIZE) for seed in range(10_000))
    return next(mask for mask in masks if 0.1 <= mask.mean() <= 0.15)


def main(validation: Path) -> None:
    picture = next(cases(validation, "losses"))[0][: SIZE[0], : SIZE[1]]
    rows = [["damage", *MURAL_MODELS]]
    for shape in (shapes.cracks, shapes.flakes, shapes.brush_strokes, shapes.losses):
        runs = (partial(engine.restore, picture, mask_of(shape), model) for model in MURAL_MODELS)
        seconds = [median_seconds(run, 7) for run in runs]
        rows.append(
            [shape.__name__, *(f"{lama_seconds() / s:.0f}× ({1000 * s:.0f} ms)" for s in seconds)]
        )
    print_table(rows)
    print(f"big-LaMa: {lama_seconds():.2f} s")


if __name__ == "__main__":
    typer.run(main)
