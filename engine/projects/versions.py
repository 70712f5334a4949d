"""One state of a project's marks and settings, and how edits become marks."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from engine.imaging.accepted import AcceptedMark
from engine.imaging.marks import ACCEPTED, PROPOSED, REVERTED, Growth, Mark, Marks, is_dab_layer
from engine.imaging.outlines import Bitmap, Lasso, Outline, Stroke
from engine.imaging.steering import Clone, Guide, Quiet, Recolouring, Sampling, Source, Steer
from engine.projects.edits import (
    Acceptance,
    Area,
    Brush,
    Drawing,
    Found,
    Grow,
    Loop,
    MarkEdit,
    Proposal,
    Search,
    Settings,
)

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
            case Search():
                return ()
            case Proposal():
                proposed = frozenset({PROPOSED})
                return Mark(EVERYWHERE, frozenset(), proposed), Mark(outline_of(edit), proposed)
            case Acceptance():
                outline = Bitmap({tile.square: tile.mask for tile in edit.tiles})
                adds, erases = frozenset({ACCEPTED}), frozenset({REVERTED})
                return (AcceptedMark(outline, adds, erases, edit.tiles),)
            case _:
                return (Mark(outline_of(edit), frozenset(edit.adds), frozenset(edit.erases)),)

    @property
    def only_proposes(self) -> bool:
        """Whether it is a search or a dab, which changes no mark."""
        if isinstance(self.edit, Drawing):
            layers = self.edit.adds + self.edit.erases
            return all(is_dab_layer(each) or each == PROPOSED for each in layers)
        return isinstance(self.edit, Search | Proposal)


def outline_of(edit: Brush | Loop | Area | Found | Proposal) -> Outline:
    """The shape that an edit draws."""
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
    def dab_layers(self) -> frozenset[str]:
        """Those that were ever dabbed in."""
        return frozenset(filter(is_dab_layer, self.marks.layers))

    @property
    def last_marking(self) -> Step | None:
        """The latest step that is neither a search nor a dab."""
        return next((step for step in reversed(self.steps) if not step.only_proposes), None)

    @property
    def is_dabbed(self) -> bool:
        """Whether anything was dabbed or rejected since the dabs were last forgotten."""
        for step in reversed(self.steps):
            if isinstance(step.edit, Drawing) and step.only_proposes:
                return bool(step.edit.adds)
        return False

    @property
    def proposal(self) -> Search | Proposal | None:
        """The one that is waiting to be accepted or discarded."""
        edits = (step.edit for step in reversed(self.steps))
        latest = next((each for each in edits if isinstance(each, Search | Proposal)), Proposal())
        return latest if isinstance(latest, Search) or latest.tiles else None

    @property
    def fill_key(self) -> Hashable:
        """Equal for versions that differ only in what cannot change a pixel, such as a name."""
        settings = self.settings
        choices = settings.model, settings.finish, settings.pixels_per_cm
        unfilled = {PROPOSED, *self.dab_layers, *(self.classes - self.filled_classes)}
        last = self.last
        while last and all(mark.layers <= unfilled for mark in last.marks):
            last = last.previous
        return last, self.filled_classes, self.steers, choices
