"""Walls that repeat themselves as a painter's do, loosely, made from pictures that may not."""

import cv2
import numpy as np
from numpy.random import Generator

from engine.datasets.damage import Picture
from engine.datasets.shapes import noise
from engine.imaging.raster import blur

MOSAIC_SHARE = 0.3


def repeating(rng: Generator, picture: Picture, other: Picture) -> Picture:
    """Part of `picture`, repeated. Each instance differs, in places by the paint of `other`."""
    size = height, width = picture.shape[0], picture.shape[1]
    sides = np.exp(rng.uniform(np.log(0.08), np.log(0.55), 2))
    rows, columns = (int(side * length) for side, length in zip(sides, size, strict=True))
    rows = height if rng.random() < 0.6 else rows
    top, left = rng.integers(height - rows + 1), rng.integers(width - columns)
    padding = (0, height - rows), (0, width - columns), (0, 0)
    unit = picture[top : top + rows, left : left + columns]
    wall = np.pad(unit, padding, "symmetric" if rng.random() < 0.5 else "wrap")
    wall = _wavering(rng, wall)
    # No two instances share their brushwork, and some hold other figures.
    fineness = rng.uniform(0.6, 2.5)
    grain, other_grain = (each - blur(each, fineness) for each in (wall, other))
    wall += rng.random() * (other_grain * grain.std() / (other_grain.std() + 1e-4) - grain)
    differs = noise(rng, size, rng.uniform(15, 60), 2) - rng.uniform(0.3, 2.5)
    toned = other + rng.random() * (wall.mean(axis=(0, 1)) - other.mean(axis=(0, 1)))
    wall += (differs[..., None] * 6).clip(0, 1) * (toned - wall)
    wall *= 1 + rng.uniform(0, 0.1) * noise(rng, size, 120)[..., None]
    return (tessellated(rng, wall) if rng.random() < MOSAIC_SHARE else wall).clip(0, 1)


def tessellated(rng: Generator, picture: Picture) -> Picture:
    """The picture in tesserae, each of one colour, with grout between them."""
    size, side = (picture.shape[0], picture.shape[1]), rng.uniform(2.5, 6)
    between = (rng.random(size) > side**-2).view(np.uint8)
    _, cells = cv2.distanceTransformWithLabels(
        between, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    colours = picture[between == 0]
    colours *= rng.normal(1, rng.uniform(0.03, 0.2), (len(colours), 1))
    grout = (cells != np.roll(cells, 1, 0)) | (cells != np.roll(cells, 1, 1))
    stones = colours[cells - 1] * (1 - rng.uniform(0.05, 0.35) * grout[..., None])
    return np.asarray((2 * stones + picture) / 3, np.float32)


def _wavering(rng: Generator, picture: Picture) -> Picture:
    size, grain = (picture.shape[0], picture.shape[1]), rng.uniform(15, 70)
    most = rng.uniform(0, 0.08) * grain
    ys, xs = (
        (places + most * noise(rng, size, grain)).astype(np.float32) for places in np.indices(size)
    )
    return np.asarray(cv2.remap(picture, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT))
