"""The crack tool: a rough stroke snaps to the crack that runs beside it."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from engine.errors import InputError
from engine.imaging.colour import LUMA
from engine.imaging.outlines import Bitmap, Point, bounds_of
from engine.imaging.raster import blur, dilate
from engine.imaging.rects import Mask, Pixels, Rect
from engine.imaging.wall import Wall

LONGEST = 20_000
FAINTEST = 14  # of 255; less contrast along the best route is only grain
STRETCH = 400  # px of the stroke that are snapped at a time
SWERVE, BENDING = 3, 0.05  # px sideways for each px along, and what each costs


def crack_along(wall: Wall, points: Sequence[Point], reach: float) -> Bitmap:
    """The dark or pale crack within `reach` px of `points`, at its own width and with its rim."""
    reach = int(np.clip(reach, 4, 128))
    pieces = [_snapped(wall, path, reach) for path in _stretches(points, wall.bounds)]
    tiles = {tile for frame, _ in pieces for tile in frame.tiles()}

    def read(rect: Rect) -> Mask:
        union = np.zeros(rect.shape, np.bool_)
        for frame, mask in pieces:
            if frame.meets(rect):
                union[(frame & rect).within(rect)] |= mask[(frame & rect).within(frame)]
        return union

    return Bitmap.collect(wall.bounds, read, tiles)


def _stretches(points: Sequence[Point], bounds: Rect) -> Iterator[Pixels]:
    """The stroke at every pixel of its length, in pieces that overlap."""
    corners = np.clip(points, 0.5, np.subtract(bounds[2:], 0.5)) - 0.5
    run = np.append(0, np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum())
    if run[-1] > LONGEST:
        raise InputError("A crack is traced at most {0} px at a time.", f"{LONGEST:,}")
    path = np.stack([np.interp(np.arange(run[-1]), run, axis) for axis in corners.T], axis=1)
    for start in range(0, len(path) - 2, STRETCH):
        yield path[max(start - 20, 0) : start + STRETCH + 20]


def _snapped(wall: Wall, path: Pixels, reach: int) -> tuple[Rect, Mask]:
    frame = bounds_of(path.tolist(), 2 * reach + 4) & wall.bounds
    grey = blur(wall.colour.to_srgb(wall.read(frame)) @ LUMA, 0.6)[..., 0]
    heading = blur(np.gradient(path, axis=0)[:, None], reach)[:, 0]
    across = heading[:, ::-1] * (-1, 1) / np.linalg.norm(heading, axis=1, keepdims=True).clip(1e-6)
    offsets = np.arange(-reach, reach + 1)
    strip = (path[:, None] + across[:, None] * offsets[:, None] - frame[:2]).astype(np.float32)
    widest, candidates = np.ones((2 * reach + 1,) * 2, np.uint8), []
    for polarity in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT):
        ridge = cv2.morphologyEx(grey, polarity, widest)
        along = np.sqrt(cv2.remap(ridge, strip, None, cv2.INTER_LINEAR))
        score = along * (1 - 0.25 * (offsets / reach) ** 2)
        steps = np.arange(len(path)), _best_route(score / (score.max() + 1e-6))
        candidates.append((score[steps].mean(), ridge, strip[steps]))
    score, ridge, line = max(candidates, key=lambda candidate: candidate[0])
    if score**2 < FAINTEST:
        return frame, np.zeros(frame.shape, np.bool_)
    centre = np.zeros(frame.shape, np.uint8)
    cv2.polylines(centre, [line.round().astype(np.int32)], False, 1)
    spine = centre.view(np.bool_)
    # The crack is as wide as its contrast stays above half of what it is on the spine.
    peak = cv2.dilate(ridge * spine, widest)
    _, labels = cv2.connectedComponents(
        (spine | (dilate(spine, reach) & (ridge > peak / 2 + 2))).view(np.uint8)
    )
    return frame, dilate(np.isin(labels, labels[spine]) & (labels > 0), 1)


def _best_route(score: Pixels) -> Pixels:
    """One column for each row, with the highest total score (Viterbi)."""
    columns = np.arange(score.shape[1])
    moves = np.abs(columns[:, None] - columns)
    costs = np.where(moves <= SWERVE, BENDING * moves, np.inf)
    total, origins = score[0], []
    for row in score[1:]:
        options = total - costs
        origins.append(options.argmax(axis=1))
        total = row + options.max(axis=1)
    route = [int(total.argmax())]
    for origin in reversed(origins):
        route.append(origin[route[-1]])
    return np.array(route[::-1])
