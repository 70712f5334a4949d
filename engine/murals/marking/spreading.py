"""Smoothing that stops at edges: the fast global smoother of Min et al. (2014)."""

import numpy as np
from numba import njit

from engine.imaging.rects import Pixels

ROUNDS = 3


def spread(values: Pixels, guide: Pixels, reach: float) -> Pixels:
    """H×W×C `values`, mixed over about `reach` px, but hardly across a step of 5 in `guide`."""
    across, down = (
        np.exp(-np.linalg.norm(np.diff(each, axis=0), axis=2), dtype=np.float32)
        for each in (guide.swapaxes(0, 1), guide)
    )
    result = np.array(values, np.float32)
    for done in range(ROUNDS):
        strength = np.float32(1.5 * reach**2 * 4 ** (ROUNDS - 1 - done) / (4**ROUNDS - 1))
        for ties in (across, down):
            result = np.ascontiguousarray(result.swapaxes(0, 1))
            _solve_columns(result, np.ascontiguousarray(ties * strength))
    return result


@njit(cache=True, nogil=True, fastmath=True)
def _solve_columns(values: Pixels, ties: Pixels) -> None:
    """Each column in place, by the Thomas algorithm. `ties` join each row to the next."""
    height, width, channels = values.shape
    carried = np.zeros((height, width), np.float32)
    for y in range(height):
        for x in range(width):
            above = ties[y - 1, x] if y else np.float32(0)
            below = ties[y, x] if y < height - 1 else np.float32(0)
            scale = np.float32(1) / (np.float32(1) + above + below - above * carried[y - 1, x])
            carried[y, x] = below * scale
            for channel in range(channels):
                values[y, x, channel] += above * values[y - 1, x, channel]
                values[y, x, channel] *= scale
    for y in range(height - 2, -1, -1):
        for x in range(width):
            for channel in range(channels):
                values[y, x, channel] += carried[y, x] * values[y + 1, x, channel]
