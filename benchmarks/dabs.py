"""Finding real damage, with no dabs and with a program's ten.

The folder holds pictures, each with a NAME.mask.png in which white is damage.
"""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import typer

import engine
from engine.imaging.masks import read_area
from engine.imaging.raster import depth_in
from engine.imaging.rects import Mask, Pixels
from engine.imaging.wall import Wall
from engine.tuning import tune_process
from studio.cli.console import print_table

MASK = ".mask.png"


def marked_pictures(folder: Path) -> Iterator[tuple[str, Pixels, Mask]]:
    """Each picture's name, its pixels and its damage."""
    for mask in sorted(folder.glob(f"*{MASK}")):
        name = mask.name.removesuffix(MASK)
        wall = Wall.open(next(path for path in folder.glob(f"{name}.*") if path != mask))
        truth = read_area(mask, wall.bounds).read(wall.bounds)
        yield name, wall.colour.to_srgb(wall.read(wall.bounds)), truth


def f1(found: Mask, truth: Mask) -> float:
    """The harmonic mean of precision and recall."""
    return float(2 * (found & truth).sum() / (found.sum() + truth.sum()))


def next_dab(found: Mask, truth: Mask, radius: int, spill: bool) -> tuple[bool, Mask]:
    """Whether it says "damage", and where: the middle of the widest error of the commoner kind."""
    missed, false = truth & ~found, found & ~truth
    is_damage = bool(missed.sum() >= false.sum())
    _, depth, _, centre = cv2.minMaxLoc(
        depth_in(np.pad(missed if is_damage else false, 1))[1:-1, 1:-1]
    )
    dab = np.zeros(truth.shape, np.uint8)
    cv2.circle(dab, centre, radius if spill else int(np.clip(depth - 0.5, 0, radius)), 1, -1)
    return is_damage, dab > 0


def scores(picture: Pixels, truth: Mask, dabs: int, radius: int, spill: bool) -> list[float]:
    """F1 with no dab, and after each."""
    damage, sound = np.zeros_like(truth), np.zeros_like(truth)
    found = engine.detect(picture)
    series = [f1(found, truth)]
    for _ in range(dabs):
        is_damage, dab = next_dab(found, truth, radius, spill)
        damage, sound = (damage | dab, sound & ~dab) if is_damage else (damage & ~dab, sound | dab)
        found = engine.detect(picture, damage=damage, sound=sound)
        series.append(f1(found, truth))
    return series


def main(folder: Path, radius: int = 8, spill: bool = False) -> None:
    """Print each picture's F1. A dab's `radius` shrinks to fit its error, unless it may spill."""
    shown = [0, 1, 3, 5, 10]
    table = {
        name: np.take(scores(picture, truth, shown[-1], radius, spill), shown)
        for name, picture, truth in marked_pictures(folder)
    }
    table["mean"] = np.mean(list(table.values()), axis=0)
    rows = [[name, *(f"{score:.3f}" for score in row)] for name, row in table.items()]
    print_table([["F1 after dabs", *map(str, shown)], *rows])


if __name__ == "__main__":
    tune_process()
    typer.run(main)
