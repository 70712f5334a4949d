"""Comparing a few hundred sample points with every place on the reduced wall, compiled by numba."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from engine.imaging.rects import Mask
from engine.murals.filling.patches import Bytes

Indices = NDArray[np.int64]
Costs = NDArray[np.uint16]

WORST = 65535
RUN = 1024  # places at a time, so that the sums stay in the processor's cache


@njit(cache=True, nogil=True)
def scan(
    planes: Bytes,
    count: int,
    offsets: Indices,
    values: Bytes,
    ends: Indices,
    windows: Mask,
    handicaps: Costs,
) -> tuple[Costs, Bytes]:
    """For each window and each of `count` places, the least cost and the pose that has it.

    In pose p, sample s compares `values[s]` with `planes[place + offsets[p, s]]`. Samples come in
    groups that stop at `ends`, each of at most 256; `windows` says which groups each one sums.
    A pose's handicap raises its costs by that many 65,536ths.
    """
    best = np.full((len(windows), count), WORST, np.uint16)
    poses = np.zeros((len(windows), count), np.uint8)
    sums, total = np.empty((len(ends), RUN), np.uint16), np.empty(RUN, np.uint16)
    for first in range(0, count, RUN):
        run = min(RUN, count - first)
        for pose in range(len(offsets)):
            sums[:] = 0
            for group in range(len(ends)):
                errors = sums[group]
                for sample in range(ends[group - 1] if group else 0, ends[group]):
                    theirs, ours = planes[first + offsets[pose, sample] :], values[sample]
                    for i in range(run):
                        errors[i] += np.uint8(max(theirs[i], ours) - min(theirs[i], ours))
            handicap = np.uint32(handicaps[pose])
            for window in range(len(windows)):
                total[:] = 0
                for group in range(len(ends)):
                    if windows[window, group]:
                        errors = sums[group]
                        for i in range(run):
                            total[i] += min(errors[i], np.uint16(WORST - total[i]))
                costs, chosen = best[window, first:], poses[window, first:]
                for i in range(run):
                    extra = np.uint16((np.uint32(total[i]) * handicap) >> 16)
                    cost = np.uint16(total[i] + min(extra, np.uint16(WORST - total[i])))
                    chosen[i] = np.uint8(pose) if cost < costs[i] else chosen[i]
                    costs[i] = min(cost, costs[i])
    return best, poses
