"""Where a fill's paint came from, as lines to draw on the wall. All is read from its origins."""

from collections import defaultdict
from typing import NamedTuple

import cv2
import numpy as np

from engine.imaging.fill import Fill
from engine.imaging.outlines import Lasso, Point
from engine.imaging.rects import Pixels
from engine.imaging.steering import Clone


class Borrowing(NamedTuple):
    """Paint that was copied from one place to another, by analogy or by hand."""

    outline: list[Point]  # round the source
    start: Point  # the middle of the source
    end: Point  # the middle of the pixels that it gave
    area: int  # of those pixels
    by_hand: bool


def borrowings_in(fill: Fill) -> list[Borrowing]:
    """One for each repeat and each clone stroke that shows in `fill`, the largest first."""
    sums: dict[Lasso | Clone, Pixels] = defaultdict(lambda: np.zeros(3))  # of x, y and 1
    for frame, tile in fill.tiles.items():
        if not any(origin.copied_from or origin.clone for origin in tile.areas):
            continue
        origins, (rows, columns) = tile.origins, np.nonzero(tile.mask)
        weights = columns + frame.left + 0.5, rows + frame.top + 0.5, None
        totals = np.column_stack([np.bincount(origins.labels, each) for each in weights])
        for origin, total in zip(origins.table, totals, strict=True):
            for source in (origin.copied_from, origin.clone):
                if source:
                    sums[source] += total
    found = [_borrowing(source, *total.tolist()) for source, total in sums.items()]
    return sorted(found, key=lambda each: -each.area)


def _borrowing(source: Lasso | Clone, x: float, y: float, area: float) -> Borrowing:
    end = x / area, y / area
    if isinstance(source, Lasso):
        outline, start = np.array(source.points), np.mean(source.points, axis=0)
    else:
        angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
        brush = source.radius * np.column_stack([np.cos(angles), np.sin(angles)])
        swept = np.add(source.points, source.offset)[:, None] + brush
        outline = cv2.convexHull(swept.reshape(-1, 2).astype(np.float32))[:, 0]
        start = np.add(end, source.offset)
    corners = [(round(x, 1), round(y, 1)) for x, y in outline.tolist()]
    return Borrowing(corners, tuple(start.tolist()), end, int(area), isinstance(source, Clone))
