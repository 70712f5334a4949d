"""Dense specks, as detection and thresholded masks give: `swift`'s lead over Telea."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import typer
from numpy.random import Generator

import engine
from benchmarks.peers import opencv_telea
from engine.datasets.shapes import noise
from engine.imaging.folders import pictures_in
from engine.imaging.pyramid import srgb_overview
from engine.imaging.rects import Mask, Pixels
from engine.imaging.wall import Wall
from engine.tuning import tune_process
from studio.cli.console import print_table

SIDE, COVERS = 240, (0.01, 0.05, 0.2, 0.35, 0.49)


def squares(size: int, rng: Generator, cover: float) -> Mask:
    """Specks of `size` px, over a share `cover` of the picture."""
    return (rng.random((SIDE // size,) * 2) < cover).repeat(size, 0).repeat(size, 1)


def blobs(rng: Generator, cover: float) -> Mask:
    """Rounded specks, over a share `cover` of the picture."""
    field = noise(rng, (SIDE, SIDE), 3)
    return np.less(field, np.quantile(field, cover))


def dither(rng: Generator, cover: float) -> Mask:
    """An ordered dither, from Bayer's 8×8 matrix."""
    order = np.zeros((1, 1))
    for _ in range(3):
        order = np.block([[4 * order, 4 * order + 2], [4 * order + 3, 4 * order + 1]])
    return np.tile(order < 64 * cover, (SIDE // 8,) * 2)


KINDS: dict[str, Callable[[Generator, float], Mask]] = {
    **{f"{size} px": partial(squares, size) for size in (1, 2, 3, 4)},
    "blobs": blobs,
    "dither": dither,
}


def lead(picture: Pixels, mask: Mask, model: str) -> tuple[float, float]:
    """In dB of hole PSNR; and the fill's mean error, in levels."""
    blanked = picture * ~mask[..., None]
    ours, theirs = engine.restore(blanked, mask, model), opencv_telea(blanked, mask)
    gain = engine.psnr(ours, picture, mask) - engine.psnr(theirs, picture, mask)
    return gain, ours[mask].mean() - picture[mask].mean()


def main(pictures: Path, model: str = "swift") -> None:
    """Each cell is the least lead on the middle of any picture / the mean lead."""
    rng, crops = np.random.default_rng(0), []
    for path in pictures_in(pictures):
        wall = srgb_overview(Wall.open(path), 2048)
        top, left = np.subtract(wall.shape[:2], SIDE) // 2
        crops.append(wall[top : top + SIDE, left : left + SIDE])
    scores = np.array(
        [
            [[lead(crop, kind(rng, cover), model) for crop in crops] for cover in COVERS]
            for kind in KINDS.values()
        ]
    )
    rows = [
        [name, *(f"{cell.min():+.1f} / {cell.mean():+.1f}" for cell in row)]
        for name, row in zip(KINDS, scores[..., 0], strict=True)
    ]
    print_table([["specks", *(f"{cover:.0%}" for cover in COVERS)], *rows])
    print(f"The greatest mean error is {np.abs(scores[..., 1]).max():.1f} levels.")


if __name__ == "__main__":
    tune_process()
    typer.run(main)
