"""What a project's edits add up to: its latest version, undo, redo and alternatives."""

from dataclasses import dataclass, field, replace
from functools import reduce

from engine.errors import InputError
from engine.imaging.marks import LOCKED
from engine.imaging.steering import Clone, Steer
from engine.limits import MAX_CLONES, MAX_STEERS
from engine.projects.edits import (
    Action,
    Configure,
    Drawing,
    Edit,
    Grow,
    Notes,
    OnAlternative,
    OnSteer,
)
from engine.projects.versions import Step, Version

MAX_SPREAD = 256  # px, of all growth together


def _only_locks(version: Version) -> Step | None:
    last = None
    for edit in (step.edit for step in version.steps):
        drawn = edit.adds + edit.erases if isinstance(edit, Drawing) else ()
        if LOCKED in (edit.layers if isinstance(edit, Grow) else drawn):
            last = Step(edit, last)
    return last


def _check_number(steers: tuple[Steer, ...]) -> None:
    clones = sum(isinstance(each, Clone) for each in steers)
    if clones > MAX_CLONES:
        raise InputError(
            "A project has at most {0} clone strokes; accept those fills, then remove their"
            " strokes.",
            f"{MAX_CLONES:,}",
        )
    if len(steers) - clones > MAX_STEERS:
        raise InputError(
            "A project has at most {0} guides, sources, sampling areas and recolourings.",
            MAX_STEERS,
        )


@dataclass(frozen=True)
class Stack:
    """The versions to undo or redo to, nearest first."""

    top: Version
    below: "Stack | None" = field(repr=False, compare=False)


@dataclass(frozen=True, eq=False)
class History:
    """A project's whole state. It never changes; an edit gives a new one."""

    version: Version = field(default_factory=Version)
    undoable: Stack | None = None
    redoable: Stack | None = None
    alternatives: dict[str, Version] = field(default_factory=dict)
    restored: Version | None = None  # the last one that the user asked to see filled
    notes: str = ""

    def after(self, *edits: Edit) -> "History":
        """The state after `edits`, which one undo takes back together."""
        history = reduce(History._after_one, edits, self)
        if len(edits) > 1 and history.version is not self.version:
            return replace(history, undoable=self._moved_to(history.version).undoable)
        return history

    def _after_one(self, edit: Edit) -> "History":
        match edit:
            case Action(kind="undo") if self.undoable:
                redoable = Stack(self.version, self.redoable)
                return replace(
                    self, version=self.undoable.top, undoable=self.undoable.below, redoable=redoable
                )
            case Action(kind="redo") if self.redoable:
                undoable = Stack(self.version, self.undoable)
                return replace(
                    self, version=self.redoable.top, undoable=undoable, redoable=self.redoable.below
                )
            case Action(kind="restore"):
                return replace(self, restored=self.version)
            case Action(kind="clear"):
                return self._moved_to(
                    replace(self.version, last=_only_locks(self.version), steers=())
                )
            case Action():
                return self
            case Notes():
                return replace(self, notes=edit.text)
            case Configure():
                return self._moved_to(replace(self.version, settings=edit.settings))
            case OnAlternative():
                return self._after_alternative(edit)
            case OnSteer(kind="withdraw"):
                steers = tuple(each for each in self.version.steers if each != edit.steer)
                return self._moved_to(replace(self.version, steers=steers))
            case OnSteer():
                steers = (*self.version.steers, edit.steer)
                _check_number(steers)
                return self._moved_to(replace(self.version, steers=steers))
            case Grow() if self.version.marks.spread + edit.radius > MAX_SPREAD:
                raise InputError("Marks can grow by at most {0} px in all.", MAX_SPREAD)
            case _:
                return self._moved_to(replace(self.version, last=Step(edit, self.version.last)))

    def alternative(self, name: str) -> Version:
        """The version that was kept under `name`."""
        if name not in self.alternatives:
            raise InputError("There is no alternative named “{0}”.", name)
        return self.alternatives[name]

    def _after_alternative(self, edit: OnAlternative) -> "History":
        if edit.kind == "keep":
            if edit.name in self.alternatives:
                raise InputError("There is already an alternative named “{0}”.", edit.name)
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
