"""Looking into one loss: what its fill rests on, and what else it could be filled from."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from engine.errors import InputError
from engine.imaging.borrowings import Borrowing, borrowings_in
from engine.imaging.marks import ACCEPTED, Marks
from engine.imaging.origins import Basis, areas_by_basis
from engine.imaging.outlines import Bitmap, Point, bounds_of
from engine.imaging.rects import Mask, Rect
from engine.imaging.regions import region_at
from engine.imaging.steering import Quiet, Source
from engine.murals.filling.steers import loss_finder
from engine.murals.finishing.finish_names import FINISHES, Finish, finish_layer
from engine.projects import rules
from engine.projects.open_project import OpenProject

Choice = Source | Quiet | None  # None is the automatic fill


class Inspection(NamedTuple):
    """One loss of the restoration that is shown."""

    point: Point  # a pixel of it
    accepted: bool
    areas: Counter[Basis | None]
    borrowings: list[Borrowing]
    choices: list[Choice]  # only the present one, if it is accepted
    chosen: int


def inspect_loss(opened: OpenProject, near: Point, reach: float) -> Inspection:
    """The filled loss under `near`, or else the nearest within `reach` px."""
    version, fill, _ = opened.shown
    marks, point = version.marks, rules.nearest_pixel(fill.mask, opened.bounds, near, reach)
    if not point or not (loss := loss_finder(marks, fill.wall)(point)):
        raise InputError("There is no filled loss there.")
    accepted = bool(marks.read(bounds_of([point]), [ACCEPTED]).any())
    chosen = next((each for each in reversed(marks.sources) if loss.holds(each.loss)), None)
    choices: list[Choice] = [chosen]
    if not accepted:
        # From the same point, a candidate that was chosen before is equal to itself now.
        anchor = chosen.loss if chosen else point
        offered: list[Choice] = [None, *opened.candidates(version, anchor), Quiet(anchor)]
        choices = list(dict.fromkeys([*offered, chosen]))
    part = fill.only(loss.frame, loss.read)
    areas, borrowings = areas_by_basis(part.origins), borrowings_in(part)
    return Inspection(point, accepted, areas, borrowings, choices, choices.index(chosen))


def own_finishes(marks: Marks, bounds: Rect) -> Iterator[tuple[Finish, Point]]:
    """Each loss that has a finish of its own, by a point well inside it."""
    for finish in FINISHES:
        read = partial(_finished, marks, finish)
        found: list[Bitmap] = []
        for tile in marks.tiles(bounds, [finish_layer(finish)]):
            left = read(tile)
            for loss in found:
                left &= ~loss.read(tile)
            while left.any():
                point = _deepest(left, tile)
                found.append(region_at(read, bounds, bounds_of([point])))
                left &= ~found[-1].read(tile)
                yield finish, point


def _finished(marks: Marks, finish: Finish, rect: Rect) -> Mask:
    return marks.read(rect, [finish_layer(finish)]) & marks.to_fill(rect)


def _deepest(mask: Mask, tile: Rect) -> Point:
    depth = cv2.distanceTransform(np.pad(mask, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    row, column = divmod(int(depth.argmax()), tile.width)
    return tile.left + column + 0.5, tile.top + row + 0.5
