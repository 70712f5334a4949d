"""Choosing one candidate for each pixel, so that the seams between them do not show."""

import numpy as np
from numba import njit

from engine.imaging.rects import Mask, Pixels
from engine.murals.filling.analogy.scanning import Indices
from engine.murals.filling.patches import Floats

SEAM = 1.0  # the cost of any seam, however well hidden
SWEEPS = 3  # each way


def choose(costs: Pixels, features: Pixels, area: Mask) -> Indices:
    """A candidate for each pixel of `area`, given H×W×K `costs` and H×W×K×4 `features`."""
    numbers = np.full(np.add(area.shape, 2), -1)
    numbers[1:-1, 1:-1][area] = np.arange(np.count_nonzero(area))
    sides = numbers[1:-1, :-2], numbers[:-2, 1:-1], numbers[1:-1, 2:], numbers[2:, 1:-1]
    neighbours = np.stack([side[area] for side in sides], axis=1)
    own = np.ascontiguousarray(costs[area], np.float32)
    by_channel = np.ascontiguousarray(features[area].mT, np.float32)
    return _solve(own, _seam_costs(by_channel), neighbours)


@njit(cache=True, nogil=True, fastmath=True)
def _seam_costs(features: Floats) -> Floats:
    """Each pixel's half of the cost of a seam between two candidates (Kwatra et al. 2003)."""
    count, _, choices = features.shape
    costs = np.empty((count, choices, choices), np.float32)
    for n in range(count):
        for a in range(choices):
            row = costs[n, a]
            row[:] = 0
            for channel in features[n]:
                ours = channel[a]
                for b in range(choices):
                    row[b] += (ours - channel[b]) * (ours - channel[b])
            for b in range(choices):
                row[b] = np.float32(SEAM) + np.sqrt(row[b]) * np.float32(0.5)
            row[a] = 0
    return costs


@njit(cache=True, nogil=True, fastmath=True)
def _solve(own: Floats, seams: Floats, neighbours: Indices) -> Indices:
    """Sequential tree-reweighted message passing (Kolmogorov 2006).

    `neighbours` are each pixel's left, upper, right and lower one, or -1.
    """
    count, choices = own.shape
    heard = np.zeros((count, 4, choices), np.float32)
    belief, message = np.empty(choices, np.float32), np.empty(choices, np.float32)
    for sweep in range(2 * SWEEPS):
        onward = sweep % 2 == 0
        for i in range(count):
            n = i if onward else count - 1 - i
            for a in range(choices):
                total = heard[n, 0, a] + heard[n, 1, a] + heard[n, 2, a] + heard[n, 3, a]
                belief[a] = (own[n, a] + total) * np.float32(0.5)
            for side in range(2 * onward, 2 * onward + 2):
                other = neighbours[n, side]
                if other < 0:
                    continue
                message[:] = 1e9
                for a in range(choices):
                    start = belief[a] - heard[n, side, a]
                    for b in range(choices):
                        cost = start + seams[n, a, b] + seams[other, a, b]
                        message[b] = cost if cost < message[b] else message[b]
                least = message.min()
                for b in range(choices):
                    heard[other, (side + 2) % 4, b] = message[b] - least
    chosen = np.zeros(count, np.int64)
    for n in range(count):
        for a in range(choices):
            belief[a] = own[n, a] + heard[n, 2, a] + heard[n, 3, a]
            for side in range(2):
                before = neighbours[n, side]
                if before >= 0:
                    belief[a] += seams[n, chosen[before], a] + seams[before, chosen[before], a]
        chosen[n] = belief.argmin()
    return chosen
