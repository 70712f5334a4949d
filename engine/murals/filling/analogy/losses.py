"""Finding the wide losses among the marks, apart from any cracks that join them."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count

import cv2
import numpy as np

from engine.caching import Cache
from engine.imaging.fill import Fill, FilledTile
from engine.imaging.outlines import Point, bounds_of
from engine.imaging.raster import coverage, depth_in, dilate
from engine.imaging.rects import TILE, Mask, Rect, paste
from engine.imaging.regions import region_at
from engine.murals.staleness import inputs_within

CELL = 4  # px; wide losses are found on a grid of these
LOST = 0.85  # of a cell; islands of paint smaller than the rest do not divide a loss
WIDE, MODERATE = 34, 10  # px of depth; a loss between the two is rebuilt only from a close repeat
ORDINARY = 1600  # px; on a longer wall, a loss must be deeper in proportion to count as moderate
NARROWEST_NECK = 2  # cells of depth; what is narrower is a crack
WORKING_DEPTH = 12  # a loss is planned on a wall reduced until it is about this deep
BLIND_FACTOR = 4  # beyond it a hand or a face can pass for grain, so the plan is twice as fine
SMALLEST_WALL = 100  # px; reduced any further, a wall has too little to choose from
LONGEST = 256  # reduced px; a longer loss is cut up
LAST = (99,)  # the turn of a narrow loss, after all the wide ones
REACH = 1024  # px from the point that picks a narrow loss


@dataclass(frozen=True, eq=False)
class Loss:
    """The marked pixels within `cells`, which are squares of `cell` px that cover `frame`."""

    frame: Rect
    cell: int
    cells: Mask
    factor: int  # by which the wall is reduced to plan it
    is_moderate: bool
    turn: tuple[int, ...]  # losses that touch are rebuilt in turns, the widest first

    @property
    def nbytes(self) -> int:
        """The memory that it holds, for caches."""
        return self.cells.nbytes

    @property
    def roundness(self) -> float:
        """The share of a square round it that it fills."""
        return np.count_nonzero(self.cells) / max(self.cells.shape) ** 2

    def read(self, rect: Rect) -> Mask:
        """Its cells within `rect`, at full size."""
        mask, part = np.zeros(rect.shape, np.bool_), (rect & self.frame).snapped(self.cell)
        if rect.meets(self.frame):
            cells = self.cells[part.reduced(self.cell).within(self.frame.reduced(self.cell))]
            paste(cells.repeat(self.cell, 0).repeat(self.cell, 1), part, mask, rect)
        return mask

    def reduced(self, rect: Rect, factor: int) -> Mask:
        """The same within `rect` of the wall that is `factor` times smaller."""
        if factor <= self.cell:
            return self.read(rect.enlarged(factor))[::factor, ::factor]
        frame = rect.enlarged(factor // self.cell)
        cells = np.zeros(frame.shape, np.bool_)
        paste(self.cells, self.frame.reduced(self.cell), cells, frame)
        return coverage(cells, factor // self.cell) > 0

    def holds(self, point: Point) -> bool:
        """Whether `point` lies in it."""
        return bool(self.read(bounds_of([point])).any())


class LossFinder:
    """Looks again only where the filled tiles have changed."""

    def __init__(self) -> None:
        self._deep: Cache[FilledTile, bool] = Cache(megabytes=8)
        self._losses: Cache[Hashable, list[Loss]] = Cache(megabytes=32)
        self._narrow: Cache[Hashable, Loss | None] = Cache(megabytes=32)

    def wide_losses(self, fill: Fill) -> list[Loss]:
        """All the wide and moderate losses among the pixels of `fill`."""
        deep = np.zeros(fill.wall.bounds.reduced(TILE).shape, np.bool_)
        least = MODERATE * max(max(fill.wall.bounds.shape) / ORDINARY, 1)
        for frame, tile in fill.tiles.items():
            is_deep = self._deep.get(tile, partial(_is_deep, tile, least))
            deep[frame.top // TILE, frame.left // TILE] = is_deep
        losses: list[Loss] = []
        for box, own in _parts(dilate(deep, 1)):
            frame = box.enlarged(TILE) & fill.wall.bounds
            tiles = {
                place: tile
                for place, tile in fill.near(frame).items()
                if own[place.reduced(TILE).within(box)].all()
            }
            part = Fill(fill.wall, tiles)
            found = _wide_losses(part, frame, least)  # not run until it is listed
            losses += self._losses.get(inputs_within([frame], part), partial(list, found))
        return losses

    def loss_at(self, fill: Fill, point: Point) -> Loss | None:
        """The loss, wide or narrow, that a steer at `point` acts on."""
        wide = self.wide_losses(fill)
        if found := next((each for each in wide if each.holds(point)), None):
            return found
        reach = bounds_of([point], REACH) & fill.wall.bounds
        near = [each for each in wide if each.frame.meets(reach)]
        key = point, *near, inputs_within([reach], fill)
        return self._narrow.get(key, partial(_narrow_loss, fill, point, reach, near))


def _narrow_loss(fill: Fill, point: Point, reach: Rect, wide: list[Loss]) -> Loss | None:
    """What is connected to `point` and in no wide loss, for a user who asks to have it rebuilt."""

    def narrow(rect: Rect) -> Mask:
        return np.logical_and.reduce([fill.mask(rect), *(~loss.read(rect) for loss in wide)])

    mask = region_at(narrow, reach, bounds_of([point], 0.75)).read(reach)
    if not mask.any():
        return None
    frame = Rect.of_marked(mask, reach)
    factor = _power_of_two(max(frame.shape) / 64)
    return Loss(frame, 1, mask[frame.within(reach)].copy(), factor, False, LAST)


def _is_deep(tile: FilledTile, least: float) -> bool:
    """A loss that is `least` px deep covers some whole square of a grid about as fine."""
    return bool(coverage(tile.mask, _power_of_two(least / 1.5)).max() > 255 * LOST)


def _parts(mask: Mask) -> Iterator[tuple[Rect, Mask]]:
    """The bounds of each connected part, and the part within them."""
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    for label, (x, y, width, height, _) in enumerate(boxes.tolist()[1:], 1):
        yield Rect(x, y, x + width, y + height), labels[y : y + height, x : x + width] == label


def _wide_losses(fill: Fill, frame: Rect, least: float) -> Iterator[Loss]:
    """Each round takes the widest part of every loss, and leaves its arms to the next."""
    bounds, frame = fill.wall.bounds, frame.reduced(CELL)
    cover, whole = np.zeros(frame.shape, np.uint8), frame.moved(-frame.left, -frame.top)
    for place, tile in fill.tiles.items():
        paste(coverage(tile.mask, CELL), place.reduced(CELL), cover, frame)
    for round_ in count():
        depth = depth_in(cover > 255 * LOST).clip(0, max(frame.shape))
        if depth.max() * CELL < least:
            return
        for box, part in _parts(depth >= NARROWEST_NECK):
            if (deepest := float(depth[box.within(whole)][part].max())) * CELL < least:
                continue
            neck = max(NARROWEST_NECK, deepest / 4)
            fringe = 1.5 * neck + 3  # gives back what the neck took, with a ragged edge
            around = box.grown(int(fringe) + 1) & whole
            core = np.zeros(around.shape, np.bool_)
            core[box.within(around)] = part & (depth[box.within(whole)] >= neck)
            cells = (depth_in(~core) <= fringe) & (cover[around.within(whole)] > 0)
            # Here the picture's edge counts as a rim, or half of a loss would pass for a whole.
            width = depth_in(np.pad(cells & (cover[around.within(whole)] > 255 * LOST), 1)).max()
            is_moderate = bool(width * CELL < max(WIDE, least))
            cover[around.within(whole)][cells] = 0
            factor = min(
                _working_factor(deepest * CELL),
                _power_of_two(min(bounds.shape) / SMALLEST_WALL / 2**0.5),
            )
            for place, own, parity in _cut_up(cells, LONGEST * max(factor, 2) // CELL):
                yield Loss(
                    place.moved(frame.left + around.left, frame.top + around.top).enlarged(CELL),
                    CELL,
                    own,
                    max(factor, 2),
                    is_moderate,
                    (round_, *parity),
                )


def _cut_up(cells: Mask, side: int) -> Iterator[tuple[Rect, Mask, tuple[int, int]]]:
    """The parts on a grid, each with its bounds, and numbers that its neighbours do not have."""
    whole = Rect(0, 0, *cells.shape[::-1])
    for square in (each & whole for each in whole.tiles(side)):
        if not (box := Rect.of_marked(cells[square.within(whole)].copy(), square)).empty:
            parity = square.top // side % 2, square.left // side % 2
            yield box, cells[box.within(whole)].copy(), parity


def _working_factor(depth: float) -> int:
    coarse = _power_of_two(depth / WORKING_DEPTH)
    return coarse // 2 if coarse > BLIND_FACTOR else coarse


def _power_of_two(value: float) -> int:
    return int(2 ** max(round(np.log2(value)), 0))
