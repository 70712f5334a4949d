"""One state of a project's marks and settings, and how edits become marks."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from engine.imaging.accepted import AcceptedMark
from engine.imaging.marks import ACCEPTED, PROPOSED, REVERTED, Growth, Mark, Marks
from engine.imaging.outlines import Bitmap, Lasso, Outline, Stroke
from engine.imaging.steering import Clone, Guide, Quiet, Recolouring, Sampling, Source, Steer
from engine.projects.edits import Acceptance, Area, Brush, Grow, Loop, MarkEdit, Proposal, Settings

EVERYWHERE = Lasso(((-1e9, -1e9), (1e9, -1e9), (1e9, 1e9), (-1e9, 1e9)))


@dataclass(frozen=True, eq=False)
class Step:
    """A link in a chain of marks. Undo states and alternatives share their common links."""

    edit: MarkEdit
    previous: "Step | None" = field(repr=False)

    @cached_property
    def marks(self) -> tuple[Mark | Growth, ...]:
        """What the edit draws."""
        match edit := self.edit:
            case Grow():
                return (Growth(edit.radius, frozenset(edit.layers)),)
            case Proposal():
                proposed = frozenset({PROPOSED})
                return Mark(EVERYWHERE, frozenset(), proposed), Mark(_outline(edit), proposed)
            case Acceptance():
                outline = Bitmap({tile.square: tile.mask for tile in edit.tiles})
                adds, erases = frozenset({ACCEPTED}), frozenset({REVERTED})
                return (AcceptedMark(outline, adds, erases, edit.tiles),)
            case _:
                return (Mark(_outline(edit), frozenset(edit.adds), frozenset(edit.erases)),)


def _outline(edit: Brush | Loop | Area | Proposal) -> Outline:
    if isinstance(edit, Brush):
        return Stroke(edit.points, edit.radius)
    if isinstance(edit, Loop):
        return Lasso(edit.points)
    return Bitmap({tile.square: tile.mask for tile in edit.tiles})


@dataclass(frozen=True)
class Version:
    """All that a restoration depends on, besides the wall."""

    last: Step | None = None
    settings: Settings = field(default_factory=Settings)
    steers: tuple[Steer, ...] = ()

    @cached_property
    def steps(self) -> list[Step]:
        """The chain, from its first link."""

        def backward(step: Step | None) -> Iterator[Step]:
            while step:
                yield step
                step = step.previous

        return list(backward(self.last))[::-1]

    @cached_property
    def marks(self) -> Marks:
        """The steps and the steers, as the fill pipeline takes them."""
        return Marks(
            tuple(mark for step in self.steps for mark in step.marks),
            self.filled_classes,
            tuple(each for each in self.steers if isinstance(each, Guide)),
            tuple(each for each in self.steers if isinstance(each, Source | Quiet)),
            tuple(each for each in self.steers if isinstance(each, Recolouring)),
            tuple(each for each in self.steers if isinstance(each, Sampling)),
            tuple(each for each in self.steers if isinstance(each, Clone)),
        )

    @property
    def classes(self) -> frozenset[str]:
        """The layers that are classes of damage."""
        return frozenset(each.id for each in self.settings.classes)

    @property
    def filled_classes(self) -> frozenset[str]:
        """The classes that are filled, and not only recorded."""
        return frozenset(each.id for each in self.settings.classes if each.restored)

    @property
    def proposal(self) -> Proposal | None:
        """The one that is waiting to be accepted or discarded."""
        edits = (step.edit for step in reversed(self.steps) if isinstance(step.edit, Proposal))
        latest = next(edits, Proposal())
        return latest if latest.tiles else None

    @property
    def fill_key(self) -> Hashable:
        """Equal for versions that differ only in what cannot change a pixel, such as a name."""
        settings = self.settings
        choices = settings.model, settings.finish, settings.pixels_per_cm
        unfilled, last = {PROPOSED, *(self.classes - self.filled_classes)}, self.last
        while last and all(mark.layers <= unfilled for mark in last.marks):
            last = last.previous
        return last, self.filled_classes, self.steers, choices
