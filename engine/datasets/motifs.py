"""Crisp motifs painted over training crops.

They teach a generator to carry an outline on, and that pale paint with a clean edge is no flake.
"""

import cv2
import numpy as np
from numpy.random import Generator

from engine.datasets.damage import Picture, plaster_colour
from engine.datasets.shapes import noise


def paint_motifs(rng: Generator, crop: Picture) -> Picture:
    """Rows of ellipses, petals and polygons, half of them as pale as plaster."""
    side = len(crop)
    canvas = np.ascontiguousarray(crop * 255, np.uint8)
    outline = (crop.mean(axis=(0, 1)) * rng.uniform(20, 140)).tolist()
    for _ in range(rng.integers(3, 10)):
        borrowed = crop[rng.integers(side), rng.integers(side)] * rng.uniform(0.5, 1.2, 3)
        pigment = (255 * (plaster_colour(rng) if rng.random() < 0.5 else borrowed)).tolist()
        size = side * np.exp(rng.uniform(-3, -0.3))
        turns = np.linspace(0, 2 * np.pi, rng.choice([3, 4, 60, 60]), endpoint=False)
        pointed = np.abs(np.sin(turns)) ** rng.choice([0, 0.8])
        shape = np.cos(turns) + 1j * np.sin(turns) * pointed * rng.uniform(0.15, 1)
        shape *= size * np.exp(2j * np.pi * rng.random())
        stride = size * rng.uniform(1, 3) * np.exp(2j * np.pi * rng.random())
        start, outlined = complex(*rng.uniform(0, side, 2)), rng.random() < 0.6
        for repeat in range(rng.integers(1, 6)):
            points = shape + start + repeat * stride
            corners = [(np.stack([points.real, points.imag], axis=1) * 16).astype(np.int32)]
            cv2.fillPoly(canvas, corners, pigment, cv2.LINE_AA, 4)
            if outlined:
                cv2.polylines(canvas, corners, True, outline, 1, cv2.LINE_AA, 4)
    grain = noise(rng, (side, side), rng.uniform(2, 12), 3)[..., None] * rng.uniform(0, 0.03)
    painted = crop + (canvas / np.float32(255) - crop) * rng.uniform(0.85, 1) + grain
    return painted.clip(0, 1)
