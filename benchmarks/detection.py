"""Finding damage, against a tuned top-hat threshold and against marking everything."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

import cv2
import numpy as np
import typer

import engine
from benchmarks.cases import cases
from engine.imaging.masks import read_mask
from engine.imaging.raster import blur, dilate, rounded
from engine.imaging.rects import Mask, Pixels
from engine.imaging.wall import Wall
from engine.tuning import tune_process
from studio.cli.console import print_table

Case = tuple[Pixels, Mask]
GROUNDS = [(226, 220, 205), (196, 170, 128), (170, 168, 165), (214, 196, 170), (45, 36, 30)]
REAL = "san-sebastiano-detail"


def synthetic(validation: Path) -> Iterator[Case]:
    """Shapes of real damage, which training never saw, in grounds that its code did not paint."""
    rng = np.random.default_rng(0)
    for number, (intact, mask) in enumerate(cases(validation, "cracks")):
        grain = blur(rng.normal(0, 14, (*mask.shape, 1)), 1) + GROUNDS[number % len(GROUNDS)]
        cover = blur(mask[..., None].astype(np.float32), 0.6)
        yield rounded(intact + cover * (grain - intact), np.uint8), mask


def line_drawing(intact: Pixels) -> Pixels:
    """The picture's own contours, in ink on pale plaster."""
    contours, _ = cv2.findContours(
        (blur(intact.mean(axis=2), 5) // 32 % 2).astype(np.uint8),
        cv2.RETR_LIST,
        cv2.CHAIN_APPROX_NONE,
    )
    sheet = np.full((*np.multiply(intact.shape[:2], 4), 3), (228, 216, 192), np.uint8)
    cv2.polylines(sheet, [4 * each for each in contours], True, (60, 40, 30), 7, cv2.LINE_AA)
    return cv2.resize(sheet, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)


def f1(found: Sequence[Mask], truths: Sequence[Mask]) -> float:
    """Over all their pixels together."""
    ours, truth = np.stack(found), np.stack(truths)
    return float(2 * (ours & truth).sum() / (ours.sum() + truth.sum()))


def tuned_top_hat(pictures: Sequence[Pixels], truths: Sequence[Mask]) -> float:
    """The best size, polarity, threshold and growth, chosen on these very pictures."""
    greys, scores = [cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) for picture in pictures], []
    for side, both in product((7, 15, 25, 41), (False, True)):
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
        pale, dark = (
            np.stack([cv2.morphologyEx(grey, kind, disc) for grey in greys])
            for kind in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT)
        )
        for least, growth in product(range(10, 130, 10), (0, 1, 3)):
            found = (np.maximum(pale, dark) if both else pale) > least
            scores.append(f1([dilate(each, growth) for each in found], truths))
    return max(scores)


def main(validation: Path, damaged: Path) -> None:
    """Print each method's scores."""
    wall = Wall.open(damaged / f"{REAL}.jpg")
    published = read_mask(damaged / f"{REAL}.mask-black-is-damage.png", wall.bounds, invert=True)
    real = wall.colour.to_srgb(wall.read(wall.bounds)), published.read(wall.bounds)
    rows = [["F1", "detect", "tuned top-hat", "everything"]]
    for name, group in {"synthetic": list(synthetic(validation)), REAL: [real]}.items():
        pictures, truths = zip(*group, strict=True)
        scores = (
            f1([engine.detect(picture) for picture in pictures], truths),
            tuned_top_hat(pictures, truths),
            f1([np.ones_like(truth) for truth in truths], truths),
        )
        rows.append([name, *(f"{score:.3f}" for score in scores)])
    print_table(rows)
    drawings = [line_drawing(intact) for intact, _ in cases(validation, "losses")]
    print(f"Line drawings marked: {max(engine.detect(d).mean() for d in drawings):.2%} at most")
    sound = [engine.detect(intact).mean() for intact, _ in cases(validation, "cracks")]
    print(f"Crops with no damage added, marked: {np.mean(sound):.2%}")


if __name__ == "__main__":
    tune_process()
    typer.run(main)
