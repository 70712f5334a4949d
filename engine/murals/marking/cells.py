"""Cells: groups of a few dozen near pixels that look alike. The learner judges these, not pixels.

They are SLIC superpixels (Achanta et al. 2012), left unconnected so that they can follow a crack.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from engine.imaging.rects import Pixels

SIDE = 6  # px between the cells' starting places
COMPACTNESS = 5.0  # the difference in looks that counts for as much as a distance of SIDE
ROUNDS = 3
Labels = NDArray[np.uint16]


def cells_of(looks: Pixels) -> Labels:
    """Each pixel's cell, numbered from 0, given the H×W×4 `looks` of at most 1,500 px square."""
    return _clustered(np.ascontiguousarray(looks, np.float32))


@njit(cache=True, nogil=True, fastmath=True)
def means_by_cell(cells: Labels, values: Pixels) -> Pixels:
    """The mean of H×W×C `values` in each cell."""
    sums = np.zeros((cells.max() + 1, values.shape[2]), np.float32)
    counts = np.zeros((len(sums), 1), np.float32)
    for y in range(cells.shape[0]):
        for x in range(cells.shape[1]):
            cell = cells[y, x]
            counts[cell, 0] += 1
            for channel in range(values.shape[2]):
                sums[cell, channel] += values[y, x, channel]
    return sums / np.maximum(counts, np.float32(1))


@njit(cache=True, nogil=True, fastmath=True)
def _clustered(looks: Pixels) -> Labels:
    height, width = looks.shape[:2]
    rows, columns = -(-height // SIDE), -(-width // SIDE)
    points, cells = np.empty((height, width, 6), np.float32), np.empty((height, width), np.uint16)
    for y in range(height):
        for x in range(width):
            for channel in range(4):
                points[y, x, channel] = looks[y, x, channel]
            points[y, x, 4], points[y, x, 5] = x * COMPACTNESS / SIDE, y * COMPACTNESS / SIDE
            cells[y, x] = y // SIDE * columns + x // SIDE
    for _ in range(ROUNDS):
        centres = means_by_cell(cells, points)
        for y in range(height):
            for x in range(width):
                least = np.float32(1e30)
                for row in range(max(y // SIDE - 1, 0), min(y // SIDE + 2, rows)):
                    for column in range(max(x // SIDE - 1, 0), min(x // SIDE + 2, columns)):
                        cell, distance = (
                            min(row * columns + column, len(centres) - 1),
                            np.float32(0),
                        )
                        for channel in range(6):
                            apart = points[y, x, channel] - centres[cell, channel]
                            distance += apart * apart
                        if distance < least:
                            least, cells[y, x] = distance, cell
    return cells
