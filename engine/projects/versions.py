"""One state of a project's marks and settings, and how edits become marks."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from engine.imaging.marks import ACCEPTED, PROPOSED, REVERTED, Growth, Mark, Marks
from engine.imaging.outlines import Bitmap, Lasso, Outline, Stroke
from engine.imaging.rects import TILE, Rect
from engine.imaging.steering import Guide, Recolouring, Source
from engine.limits import MAX_STEERS
from engine.projects.edits import (
    Area,
    Brush,
    Grow,
    GuideLine,
    Loop,
    PackedTile,
    Proposal,
    Recolour,
    Settings,
    SourceArea,
    Steer,
)

EVERYWHERE = Lasso(((-1e9, -1e9), (1e9, -1e9), (1e9, 1e9), (-1e9, 1e9)))


@dataclass(frozen=True, eq=False)
class Step:
    """A link in a chain of marks. Undo states and alternatives share their common links."""

    edit: Brush | Loop | Area | Grow | Proposal
    previous: "Step | None" = field(repr=False)

    @cached_property
    def marks(self) -> tuple[Mark | Growth, ...]:
        edit = self.edit
        if isinstance(edit, Grow):
            return (Growth(edit.radius, frozenset(edit.layers)),)
        if isinstance(edit, Proposal):
            verdicts = frozenset({ACCEPTED, REVERTED} if edit.accepted_as else ())
            return (
                Mark(EVERYWHERE, frozenset(), frozenset({PROPOSED})),
                Mark(_outline(edit), frozenset({edit.accepted_as or PROPOSED}), verdicts),
            )
        return (Mark(_outline(edit), frozenset(edit.adds), frozenset(edit.erases)),)


def frame_of(tile: PackedTile) -> Rect:
    return Rect(tile.column, tile.row, tile.column + 1, tile.row + 1).enlarged(TILE)


def packed_tiles(bitmap: Bitmap) -> tuple[PackedTile, ...]:
    return tuple(
        PackedTile(column=frame.left // TILE, row=frame.top // TILE, mask=mask)
        for frame, mask in bitmap.tiles.items()
    )


def _outline(edit: Brush | Loop | Area | Proposal) -> Outline:
    if isinstance(edit, Brush):
        return Stroke(edit.points, edit.radius)
    if isinstance(edit, Loop):
        return Lasso(edit.points)
    return Bitmap({frame_of(tile): tile.mask for tile in edit.tiles})


@lru_cache(MAX_STEERS)
def guide(edit: GuideLine) -> Guide:
    red, green, blue = bytes.fromhex(edit.colour[1:])
    return Guide(edit.points, (red, green, blue), edit.radius)


def source(edit: SourceArea) -> Source:
    return Source(edit.loss, edit.paint, edit.mirror)


@lru_cache(MAX_STEERS)  # a recolouring is known by its identity, and is not to be made again
def recolouring(edit: Recolour) -> Recolouring:
    return Recolouring(Lasso(edit.area), Lasso(edit.sample))


@dataclass(frozen=True)
class Version:
    """All that a restoration depends on, besides the wall."""

    last: Step | None = None
    settings: Settings = field(default_factory=Settings)
    steers: tuple[Steer, ...] = ()

    @cached_property
    def steps(self) -> list[Step]:
        def backward(step: Step | None) -> Iterator[Step]:
            while step:
                yield step
                step = step.previous

        return list(backward(self.last))[::-1]

    @cached_property
    def marks(self) -> Marks:
        restored = frozenset(each.id for each in self.settings.classes if each.restored)
        return Marks(
            tuple(mark for step in self.steps for mark in step.marks),
            restored,
            tuple(guide(each) for each in self.steers if isinstance(each, GuideLine)),
            tuple(source(s) for s in self.steers if isinstance(s, SourceArea)),
            tuple(recolouring(each) for each in self.steers if isinstance(each, Recolour)),
        )

    @property
    def proposal(self) -> Proposal | None:
        """The one that is waiting to be accepted or discarded."""
        edits = (step.edit for step in reversed(self.steps) if isinstance(step.edit, Proposal))
        latest = next(edits, Proposal())
        return latest if latest.tiles and not latest.accepted_as else None

    @property
    def mimetic_key(self) -> Hashable:
        """Equal for versions that have one fill before any finish."""
        marks = self.marks
        return self.last, marks.restored, marks.guides, marks.sources, self.settings.model

    @property
    def finished_key(self) -> Hashable:
        """Equal for versions that differ only in what cannot change a pixel, such as a name."""
        return self.mimetic_key, self.steers, self.settings.finish, self.settings.pixels_per_cm
