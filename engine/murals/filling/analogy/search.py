"""Searching the wall for places whose paint would continue a loss's surroundings."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from engine.imaging.raster import blur, coverage, depth_in, dilate, rounded, shrink
from engine.imaging.rects import Mask, Pixels, Rect
from engine.murals.filling.analogy.pieces import Offer, Piece
from engine.murals.filling.analogy.placements import (
    Placement,
    Points,
    enlarged,
    points_in,
    shift,
    turn,
)
from engine.murals.filling.analogy.scanning import WORST, Costs, Indices, scan

POSES = [(angle, mirrored) for mirrored in (False, True) for angle in range(0, 360, 15)]
TURNS = np.array([turn(*pose) for pose in POSES])
HANDICAPS = np.array([WORST * (0.08 * (a > 0) + 0.01 * m) for a, m in POSES], np.uint16)
RING_SAMPLES, HOLE_SAMPLES = 128, 64
UNFIT = 4  # the plane after the features
SECTORS = 8
# The whole ring; arcs of it; and opposite sectors, in which a border must agree at both ends.
WINDOWS = np.array(
    [
        np.ones(SECTORS),
        *(np.roll([1, 1, 1, 0, 0, 0, 0, 0], k) for k in range(SECTORS)),
        *(np.roll([1, 0, 0, 0, 1, 0, 0, 0], k) for k in range(SECTORS // 2)),
    ],
    np.bool_,
)
FOR_THE_RING, FOR_A_PART = 14, 3  # places kept
PATCH_STEP, PATCH_RADIUS, PATCH_SAMPLES, NEAR = 9, 7, 60, 48
ALIKE, STRAYING = 0.35, 0.1  # correlations: the least for a source to be moved, and the cost of it
MOST_PATCHES = 32
REUSE = 0.15  # added to the cost of paint each time that it is taken, lest it make a pattern


class Lead(NamedTuple):
    """A rough placement, and the sectors of the ring that it matched."""

    placement: Placement
    sectors: Mask


def sectors_of(points: Points) -> Indices:
    """The sector that each of `points` lies in, seen from the origin."""
    angles = np.arctan2(points[:, 1], points[:, 0])
    return np.rint(angles / (2 * np.pi) * SECTORS).astype(np.int64) % SECTORS


def repeats(piece: Piece, offer: Offer, thorough: bool) -> Iterator[Lead]:
    """The places whose surroundings are most like the piece's, at any angle and either way round.

    The search is at half the size again. Unless it is `thorough`, it takes a third of the samples,
    and only the whole ring.
    """
    ours, theirs = (blur(shrink(each.features, 2), 0.6) for each in (piece, offer))
    hole, known, unfit = (
        coverage(m, 2)
        for m in (
            piece.hole & ~dilate(piece.lines, 1),
            piece.known | dilate(piece.lines, 1),
            offer.unfit,
        )
    )
    distance, rng = depth_in(hole < 64), np.random.default_rng(0)
    ring = points_in((known > 160) & (hole < 64) & (distance <= 5))
    if len(ring) < SECTORS:
        return
    share, windows = (1, WINDOWS) if thorough else (3, WINDOWS[:1])
    nearness = np.exp(-distance[ring[:, 1], ring[:, 0]] / 2.5)
    ring = ring[np.argsort(rng.random(len(ring)) / nearness)[: RING_SAMPLES // share]]
    inside = rng.permutation(points_in(hole > 0))[: HOLE_SAMPLES // share]
    by_plane = ring, ring[::2], ring[1::2], ring[::2], inside
    planes = np.repeat(range(len(by_plane)), [len(each) for each in by_plane])
    points, centre = np.concatenate(by_plane), np.rint((piece.centre - 0.5) / 2).astype(np.int64)
    values = np.dstack([rounded(ours, np.uint8), 0 * hole])[points[:, 1], points[:, 0], planes]
    sectors = sectors_of(points - centre)
    order = np.argsort(sectors, kind="stable")
    turned = np.rint((points - centre)[order] @ TURNS[:, :2, :2].mT).astype(np.int64)
    ends = np.bincount(sectors, minlength=SECTORS).cumsum()
    costs, poses = _scan(theirs, unfit, turned, planes[order], values[order], ends, windows)
    ringed = np.bincount(sectors[planes == 0], minlength=SECTORS)
    for window, cost, pose in zip(windows, costs, poses, strict=True):
        if ringed[window].sum() < len(ring) / 8:
            continue
        for x, y in _least(cost, FOR_THE_RING // share if window.all() else FOR_A_PART):
            yield Lead(enlarged(shift((x, y)) @ TURNS[pose[y, x]] @ shift(-centre), 2), window)


def near(piece: Piece, offer: Offer, aim: Placement, slack: int) -> Placement | None:
    """`aim`, moved by up to `slack` px to where it meets the ring; None if it does nowhere."""
    frame, weights = Rect(0, 0, *piece.hole.shape[::-1]).grown(slack), piece.ring > 0
    theirs = cv2.warpAffine(
        offer.features,
        (aim @ shift(-slack))[:2],
        frame.shape[::-1],
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    ).astype(np.float32)
    likeness = cv2.matchTemplate(
        theirs, piece.features, cv2.TM_CCOEFF_NORMED, mask=weights.view(np.uint8)
    )
    # Along a plain band every shift fits alike, so the user's own aim breaks the tie.
    strays = np.hypot(*np.indices(likeness.shape) - slack) / slack
    worth = np.where(np.abs(likeness) <= 1.01, likeness, 0) - STRAYING * strays
    if worth.flat[best := worth.argmax()] < ALIKE:
        return None
    return aim @ shift(np.array(divmod(best, likeness.shape[1]))[::-1] - slack)


def grounds(piece: Piece, offer: Offer, wanted: Pixels) -> Iterator[Placement]:
    """For each patch of the hole, the paint near by that is most like `wanted`, unturned."""
    room = depth_in(np.pad(~offer.unfit, 1))[1:-1, 1:-1]
    # A small offer needs small patches, to give a choice.
    radius = int(min(PATCH_RADIUS, room.max() / 3))
    if radius < 1:
        return
    fit, whole = points_in(room > 1.5 * radius), Rect(0, 0, *room.shape[::-1])
    x, y = fit[np.abs(fit - piece.corner - piece.centre).max(axis=1).argmin()].tolist()
    frame = Rect(x, y, x, y).grown(NEAR + max(piece.hole.shape) // 2) & whole
    features, unfit = offer.features[frame.within(whole)], room[frame.within(whole)] <= 1.5 * radius
    step, rng = max(PATCH_STEP * radius // PATCH_RADIUS, 4), np.random.default_rng(0)
    wanted = _padded(rounded(wanted, np.uint8), radius)
    spots = (
        points_in(dilate(piece.hole, 1)[step // 2 :: step, step // 2 :: step]) * step + step // 2
    )
    spots = rng.permutation(spots)[:MOST_PATCHES] if len(spots) else piece.centre[None].astype(int)
    used, free = np.ones(unfit.shape, np.float32), points_in(~unfit)
    for spot in spots:
        points = rng.integers(-radius, radius + 1, (PATCH_SAMPLES, 2)).repeat(UNFIT, axis=0)
        planes = np.tile(np.arange(UNFIT), PATCH_SAMPLES)
        values = wanted[(*(points + spot + radius).T[::-1], planes)]
        whole_patch = np.array([len(points)]), np.ones((1, 1), np.bool_)
        (cost,), _ = _scan(
            features, 0 * features[..., 0], points[None], planes, values, *whole_patch
        )
        x, y = free[(cost * used)[~unfit].argmin()]
        used[max(y - radius, 0) : y + radius, max(x - radius, 0) : x + radius] += REUSE
        yield shift(np.add((x, y), frame[:2]) - spot)


def _padded(pixels: Pixels, pad: int) -> Pixels:
    return cv2.copyMakeBorder(pixels, pad, pad, pad, pad, cv2.BORDER_REPLICATE)


def _scan(
    features: Pixels,
    unfit: Pixels,
    points: Points,
    planes: Indices,
    values: Pixels,
    ends: Indices,
    windows: Mask,
) -> tuple[Pixels, Pixels]:
    """Each window's map of costs and of poses. `points` are poses × samples × 2."""
    (height, width), pad = unfit.shape, int(np.abs(points).max()) + 1
    layers = [
        *cv2.split(_padded(features, pad)),
        np.pad(unfit, pad, constant_values=255),
    ]
    pitch = width + 2 * pad
    offsets = planes * layers[0].size + (points[..., 1] + pad) * pitch + points[..., 0] + pad
    flat = np.concatenate(layers, axis=None)
    maps = scan(flat, height * pitch, offsets, values, ends, windows, HANDICAPS)
    costs, poses = (each.reshape(-1, height, pitch)[..., :width].copy() for each in maps)
    return costs, poses


def _least(costs: Costs, count: int) -> Iterator[tuple[int, int]]:
    """The lowest few places that are not beside each other. It spoils `costs`."""
    for _ in range(count):
        y, x = divmod(int(costs.argmin()), costs.shape[1])
        if costs[y, x] == WORST:
            return
        costs[max(y - 2, 0) : y + 3, max(x - 2, 0) : x + 3] = WORST
        yield x, y
