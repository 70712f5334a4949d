"""On a GPU: how far its results are from the CPU's, and its speed beside big-LaMa's there."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch

import engine
from benchmarks.peers import lama_seconds, median_seconds
from engine.datasets.shapes import random_mask
from engine.imaging.rects import Pixels
from engine.tuning import tune_process
from studio.cli.console import print_table

SIDE = 2048


def on(device: str, work: Callable[..., Pixels]) -> tuple[Pixels, float]:
    """The result, and megapixels a second."""
    work = partial(work, device=device, precision="fp32")
    return work().astype(int), SIDE**2 / 1e6 / median_seconds(work, 1)


def main() -> None:
    """Print the differences and the speeds."""
    wall = np.tile(engine.paint_example("lotus-frieze").intact, (3, 2, 1))[:SIDE, :SIDE]
    mask = np.tile(random_mask(np.random.default_rng(0), (256, 256)), (SIDE // 256,) * 2)
    rows = [["model", "mean difference in the hole, levels", "CUDA, MP/s", "CPU, MP/s"]]
    for model in ("swift", "dunhuang"):
        work = partial(engine.restore, wall, mask, model)
        (ours, speed), (plain, cpu_speed) = on("cuda", work), on("cpu", work)
        figures = np.abs(ours - plain)[mask].mean(), speed, cpu_speed
        rows.append([model, *(f"{figure:.2f}" for figure in figures)])
    print_table(rows)
    lama = 512**2 / 1e6 / lama_seconds(5, "cuda")
    print(f"big-LaMa: {lama:.1f} MP/s on {torch.cuda.get_device_name()}; {mask.mean():.0%} holes")


if __name__ == "__main__":
    tune_process()
    main()
