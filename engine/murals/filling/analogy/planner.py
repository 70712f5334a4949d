"""Planning one loss as the marks direct: where to look, what is forbidden, and what was chosen."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from engine.imaging.fill import Fill
from engine.imaging.outlines import Outline, Point, Stroke, bounds_of
from engine.imaging.raster import dilate
from engine.imaging.rects import Rect, paste
from engine.imaging.steering import Guide, Quiet, Sampling, Source, forbidden
from engine.murals.filling.analogy.composition import (
    SLACK,
    Composition,
    from_close_repeats,
    from_source,
    from_the_wall,
)
from engine.murals.filling.analogy.losses import Loss
from engine.murals.filling.analogy.pieces import MARGIN, Offer, Piece
from engine.murals.filling.analogy.placements import (
    Placement,
    enlarged,
    placed,
    placed_corners,
    shift,
    turn,
)
from engine.murals.filling.analogy.plans import Plan, plan
from engine.murals.filling.analogy.reduction import ReducedWall, without_pale_rim
from engine.murals.staleness import inputs_within
from engine.networks.loading import LoadedNetwork

SEARCHED, SEARCHED_QUICKLY = 640, 384  # reduced px: the side of a square of the area searched
MIRRORS = {"none": np.eye(3), "left-right": turn(0, True), "top-bottom": turn(180, True)}


@dataclass(frozen=True, eq=False)
class Planner:
    """One loss of `fill`, with all that steers it."""

    fill: Fill
    loss: Loss
    earlier: Sequence[Loss]  # already rebuilt in `fill`
    guides: Sequence[Guide]
    samplings: Sequence[Sampling[Outline]]
    choice: Source | Quiet | None
    judge: LoadedNetwork | None

    @property
    def is_steered(self) -> bool:
        """Whether the user has said anything about this loss in particular."""
        return self.choice is not None or any(each.loss for each in self.samplings)

    @property
    def is_optional(self) -> bool:
        """Whether the model's fill is to stay unless there is a close repeat."""
        return self.loss.is_moderate and not self.is_steered

    @cached_property
    def bounds(self) -> Rect:
        """Of the reduced wall."""
        return self.fill.wall.bounds.reduced(self.loss.factor)

    @cached_property
    def frame(self) -> Rect:
        """The loss and its surroundings, on the reduced wall."""
        return self.loss.frame.reduced(self.loss.factor).grown(MARGIN) & self.bounds

    @cached_property
    def searched(self) -> Rect:
        """The part of the reduced wall that it may borrow from: all, unless that is very large."""
        if isinstance(self.choice, Source):
            corners = placed_corners(self._aim(self.choice), self.frame.grown(SLACK + MARGIN))
            return bounds_of(corners) & self.bounds
        middle = np.reshape(self.frame, (2, 2)).mean(axis=0)
        if areas := [r for s in self.samplings if s.allowed for r in s.area.footprint()]:
            nearest = [middle.clip(*np.reshape(r, (2, 2)) / self.loss.factor) for r in areas]
            middle = min(nearest, key=lambda point: float(np.abs(point - middle).max()))
        sides = np.array(self.bounds[2:])
        side = SEARCHED_QUICKLY if self.is_optional else SEARCHED
        size = np.minimum(sides, max(side, side**2 // sides.min()))
        corner = (middle - size / 2).clip(0, sides - size).astype(int)
        return Rect(*corner.tolist(), *(corner + size).tolist())

    @cached_property
    def tiles(self) -> list[Rect]:
        """The grid squares of the wall that the plan depends on."""
        rects = (rect.enlarged(self.loss.factor) for rect in (self.frame, self.searched))
        return sorted({tile for rect in rects for tile in rect.tiles()})

    @property
    def key(self) -> Hashable:
        """Equal only if the plan would be."""
        paint = inputs_within(self.tiles, self.fill)
        return self.loss, self.choice, *self.guides, *self.samplings, paint

    def plan(self, reduced: ReducedWall) -> Plan | None:
        """None if there is no paint to borrow."""
        if self.searched.empty:
            return None
        factor, frame = self.loss.factor, self.frame
        ours, theirs = (reduced.read(self.fill, factor, rect) for rect in (frame, self.searched))
        lines = np.zeros(frame.shape, np.bool_)
        for guide in self.guides:
            points = tuple((x / factor, y / factor) for x, y in guide.points)
            lines |= Stroke(points, max(guide.radius / factor, 0.7)).read(frame)
        hole, known = self.loss.reduced(frame, factor) & (ours.missing > 64), ~ours.lost
        for loss in self.earlier:
            if loss.frame.reduced(factor).meets(frame):
                known |= loss.reduced(frame, factor)
        # Both have a margin: a rim may be pale, and paint is blended a little beyond each seam.
        barred = dilate(forbidden(self.samplings, self.searched, factor), 2)
        lost = np.zeros_like(barred)
        paste(hole, frame, lost, self.searched)
        lost |= dilate(theirs.lost, 1)
        offer = Offer(theirs.features, lost, lost | barred)
        return plan(
            without_pale_rim(ours, hole),
            hole & ~lines,
            known & ~hole,
            lines & hole,
            theirs,
            partial(self._compose, offer),
        )

    def source_for(self, placement: Placement, point: Point) -> Source:
        """The steer that asks for `placement`, on the loss that holds `point`."""
        full = enlarged(placement, self.loss.factor)
        x, y = (placed(full, np.subtract(point, 0.5)) + 0.5).round(1).tolist()
        area = float(np.linalg.det(full[:2, :2]))
        (a, b), (c, d) = (full @ turn(0, area < 0))[:2, :2]
        angle, scale = round(float(np.degrees(np.arctan2(c - b, a + d))), 1), abs(area) ** 0.5
        return Source(point, (x, y), "left-right" if area < 0 else "none", angle, round(scale, 3))

    def _aim(self, source: Source) -> Placement:
        turned = turn(source.angle, scale=source.scale) @ MIRRORS[source.mirror]
        full = shift(np.subtract(source.paint, 0.5)) @ turned @ shift(np.subtract(0.5, source.loss))
        return enlarged(full, 1 / self.loss.factor)

    def _compose(self, offer: Offer, piece: Piece) -> Composition | None:
        if self.is_optional:
            return from_close_repeats(piece, offer)
        if not isinstance(self.choice, Source):
            return from_the_wall(piece, offer, self.choice is not None, self.judge)
        origin = np.array(self.searched[:2])
        aim = shift(-origin) @ self._aim(self.choice) @ shift(origin + piece.corner)
        # A hand gives no angle or scale. With them it is a candidate, and must not slip to another.
        by_hand = (self.choice.angle, self.choice.scale) == (0, 1)
        return from_source(piece, offer, aim, by_hand)
