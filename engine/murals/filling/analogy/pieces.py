"""What a plan is made from: a piece of a loss with its surroundings, and the paint on offer."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.imaging.raster import depth_in, dilate
from engine.imaging.rects import Mask, Pixels, Rect
from engine.murals.filling.analogy.placements import Points, points_in

MARGIN = 12  # reduced px round a piece, in which a repeat has to prove itself
RING = 7  # the part of that margin on which candidates are fitted
LARGEST_AREA, LONGEST_SIDE = 3600, 100


@dataclass(frozen=True, eq=False)
class Piece:
    """A loss, or as much of one as is planned at once. All is in pixels of the reduced wall."""

    corner: Points  # where it lies in the offer
    features: Pixels  # float32; in the hole, those of the model's fill
    hole: Mask
    known: Mask  # paint, and pieces that are already planned
    original: Mask  # paint alone
    lines: Mask  # the user's guides, which candidates are to match as they do the ring

    @cached_property
    def depth(self) -> Pixels:
        """Each pixel's distance from what is known."""
        return depth_in(~self.known).clip(0, max(self.hole.shape))

    @cached_property
    def distance(self) -> Pixels:
        """Each pixel's distance from the hole."""
        return depth_in(~self.hole)

    @cached_property
    def ring(self) -> Pixels:
        """The weight of each known pixel in the fit of a candidate."""
        return np.exp(-self.distance / 3) * ((self.known | self.lines) & (self.distance <= RING))

    @cached_property
    def enclosure(self) -> float:
        """The share of the hole's outline that is against paint."""
        hole = np.pad(self.hole, 2)
        outline = dilate(hole, 2) & ~hole
        return float(np.pad(self.original, 2)[outline].mean())

    @cached_property
    def centre(self) -> Points:
        """The middle of the hole."""
        return points_in(self.hole).mean(axis=0)

    @cached_property
    def radius(self) -> float:
        """The depth of the hole's middle."""
        return float(np.clip(self.depth[self.hole].max(), 4, 24))


@dataclass(frozen=True, eq=False)
class Offer:
    """The part of the reduced wall that a loss may borrow from."""

    features: Pixels
    lost: Mask
    unfit: Mask  # not to be copied: lost, or forbidden by the user

    @cached_property
    def soundness(self) -> Pixels:
        """H×W×2, each 0 or 1: whether there is paint, and whether it may be copied."""
        return (~np.dstack([self.lost, self.unfit])).astype(np.float32)


def split(hole: Mask) -> Iterator[Mask]:
    """`hole` in halves, and those in halves, until each is small enough to plan."""
    box = Rect.of_marked(hole, Rect(0, 0, 0, 0))
    if box.empty:
        return
    if np.count_nonzero(hole) <= LARGEST_AREA and max(box.shape) <= LONGEST_SIDE:
        yield hole
        return
    rows, columns = np.arange(len(hole))[:, None], np.arange(hole.shape[1])
    # The cut winds, since the eye would find a straight one.
    along, across = (rows, columns) if box.width > box.height else (columns, rows)
    middle = box.left + box.width / 2 if box.width > box.height else box.top + box.height / 2
    first = across < middle + 4 * np.sin(along / 5) + 2 * np.sin(along / 2.2)
    yield from split(hole & first)
    yield from split(hole & ~first)
