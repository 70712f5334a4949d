"""Commands that mark damage or locks."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from engine.errors import InputError
from engine.imaging.marks import PROPOSED, REVERTED
from engine.imaging.masks import read_mask
from engine.murals.marking.cracks import crack_along
from engine.murals.marking.dabs import Dabs
from engine.murals.marking.picking import loss_at
from engine.progress import Progress
from engine.projects import rules
from engine.projects.command import Command
from engine.projects.edits import (
    MAX_PROPOSAL_GROWTH,
    Area,
    Brush,
    Edit,
    Grow,
    GrowthRadius,
    Layer,
    Loop,
    Points,
    Radius,
    Search,
    Spot,
    packed_tiles,
)
from engine.projects.history import History
from engine.projects.open_project import OpenProject


class MarkStroke(Command):
    """Brush over damage in the class `layer`, or over a zone to lock."""

    kind: Literal["brush"] = "brush"
    points: Points
    radius: Radius
    layer: Layer

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        stroke = Brush(points=self.points, radius=self.radius)
        return rules.marking(opened.version, self.layer, stroke)


class MarkLoop(Command):
    """Mark all that a lasso encloses."""

    kind: Literal["lasso"] = "lasso"
    points: Points
    layer: Layer

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        return rules.marking(opened.version, self.layer, Loop(points=self.points))


class TraceCrack(Command):
    """Mark the crack that runs within `reach` px of a rough line."""

    kind: Literal["crack"] = "crack"
    points: Points
    reach: Radius
    layer: Layer
    effort = "brief"

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        crack = crack_along(opened.project.wall, self.points, self.reach)
        if not crack.tiles:
            raise InputError("No crack was found along that line.")
        return rules.marking(opened.version, self.layer, Area(tiles=packed_tiles(crack)))


class PickLoss(Command):
    """Mark the one loss that lies under a click."""

    kind: Literal["pick"] = "pick"
    point: Spot
    layer: Layer
    effort = "brief"

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        loss = loss_at(opened.finder.photograph, self.point, Dabs(opened.version.marks))
        return rules.marking(opened.version, self.layer, Area(tiles=packed_tiles(loss)))


class ImportMask(Command):
    """Mark what a mask file marks. It names a path, so it is not in the table of commands."""

    path: Path
    layer: Layer
    invert: bool = False
    insist: bool = False  # that it does cover most of the picture
    effort = "long"

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        mask = read_mask(self.path, opened.bounds, self.invert, self.insist, opened.project.limits)
        return rules.marking(opened.version, self.layer, Area(tiles=packed_tiles(mask)))


class GrowMarks(Command):
    """Widen the proposal, or else the marks.

    A reverted loss stays reverted all over, and takes nothing from others.
    """

    kind: Literal["grow"] = "grow"
    radius: GrowthRadius = 2
    layer: Layer

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        if isinstance(search := opened.version.proposal, Search):
            if (wider := search.growth + self.radius) > MAX_PROPOSAL_GROWTH:
                raise InputError("Marks can grow by at most {0} px in all.", MAX_PROPOSAL_GROWTH)
            return [search.model_copy(update={"growth": wider})]
        old = opened.version.marks
        layers = (PROPOSED,) if search else rules.layers_reached(opened.version, self.layer)
        if not old.restored.intersection(layers) or REVERTED not in old.layers:
            return [Grow(radius=self.radius, layers=layers)]
        growth = Grow(radius=self.radius, layers=(*layers, REVERTED))
        new = History(opened.version).after(growth).version.marks
        overrun = rules.bitmap_of(
            lambda rect: new.reverted(rect) & old.damage(rect) & ~old.reverted(rect),
            new.tiles(opened.bounds, [REVERTED]),
        )
        return [growth, *rules.drawn(overrun, erases=[REVERTED])]
