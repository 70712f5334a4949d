"""Commands that take away what is proposed or marked. It stays rejected, and teaches the search."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from typing import Literal

from engine.errors import InputError
from engine.imaging.marks import LOCKED, SOUND
from engine.imaging.outlines import Bitmap, bounds_of, tiles_under
from engine.imaging.regions import region_at
from engine.progress import Progress
from engine.projects import rules
from engine.projects.command import Command
from engine.projects.edits import (
    Area,
    Brush,
    Edit,
    Layer,
    Loop,
    Points,
    Radius,
    Reach,
    Spot,
    packed_tiles,
)
from engine.projects.open_project import OpenProject
from engine.projects.versions import outline_of


class Erase(Command):
    """Rub out a waiting proposal, or else marks. `layer` is the one that is chosen for marking."""

    kind: Literal["eraser"] = "eraser"
    points: Points
    radius: Radius
    layer: Layer

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        return _erasing(opened, Brush(points=self.points, radius=self.radius), self.layer)


class EraseLoop(Command):
    """Rub out all that a lasso encloses, as the eraser would."""

    kind: Literal["subtract"] = "subtract"
    points: Points
    layer: Layer
    effort = "brief"

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        return _erasing(opened, Loop(points=self.points), self.layer)


class DropBlob(Command):
    """Rub out the one connected blob that is nearest to a click, as the eraser would."""

    kind: Literal["drop"] = "drop"
    point: Spot
    reach: Reach = 0
    layer: Layer
    effort = "brief"

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        version, bounds = opened.version, opened.bounds
        marked = partial(version.marks.read, layers=rules.layers_reached(version, self.layer))
        read = opened.waiting(version).read if version.proposal else marked
        if not (point := rules.nearest_pixel(read, bounds, self.point, self.reach)):
            raise InputError("There is nothing to drop there.")
        blob = region_at(read, bounds, bounds_of([point]))
        return _erasing(opened, Area(tiles=packed_tiles(blob)), self.layer)


def _erasing(opened: OpenProject, shape: Brush | Loop | Area, chosen: str) -> Iterator[Edit]:
    """On a proposal, `shape` is a dab of paint but for the damage that is marked under it.

    On marks, only what it takes away is one.
    """
    version, outline = opened.version, outline_of(shape)
    marks, tiles = version.marks, tiles_under(outline, opened.bounds)

    def marked(layers: Collection[str]) -> Bitmap:
        return rules.bitmap_of(
            lambda rect: outline.read(rect) & marks.read(rect, layers),
            tiles.intersection(marks.tiles(opened.bounds, layers)),
        )

    if not version.proposal:
        layers = rules.layers_reached(version, chosen)
        yield shape.model_copy(update={"erases": layers})
        rejected = [] if chosen == LOCKED else rules.drawn(marked(layers))
    elif (damage := marked(version.filled_classes)).tiles:
        rest = rules.bitmap_of(lambda rect: outline.read(rect) & ~damage.read(rect), tiles)
        rejected = rules.drawn(rest)
    else:
        yield rules.teaching(version, shape, SOUND)
        return
    yield from (rules.teaching(version, area, SOUND) for area in rejected)
