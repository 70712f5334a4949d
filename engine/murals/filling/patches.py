"""PatchMatch (Barnes et al. 2009), compiled by numba.

A patch is centred on every STEP-th pixel. Its match is an offset to intact paint, or 0, 0 if it
has none. Random choices depend only on a patch's place on the wall, so runs repeat exactly.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from engine.imaging.rects import Mask, Pixels

SIDE = 8
HALF = SIDE // 2
STEP = 2
FEATURES = 4
ROW = SIDE * FEATURES  # 32 bytes: one vector instruction
UNUSABLE = 255  # as a source patch's flaws
NO_MATCH = 2**31 - 1
REACH = 3  # a patch votes this far from its centre
TAPER = np.exp(-0.5 * ((np.arange(2 * REACH) - REACH + 0.5) / 1.5) ** 2).astype(np.float32)

Offsets = NDArray[np.int32]  # rows × columns × (dy, dx)
Bytes = NDArray[np.uint8]
Shorts = NDArray[np.int16]
Floats = NDArray[np.float32]


@njit(cache=True, inline="always")
def _scramble(value: int) -> int:
    value = ((value ^ (value >> 16)) * 0x45D9F3B) & 0xFFFFFFFF
    value = ((value ^ (value >> 16)) * 0x45D9F3B) & 0xFFFFFFFF
    return value ^ (value >> 16)


@njit(cache=True, inline="always")
def _distance(
    patch: Shorts, weights: Shorts, source: Bytes, start: int, pitch: int, limit: int
) -> int:
    """Weighted squared error. The unsigned indices and narrow casts let LLVM vectorise it."""
    total = 0
    for row in range(SIDE):
        ours, theirs = np.uint64(row * ROW), np.uint64(start + row * pitch)
        part = np.int32(0)
        for column in range(ROW):
            at = np.uint64(column)
            difference = np.int16(patch[ours + at] - source[theirs + at])
            weighted = np.int16(difference * weights[ours + at])
            part = np.int32(part + np.int32(difference) * np.int32(weighted))
        total += int(part)
        if total >= limit:
            break
    return total


@njit(cache=True, inline="always")
def _gather(picture: Bytes, start: int, pitch: int, patch: Shorts) -> int:
    """Copy a patch out, and return its sum."""
    total = np.int32(0)
    for row in range(SIDE):
        ours, theirs = np.uint64(row * ROW), np.uint64(start + row * pitch)
        for column in range(ROW):
            value = picture[theirs + np.uint64(column)]
            patch[ours + np.uint64(column)] = value
            total = np.int32(total + value)
    return int(total)


@njit(cache=True, nogil=True)
def search(
    target: Bytes,
    trust: Bytes,
    source: Bytes,
    flaws: Bytes,
    wanted: Mask,
    offsets: Offsets,
    corner: tuple[int, int],
    place: tuple[int, int],
    radius: int,
    sweep: int,
) -> Floats:
    """Improve `offsets` in one sweep, and return each match's mean squared error.

    `target` and its weights, `trust`, are padded by HALF. The target's first pixel is at `corner`
    in the source and at `place` on the wall. `flaws` is a penalty for each source patch.
    """
    rows, columns = wanted.shape
    height, width = flaws.shape
    target_pitch, source_pitch = target.shape[1] * FEATURES, width * FEATURES
    flat_target, flat_trust, flat_source = target.reshape(-1), trust.reshape(-1), source.reshape(-1)
    patch, weights = np.empty(SIDE * ROW, np.int16), np.empty(SIDE * ROW, np.int16)
    errors = np.zeros((rows, columns), np.float32)
    onward = 1 if sweep % 2 == 0 else -1
    for i in np.arange(rows)[::onward]:
        for j in np.flatnonzero(wanted[i])[::onward]:
            start = STEP * (i * target_pitch + j * FEATURES)
            _gather(flat_target, start, target_pitch, patch)
            total_trust = _gather(flat_trust, start, target_pitch, weights) + 1
            y, x = corner[0] + i * STEP, corner[1] + j * STEP
            state = _scramble(
                _scramble(_scramble(sweep + 1) + place[0] + i * STEP) + place[1] + j * STEP
            )
            best, best_dy, best_dx, span = NO_MATCH, 0, 0, radius
            for attempt in range(40):
                if attempt < 3:  # its own match, then those of the two patches just passed
                    row = min(max(i - onward * (attempt == 1), 0), rows - 1)
                    column = min(max(j - onward * (attempt == 2), 0), columns - 1)
                    dy, dx = offsets[row, column, 0], offsets[row, column, 1]
                elif span < 1:
                    break
                else:  # at random, ever nearer to the best
                    state = _scramble(state + 1)
                    dy = best_dy + (((state & 0xFFFF) * (2 * span + 1)) >> 16) - span
                    dx = best_dx + (((state >> 16) * (2 * span + 1)) >> 16) - span
                    if best != NO_MATCH:
                        span //= 2
                inside = HALF <= y + dy <= height - HALF and HALF <= x + dx <= width - HALF
                if (
                    not inside
                    or (dy == best_dy and dx == best_dx)
                    or flaws[y + dy, x + dx] == UNUSABLE
                ):
                    continue
                penalty = 4 * total_trust * int(flaws[y + dy, x + dx])
                start = (y + dy - HALF) * source_pitch + (x + dx - HALF) * FEATURES
                error = penalty + _distance(
                    patch, weights, flat_source, start, source_pitch, best - penalty
                )
                if error < best:
                    best, best_dy, best_dx = error, dy, dx
            offsets[i, j, 0], offsets[i, j, 1] = best_dy, best_dx
            errors[i, j] = best / total_trust
    return errors


@njit(cache=True, nogil=True)
def vote(
    source: Pixels,
    unfit: Mask,
    offsets: Offsets,
    errors: Floats,
    corner: tuple[int, int],
    places: Pixels,
    width: int,
    values: Floats,
) -> None:
    """Set `values` at `places`, flat indices into rows of `width`, to their patches' vote."""
    rows, columns = errors.shape
    influence = 1 / (errors + np.float32(10)) ** 3
    sums = np.empty(values.shape[1], np.float32)
    for n in range(len(places)):
        y, x = divmod(places[n], width)
        sums[:] = 0
        total = np.float32(0)
        for i in range(max((y - REACH) // STEP + 1, 0), min((y + REACH) // STEP + 1, rows)):
            for j in range(max((x - REACH) // STEP + 1, 0), min((x + REACH) // STEP + 1, columns)):
                dy, dx = offsets[i, j, 0], offsets[i, j, 1]
                from_y, from_x = corner[0] + y + dy, corner[1] + x + dx
                if (dy != 0 or dx != 0) and not unfit[from_y, from_x]:
                    weight = (
                        influence[i, j] * TAPER[y - i * STEP + REACH] * TAPER[x - j * STEP + REACH]
                    )
                    total += weight
                    for channel in range(len(sums)):
                        sums[channel] += weight * np.float32(source[from_y, from_x, channel])
        if total > 0:
            for channel in range(len(sums)):
                values[n, channel] = sums[channel] / total
