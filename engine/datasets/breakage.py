"""The shapes in which a wall really breaks, for the detector. Masks for fills are in `shapes`."""

import cv2
import numpy as np
from numpy.random import Generator

from engine.datasets import shapes
from engine.datasets.shapes import Size, noise
from engine.imaging.rects import Mask, Pixels


def pits(rng: Generator, size: Size) -> Mask:
    """Separate chips of many sizes, with broken edges."""
    canvas = np.zeros(size, np.uint8)
    typical = rng.uniform(1.5, 9)
    count = 1 + int(rng.uniform(0.01, 0.12) * size[0] * size[1] / (4 * typical**2 + 60))
    turns = np.sort(rng.uniform(0, 2 * np.pi, (count, 14)))
    outlines = np.exp(1j * turns + rng.normal(0, 0.22, turns.shape))
    outlines = outlines.real + 1j * outlines.imag * rng.uniform(0.4, 1, (count, 1))
    outlines *= typical * rng.lognormal(0, 0.5, (count, 1)) * np.exp(7j * rng.random((count, 1)))
    corners = np.stack([outlines.real, outlines.imag], axis=2)
    for chip in (corners + rng.uniform(0, size[::-1], (count, 1, 2))).astype(np.int32):
        cv2.fillPoly(canvas, [chip], 1)
    return canvas > 0


def fissures(rng: Generator, size: Size) -> Mask:
    """Cracks that jerk from side to side, as no brush does."""
    distance = np.ones(size, np.uint8)
    for _ in range(rng.integers(1, 4)):
        path = shapes.wander(rng, size, int(rng.integers(10, 50)), 4, rng.uniform(0.1, 0.35))
        jerks = rng.normal(0, rng.uniform(0.6, 1.3), path.shape)
        cv2.polylines(distance, [(path + jerks + jerks.cumsum(0) / 2).astype(np.int32)], False, 0)
    half_width = rng.uniform(0.5, 2.2) * np.exp(0.55 * noise(rng, size, 10, 3))
    return np.less(cv2.distanceTransform(distance, cv2.DIST_L2, 3), half_width)


def gashes(rng: Generator, size: Size) -> Mask:
    """Scratches and open cracks. They run straight, but swell, pinch and break off."""
    distance, turn = np.ones(size, np.uint8), rng.uniform(0.02, 0.15)
    for _ in range(rng.integers(1, 6)):
        cv2.polylines(
            distance, [shapes.wander(rng, size, int(rng.integers(5, 40)), 5, turn)], False, 0
        )
    half_width = rng.lognormal(0.7, 0.5) * np.exp(0.4 * noise(rng, size, 30, 2))
    ragged = rng.uniform(0.2, 0.8) * noise(rng, size, 4, 2)
    return np.less(cv2.distanceTransform(distance, cv2.DIST_L2, 3) + ragged, half_width)


def crack_net(rng: Generator, size: Size) -> Mask:
    """Cracks that meet, and part the wall into plates."""
    seeds = np.ones(size, np.uint8)
    seeds.flat[rng.integers(seeds.size, size=rng.integers(4, 24))] = 0
    _, plates = cv2.distanceTransformWithLabels(seeds, cv2.DIST_L2, 3)
    plates = wavering(rng, plates.astype(np.float32), rng.uniform(2, 5), octaves=4)
    joints = cv2.morphologyEx(plates, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) > 0
    half_width = rng.uniform(0.2, 1.3) + 0.6 * noise(rng, size, 24, 3)
    return np.less(cv2.distanceTransform((~joints).view(np.uint8), cv2.DIST_L2, 3), half_width)


def abrasion(rng: Generator, size: Size) -> Mask:
    """Flakes of every size that run together, in one part of the wall."""
    grain = rng.uniform(6, 30)
    field = noise(rng, size, grain, 3) + rng.uniform(0.3, 0.7) * noise(rng, size, grain / 4, 2)
    return np.greater(field + 0.7 * noise(rng, size, 90), rng.uniform(1.1, 2.2))


def lacuna(rng: Generator, size: Size) -> Mask:
    """One or two wide losses with few corners, or all that lies outside fragments."""
    canvas, is_fragment = np.zeros(size, np.uint8), rng.random() < 0.2
    for _ in range(rng.integers(1, 3)):
        count = int(rng.choice([4, 4, 5, 6, 8, 10, 14]))
        turns = 2 * np.pi * (np.arange(count) + rng.uniform(0, 0.7, count)) / count
        radius = min(size) * (rng.uniform(0.3, 0.7) if is_fragment else rng.uniform(0.1, 0.5))
        outline = radius * np.exp(1j * turns + rng.normal(0, 0.18, count))
        outline = (outline.real + 1j * outline.imag * rng.uniform(0.5, 1)) * np.exp(
            7j * rng.random()
        )
        inset = 0.3 if is_fragment else 0
        centre = rng.uniform(inset, 1 - inset, 2) * size[::-1]
        corners = np.stack([outline.real, outline.imag], axis=1) + centre
        cv2.fillPoly(canvas, [corners.astype(np.int32)], 1)
    px, octaves = float(np.exp(rng.uniform(-0.9, 1.8))), int(rng.integers(2, 6))
    return np.not_equal(wavering(rng, canvas, px, octaves), is_fragment)


def wavering(rng: Generator, labels: Pixels, px: float, octaves: int) -> Pixels:
    """The labels, pushed about by some `px`. More `octaves` make their edges more ragged."""
    size = labels.shape[:2]
    y, x = (axis + px * noise(rng, size, 32, octaves) for axis in np.indices(size, np.float32))
    return cv2.remap(labels, x, y, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
