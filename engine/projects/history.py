"""The state of a project: what its edits add up to."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from engine.errors import InputError
from engine.imaging.marks import ACCEPTED, LOCKED, PROPOSED, REVERTED, Growth, Mark, Marks
from engine.imaging.outlines import Bitmap, Lasso, Outline, Stroke
from engine.imaging.rects import TILE, Rect
from engine.imaging.steering import Guide, Recolouring, Source
from engine.projects.edits import (
    Area,
    Brush,
    Command,
    Configure,
    Edit,
    Grow,
    GuideLine,
    Loop,
    Notes,
    OnAlternative,
    PackedTile,
    Proposal,
    Recolour,
    Settings,
    SourceArea,
    Steer,
    Withdraw,
)

MAX_SPREAD = 256  # px, of all growth together
MAX_STEERS = 500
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


def _only_locks(version: Version) -> Step | None:
    last = None
    for edit in (step.edit for step in version.steps):
        if isinstance(edit, Proposal):
            continue
        if LOCKED in (edit.layers if isinstance(edit, Grow) else edit.adds + edit.erases):
            last = Step(edit, last)
    return last


@dataclass(frozen=True)
class Stack:
    top: Version
    below: "Stack | None" = field(repr=False, compare=False)


@dataclass(frozen=True, eq=False)
class History:
    version: Version = field(default_factory=Version)
    undoable: Stack | None = None
    redoable: Stack | None = None
    alternatives: dict[str, Version] = field(default_factory=dict)
    restored: Version | None = None  # the last one that the user asked to see filled
    notes: str = ""

    def after(self, edit: Edit) -> "History":
        match edit:
            case Command(kind="undo") if self.undoable:
                redoable = Stack(self.version, self.redoable)
                return replace(
                    self, version=self.undoable.top, undoable=self.undoable.below, redoable=redoable
                )
            case Command(kind="redo") if self.redoable:
                undoable = Stack(self.version, self.undoable)
                return replace(
                    self, version=self.redoable.top, undoable=undoable, redoable=self.redoable.below
                )
            case Command(kind="restore"):
                return replace(self, restored=self.version)
            case Command(kind="clear"):
                return self._moved_to(
                    replace(self.version, last=_only_locks(self.version), steers=())
                )
            case Command():
                return self
            case Notes():
                return replace(self, notes=edit.text)
            case Configure():
                return self._moved_to(replace(self.version, settings=edit.settings))
            case OnAlternative():
                return self._after_alternative(edit)
            case Withdraw():
                steers = tuple(each for each in self.version.steers if each != edit.steer)
                return self._moved_to(replace(self.version, steers=steers))
            case GuideLine() | SourceArea() | Recolour():
                if len(self.version.steers) >= MAX_STEERS:
                    raise InputError(
                        f"A project has at most {MAX_STEERS} guides, sources and recolourings."
                    )
                return self._moved_to(replace(self.version, steers=(*self.version.steers, edit)))
            case Grow() if self.version.marks.spread + edit.radius > MAX_SPREAD:
                raise InputError(f"Marks can grow by at most {MAX_SPREAD} px in all.")
            case _:
                return self._moved_to(replace(self.version, last=Step(edit, self.version.last)))

    def alternative(self, name: str) -> Version:
        if name not in self.alternatives:
            raise InputError(f"There is no alternative named “{name}”.")
        return self.alternatives[name]

    def _after_alternative(self, edit: OnAlternative) -> "History":
        if edit.kind == "keep":
            if edit.name in self.alternatives:
                raise InputError(f"There is already an alternative named “{edit.name}”.")
            return replace(self, alternatives=self.alternatives | {edit.name: self.version})
        version = self.alternative(edit.name)
        if edit.kind == "recall":
            scale = {"pixels_per_cm": self.version.settings.pixels_per_cm}  # it is the photograph's
            return self._moved_to(
                replace(version, settings=version.settings.model_copy(update=scale))
            )
        return replace(
            self, alternatives={n: v for n, v in self.alternatives.items() if n != edit.name}
        )

    def _moved_to(self, version: Version) -> "History":
        # A fresh copy leaves the cached marks behind, or a long history would hold n² of them.
        return replace(
            self,
            version=version,
            undoable=Stack(replace(self.version), self.undoable),
            redoable=None,
        )
