"""A stitched 16-bit wall through the command line: time and peak memory. Linux only."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
import pyvips
import typer

from benchmarks.cases import cases
from benchmarks.peers import lama_seconds
from engine.datasets import shapes
from engine.imaging.rects import Mask, Rect
from engine.imaging.writing import write_mask

# A fresh parent, because a child's peak memory starts from that of the process that forked it.
MEASURED = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def scattered(tile: Rect, damaged_height: int, side: int) -> Mask:
    """5% flakes and cracks down to `damaged_height`, and one crack from corner to corner."""
    mask = np.zeros(tile.shape, np.uint8)
    if tile.top < damaged_height:
        rng = np.random.default_rng(tile)
        cracks = shapes.cracks(rng, tile.shape) & (shapes.noise(rng, tile.shape, 150) > 0.8)
        field = shapes.noise(rng, tile.shape, 24, 3) + 9 * cracks
        mask[field > np.quantile(field, 0.95)] = 1
    cv2.line(mask, (-tile.left, -tile.top), (side - tile.left, side - tile.top), 1, 7)
    return mask > 0


def write_wall(
    validation: Path, folder: Path, megapixels: int, damaged_share: float
) -> tuple[Path, Path]:
    side, picture, mask = round(1000 * megapixels**0.5), folder / "wall.tif", folder / "mask.png"
    walls = [
        pyvips.Image.new_from_array(wall, interpretation="srgb")
        for wall, _ in cases(validation, "losses")
    ]
    unit = (
        pyvips.Image.arrayjoin(walls, across=2)
        .icc_transform("p3", input_profile="srgb", depth=16)
        .copy_memory()
    )
    repeats = side // unit.height + 1
    unit.replicate(repeats, repeats).crop(0, 0, side, side).tiffsave(
        str(picture), bigtiff=megapixels > 600
    )
    write_mask(
        lambda tile: scattered(tile, round(side * damaged_share), side),
        Rect(0, 0, side, side),
        mask,
    )
    return picture, mask


def main(validation: Path, megapixels: int = 100, damaged_share: float = 1) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        picture, mask = write_wall(validation, Path(scratch), megapixels, damaged_share)
        restore = [sys.executable, "-m", "studio", "restore", str(picture), "--mask", str(mask)]
        start = time.perf_counter()
        said = subprocess.check_output([sys.executable, "-c", MEASURED, *restore], text=True)
        seconds = time.perf_counter() - start
    ratio = (lama_seconds() / 0.512**2) / (seconds / megapixels)
    print(f"{megapixels} MP: {seconds:.0f} s, {int(said.split()[-1]) * 1024 / 1e9:.2f} GB at peak,")
    print(
        f"{ratio:.1f} times as fast per megapixel as big-LaMa ({lama_seconds():.2f} s for 512 px)"
    )


if __name__ == "__main__":
    typer.run(main)
