"""Finding real damage, with no dabs and with a program's ten.

The folder holds pictures, each with a NAME.mask.png in which white is damage.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
import typer

from engine.imaging.masks import read_area
from engine.imaging.outlines import Bitmap
from engine.imaging.raster import depth_in
from engine.imaging.rects import Mask, Pixels
from engine.imaging.wall import Wall
from engine.murals.marking.dabs import Dabs
from engine.murals.marking.finding import Finder, Query
from engine.murals.marking.photographs import Photograph
from engine.murals.marking.picking import loss_at
from engine.tuning import tune_process
from studio.cli.console import print_table

MASK = ".mask.png"
SHOWN = 0, 1, 3, 5, 10  # dabs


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


def deepest(mask: Mask) -> tuple[Sequence[int], float]:
    """The x and y of the pixel that is farthest from its edge and the picture's, and how far."""
    _, depth, _, centre = cv2.minMaxLoc(depth_in(np.pad(mask, 1))[1:-1, 1:-1])
    return centre, depth


def next_dab(found: Mask, truth: Mask, radius: int, spill: bool) -> tuple[bool, Mask]:
    """Whether it says "damage", and where: the middle of the widest error of the commoner kind."""
    missed, false = truth & ~found, found & ~truth
    is_damage = bool(missed.sum() >= false.sum())
    centre, depth = deepest(missed if is_damage else false)
    dab = np.zeros(truth.shape, np.uint8)
    cv2.circle(dab, centre, radius if spill else int(np.clip(depth - 0.5, 0, radius)), 1, -1)
    return is_damage, dab > 0


def proposals(picture: Pixels, truth: Mask, radius: int, spill: bool) -> Iterator[Mask]:
    """With no dab, and after each. They are `engine.detect`'s, without surveying the wall anew."""
    finder = Finder(Photograph.of(Wall.from_array(picture)))
    damage, sound = np.zeros_like(truth), np.zeros_like(truth)
    for _ in range(SHOWN[-1] + 1):
        dabs = Dabs.of(Bitmap.from_array(damage), Bitmap.from_array(sound))
        yield (found := finder.proposal(Query(), dabs).collect().read(finder.photograph.bounds(0)))
        is_damage, dab = next_dab(found, truth, radius, spill)
        damage, sound = (damage | dab, sound & ~dab) if is_damage else (damage & ~dab, sound | dab)


def one_click(picture: Pixels, truth: Mask) -> float:
    """F1 of a click in the middle of the widest loss, against that loss alone."""
    photograph, (x, y) = Photograph.of(Wall.from_array(picture)), deepest(truth)[0]
    _, labels = cv2.connectedComponents(truth.view(np.uint8))
    loss = loss_at(photograph, (x + 0.5, y + 0.5), Dabs())
    return f1(loss.read(photograph.bounds(0)), labels == labels[y, x])


def main(folder: Path, radius: int = 8, spill: bool = False) -> None:
    """Print each picture's F1. A dab's `radius` shrinks to fit its error, unless it may spill."""
    table = {}
    for name, picture, truth in marked_pictures(folder):
        found = list(proposals(picture, truth, radius, spill))
        taken = (found[dabs][~truth].mean() for dabs in (0, SHOWN[-1]))
        table[name] = [
            *(f1(found[dabs], truth) for dabs in SHOWN),
            *taken,
            one_click(picture, truth),
        ]
    table["mean"] = np.mean(list(table.values()), axis=0).tolist()
    rows = [[name, *(f"{score:.3f}" for score in row)] for name, row in table.items()]
    heading = ["F1 after dabs", *map(str, SHOWN), "Paint taken: 0", str(SHOWN[-1]), "One click"]
    print_table([heading, *rows])


if __name__ == "__main__":
    tune_process()
    typer.run(main)
