"""Damage painted onto sound pictures, and the imperfect masks that people draw over it."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from engine.datasets.shapes import cracks, flakes, mould, noise
from engine.imaging.rects import Mask

Picture = NDArray[np.floating]  # H×W×3 sRGB in [0, 1]


def plaster_colour(rng: Generator) -> Picture:
    """A random warm white."""
    warmth = rng.uniform(0, 0.16) * np.array([0, rng.uniform(0.3, 0.6), 1.2])
    return (rng.uniform(0.7, 1.0) - warmth).astype(np.float32)


def ground_colour(rng: Generator, picture: Picture) -> Picture:
    """What shows through a loss: bright plaster, plaster in the wall's own dim light, or a gap."""
    plaster, paint = plaster_colour(rng), picture.mean(axis=(0, 1))
    colours = [
        plaster,
        paint + (plaster - paint) * rng.uniform(0.3, 0.8),
        paint * rng.uniform(0.1, 0.5),
    ]
    return np.asarray(rng.choice(colours, p=[0.65, 0.27, 0.08]), np.float32)


def paint_damage(
    rng: Generator, picture: Picture, damage: Mask, colour: Picture, softness: float = 0
) -> Picture:
    """Show a grainy ground of `colour` through `damage`, with edges blurred by `softness` px."""
    grain = noise(rng, damage.shape, rng.uniform(1, 8), 3) * rng.uniform(0, 0.05)
    cover = damage.astype(np.float32)
    if softness:
        cover *= cv2.GaussianBlur(cover, (0, 0), softness)
    painted = picture + cover[..., None] * (colour + grain[..., None] - picture)
    return painted.clip(0, 1)


def missed_damage(rng: Generator, mask: Mask) -> Mask:
    """What a brush leaves out: a rim of uneven width, flakes nearby, or both."""
    missed = np.zeros_like(mask)
    has_rim = rng.random() < 0.8
    if has_rim:
        width = rng.uniform(1, 4) + noise(rng, mask.shape, 20, 2) * rng.choice([0, 0.5, 1.3])
        metric = int(rng.choice([cv2.DIST_L2, cv2.DIST_C, cv2.DIST_L1]))
        missed |= cv2.distanceTransform((~mask).astype(np.uint8), metric, 3) <= width
    if not has_rim or rng.random() < 0.6:
        missed |= (flakes, flakes, mould, cracks)[rng.integers(4)](rng, mask.shape)
    return missed & ~mask
