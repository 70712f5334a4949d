"""Fitting a rough placement to the ring: first as a whole, then by bending it a little."""

from collections.abc import Iterable

import cv2
import numpy as np
from numba import njit

from engine.imaging.raster import blur, blur_within
from engine.imaging.rects import Pixels
from engine.murals.filling.analogy.pieces import Offer, Piece
from engine.murals.filling.analogy.placements import (
    Placement,
    Points,
    grid,
    points_in,
    sampled,
    shift,
)
from engine.murals.filling.analogy.search import Lead, sectors_of
from engine.murals.filling.patches import Bytes, Floats

SAMPLES, ROUNDS = 400, 12
SETTLED = 0.04  # px; a fit that moves less in a round is done
STIFFNESS = 0.04  # how strongly a fit is held to where it began
SHEAR_STIFFNESS = 0.3  # and to keeping its shape
SQUARE = 0.015  # so slight a turn or scale is an error, which would grow across a large loss
MOST_STRETCH = 1.25  # beyond it the grain would show
TOLERATED = 10.0  # levels of error; larger ones are wear or another drawing, and count for less
OVERSHOOT = 1.3  # noise in the gradients shortens each step
BEND_STIFFNESS, BEND_SPAN = 0.15, 3.0


def aligned(piece: Piece, offer: Offer, leads: Iterable[Lead]) -> list[Placement]:
    """Each lead, fitted to the sectors that it matched. Those that end alike are given once."""
    points = points_in(piece.ring > 0)
    points = points[:: len(points) // SAMPLES + 1]
    index, centred = (points[:, 1], points[:, 0]), (points - piece.centre).astype(np.float32)
    values, weights, sectors = piece.features[index], piece.ring[index], sectors_of(centred)
    height, width = piece.hole.shape
    corners, found = np.array([[0, width, 0], [0, 0, height], [1, 1, 1]]), np.zeros((0, 3, 3))
    for rough, chosen in leads:
        on, start = chosen[sectors], rough @ shift(piece.centre)
        fitted = _fit(offer.features, centred[on], values[on], weights[on], start)
        stretch = np.linalg.svd(fitted[:2, :2] @ np.linalg.inv(start[:2, :2]), compute_uv=False)
        is_sound = stretch[1] > 1 / MOST_STRETCH and stretch[0] < MOST_STRETCH
        if np.abs(slight := (fitted - fitted.round())[:2, :2]).max() < SQUARE:
            fitted[:2, 2] += (
                slight @ np.average(centred[on], 0, weights[on] + 1e-9) if on.any() else 0
            )
            fitted[:2, :2] -= slight
        placement = fitted @ shift(-piece.centre) if is_sound else rough
        if (np.abs((found - placement) @ corners).max(axis=(1, 2)) > 2).all():
            found = np.concatenate([found, placement[None]])
    return list(found)


@njit(cache=True, nogil=True, fastmath=True)
def _fit(
    theirs: Bytes, points: Floats, values: Floats, weights: Floats, start: Placement
) -> Placement:
    """Lucas and Kanade's affine alignment, with robust weights and a free offset in colour."""
    height, width = theirs.shape[:2]
    fit, offset, basis = start.copy(), np.zeros(3), np.ones(3)
    side = np.sign(start[0, 0] * start[1, 1] - start[0, 1] * start[1, 0])  # -1 if mirrored
    spread = (weights * (points**2).sum(axis=1)).sum() / (weights.sum() + 1e-6) + 1
    for _ in range(ROUNDS):
        curvature, slope, errors, total = np.zeros((6, 6)), np.zeros(6), np.zeros(3), 1e-6
        for n in range(len(points)):
            basis[0], basis[1] = points[n, 0], points[n, 1]
            x = fit[0, 0] * basis[0] + fit[0, 1] * basis[1] + fit[0, 2]
            y = fit[1, 0] * basis[0] + fit[1, 1] * basis[1] + fit[1, 2]
            if not (0 <= x < width - 1 and 0 <= y < height - 1):
                continue
            i, j = int(y), int(x)
            xx = xy = yy = xe = ye = ee = 0.0
            for c in range(3):
                above = np.float32(theirs[i, j + 1, c]) - np.float32(theirs[i, j, c])
                below = np.float32(theirs[i + 1, j + 1, c]) - np.float32(theirs[i + 1, j, c])
                top = theirs[i, j, c] + (x - j) * above
                dx, dy = (
                    above + (y - i) * (below - above),
                    theirs[i + 1, j, c] + (x - j) * below - top,
                )
                error = values[n, c] - top - (y - i) * dy
                errors[c] += weights[n] * error
                error -= offset[c]
                xx, xy, yy = xx + dx * dx, xy + dx * dy, yy + dy * dy
                xe, ye, ee = xe + dx * error, ye + dy * error, ee + error * error
            total += weights[n]
            weight = weights[n] / np.sqrt(ee + TOLERATED**2)
            for a in range(3):
                slope[a] += weight * xe * basis[a]
                slope[3 + a] += weight * ye * basis[a]
                for b in range(3):
                    both = weight * basis[a] * basis[b]
                    curvature[a, b] += both * xx
                    curvature[3 + a, 3 + b] += both * yy
                    curvature[a, 3 + b] += both * xy
                    curvature[3 + a, b] += both * xy
        offset = errors / total
        for a in range(6):
            pull = STIFFNESS * total * (spread if a % 3 < 2 else 0.5)
            curvature[a, a] += pull
            slope[a] -= pull * (fit[a // 3, a % 3] - start[a // 3, a % 3])
        for a, b, sign in ((0, 4, -side), (1, 3, side)):  # both are 0 for a turn and a scale
            pull = SHEAR_STIFFNESS * total * spread
            shear = fit[a // 3, a % 3] + sign * fit[b // 3, b % 3]
            slope[a] -= pull * shear
            slope[b] -= pull * shear * sign
            curvature[a, a] += pull
            curvature[b, b] += pull
            curvature[a, b] += pull * sign
            curvature[b, a] += pull * sign
        for a in range(6):  # Gauss–Jordan; numba's own solver would bring in SciPy
            for b in range(6):
                if b != a:
                    ratio = curvature[b, a] / curvature[a, a]
                    slope[b] -= ratio * slope[a]
                    for c in range(6):
                        curvature[b, c] -= ratio * curvature[a, c]
        moved = 0.0
        for a in range(6):
            step = OVERSHOOT * slope[a] / curvature[a, a]
            fit[a // 3, a % 3] += step
            moved += step**2 * (spread if a % 3 < 2 else 1)
        if moved < SETTLED**2:
            break
    return fit


def bend(piece: Piece, offer: Offer, placement: Placement) -> Points:
    """H×W×2 small, smooth moves, made before `placement`, that bring its lines to the ring's.

    No two repeats were drawn alike.
    """
    ours = piece.features[..., 0].copy()
    weights: Pixels = np.exp(-piece.distance / 2) * piece.known
    places, moves = grid(ours.shape), np.zeros((*ours.shape, 2), np.float32)
    for _ in range(3):
        theirs = sampled(offer.features, cv2.transform(places + moves, placement[:2]))[..., 0]
        error = (ours - theirs)[..., None]
        error = (error - blur_within(error, piece.known, 3))[..., 0]
        dx, dy = (cv2.Sobel(ours + theirs, -1, *axis, ksize=1) / 4 for axis in ((1, 0), (0, 1)))
        weight = weights / np.sqrt(error**2 + TOLERATED**2)
        error += dx * moves[..., 0] + dy * moves[..., 1]
        sums = np.dstack([dx * dx, dx * dy, dy * dy, dx * error, dy * error]) * weight[..., None]
        xx, xy, yy, xe, ye = (blur(sums, BEND_SPAN) + blur(sums, 2.5 * BEND_SPAN) / 10).transpose(
            2, 0, 1
        )
        pull = BEND_STIFFNESS * (xx + yy).mean() + 1e-3
        xx, yy = xx + pull, yy + pull
        solved = np.dstack([yy * xe - xy * ye, xx * ye - xy * xe]) / (xx * yy - xy * xy)[..., None]
        moves = blur(solved.clip(-3, 3), 1.5)
    return moves
