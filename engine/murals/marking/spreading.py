"""Smoothing that stops at edges: the fast global smoother of Min et al. (2014)."""

import cv2
import numpy as np
from numba import njit

from engine.imaging.rects import Pixels

STEP = 16  # in a map of edges, the picture's mean step from one pixel to the next


def steps_in(guide: Pixels) -> Pixels:
    """2×H×W: how far each pixel differs from the one to its left, and from the one above."""
    moved = np.stack([guide - np.roll(guide, 1, axis) for axis in (1, 0)])
    return np.sqrt(np.einsum("...c,...c->...", moved, moved))


def edges_of(steps: Pixels, mean_step: float) -> Pixels:
    """`steps_in` a picture, in eight bits."""
    return (steps * (STEP / mean_step)).clip(0, 255).astype(np.uint8)


def spread(values: Pixels, edges: Pixels, reach: float, firmness: float, rounds: int = 3) -> Pixels:
    """H×W×C `values`, mixed over `reach` px. Fainter edges stop them at a higher `firmness`."""
    ties, result = np.exp(-firmness / STEP * np.arange(256)), values.astype(np.float32)
    for done in range(rounds):
        strength = 1.5 * reach**2 * 4 ** (rounds - 1 - done) / (4**rounds - 1)
        table = (strength * ties).astype(np.float32)
        for steps in (cv2.transpose(edges[0]), edges[1]):
            result = np.ascontiguousarray(result.swapaxes(0, 1))
            _solve_columns(result, cv2.LUT(steps, table))
    return result


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _solve_columns(values: Pixels, ties: Pixels) -> None:
    """Each column in place, by the Thomas algorithm. `ties` join each row to the one above."""
    height, width, channels = values.shape
    carried, scales = np.zeros((height, width), np.float32), np.empty(width, np.float32)
    none = np.zeros(width, np.float32)
    for y in range(height):
        above, below = ties[y] if y else none, ties[y + 1] if y < height - 1 else none
        last, row, earlier = carried[y - 1], values[y], values[y - 1]
        for x in range(width):
            scales[x] = np.float32(1) / (np.float32(1) + above[x] + below[x] - above[x] * last[x])
        for x in range(width):
            carried[y, x] = below[x] * scales[x]
        for channel in range(channels):
            for x in range(width):
                row[x, channel] = (row[x, channel] + above[x] * earlier[x, channel]) * scales[x]
    for y in range(height - 2, -1, -1):
        for channel in range(channels):
            for x in range(width):
                values[y, x, channel] += carried[y, x] * values[y + 1, x, channel]
