"""Masks in the shapes that damage takes. Shapes start anywhere, so they also cross the border."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from engine.imaging.rects import Mask

Size = tuple[int, int]  # height, width


def noise(rng: Generator, size: Size, grain: float, octaves: int = 1) -> NDArray[np.float32]:
    """Smooth noise of about unit deviation, with features `grain` px across."""
    total = np.zeros(size, np.float32)
    for octave in range(octaves):
        cells = [int(side / max(grain / 2**octave, 1)) + 3 for side in size]
        coarse = rng.standard_normal(cells, np.float32)
        total += cv2.resize(coarse, size[::-1], interpolation=cv2.INTER_CUBIC) * 0.55**octave
    return total


def wander(rng: Generator, size: Size, steps: int, stride: float, turn: float) -> NDArray[np.int32]:
    """A random walk that keeps roughly to its heading, as x, y points."""
    heading = rng.uniform(0, 2 * np.pi) + np.cumsum(rng.normal(0, turn, steps))
    path = np.cumsum(np.stack([np.cos(heading), np.sin(heading)], axis=1) * stride, axis=0)
    return (path - path[steps // 2] + rng.uniform(0, size[::-1])).astype(np.int32)


def _count(rng: Generator, size: Size, low: int, high: int) -> int:
    """Between `low` and `high` shapes for every 128 px square."""
    return max(1, round(rng.uniform(low, high) * size[0] * size[1] / 128**2))


def cracks(rng: Generator, size: Size) -> Mask:
    """A few thin, wandering lines."""
    distance = np.ones(size, np.uint8)
    turn = rng.uniform(0.02, 0.4)
    for _ in range(_count(rng, size, 2, 9)):
        path = wander(rng, size, int(rng.integers(4, 40)), 5, turn)
        cv2.polylines(distance, [path], False, 0)
    half_width = rng.uniform(0.6, 2.6) * np.exp(0.45 * noise(rng, size, 14, 2))
    return np.less(cv2.distanceTransform(distance, cv2.DIST_L2, 3), half_width)


def craquelure(rng: Generator, size: Size) -> Mask:
    """The borders of a mosaic of cells, broken in places."""
    seeds = rng.random(size) > rng.uniform(14, 36) ** -2
    _, cells = cv2.distanceTransformWithLabels(
        seeds.astype(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    pen = np.ones((int(rng.integers(2, 4)),) * 2, np.uint8)
    borders = cv2.morphologyEx(cells.astype(np.float32), cv2.MORPH_GRADIENT, pen) > 0
    return np.logical_and(borders, noise(rng, size, 24) > -0.6)


def flakes(rng: Generator, size: Size) -> Mask:
    """Small patches, in clusters."""
    clustering = 0.4 * noise(rng, size, 60)
    field = noise(rng, size, rng.uniform(4, 18), 3) + clustering
    return np.greater(field, rng.uniform(1.0, 1.9))


def mould(rng: Generator, size: Size) -> Mask:
    """Scattered round spots."""
    canvas = np.zeros(size, np.uint8)
    for x, y in rng.uniform(0, size[::-1], (_count(rng, size, 10, 70), 2)):
        cv2.circle(canvas, (int(x), int(y)), int(rng.integers(1, 5)), 1, cv2.FILLED)
    return canvas > 0


def specks(rng: Generator, size: Size) -> Mask:
    """What a threshold or a dither leaves: specks of a few pixels, over as much as three fifths."""
    kind, cell = rng.random(), int(rng.choice([1, 1, 1, 2, 2, 3, 4]))
    if kind < 0.3:
        field = noise(rng, size, rng.uniform(1, 5), 2)
    else:
        period = rng.integers((1, 2), 7) if kind < 0.45 else np.floor_divide(size, cell) + 2
        rows, columns = ((np.arange(side) + rng.integers(cell)) // cell for side in size)
        values = rng.standard_normal(period, np.float32)
        field = values[np.ix_(rows % period[0], columns % period[1])]
    field = field + rng.choice([0, 0, 0.5, 1]) * noise(rng, size, 60)
    return np.less(field, np.quantile(field, rng.uniform(0.01, 0.6)))


def losses(rng: Generator, size: Size) -> Mask:
    """Wide areas with ragged edges."""
    field = noise(rng, size, rng.uniform(0.25, 0.6) * min(size), 5)
    return np.greater(field, np.quantile(field, rng.uniform(0.68, 0.88)))


def brush_strokes(rng: Generator, size: Size) -> Mask:
    """Broad lines, as a user draws them."""
    canvas = np.zeros(size, np.uint8)
    for _ in range(_count(rng, size, 2, 6)):
        path = wander(rng, size, int(rng.integers(3, 14)), 10, rng.uniform(0.1, 0.7))
        cv2.polylines(canvas, [path], False, 1, int(rng.integers(5, 22)))
    return canvas > 0


SHAPES: dict[Callable[[Generator, Size], Mask], float] = {
    cracks: 0.22,
    craquelure: 0.05,
    flakes: 0.13,
    mould: 0.04,
    losses: 0.2,
    brush_strokes: 0.36,
}


def random_mask(rng: Generator, size: Size) -> Mask:
    """One or two kinds of damage, over 3 to 55% of the picture."""
    makers, chances = list(SHAPES), list(SHAPES.values())
    while True:
        kinds = rng.choice(len(makers), rng.integers(1, 3), p=chances)
        mask = np.logical_or.reduce([makers[kind](rng, size) for kind in kinds])
        if 0.03 < mask.mean() < 0.55:
            return mask
