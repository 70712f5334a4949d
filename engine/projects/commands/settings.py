"""Commands that change the settings. Each names only what it changes, so two tabs lose nothing."""

from collections.abc import Iterable
from typing import Literal

from engine.errors import InputError
from engine.murals.finishing.finish_names import Finish
from engine.progress import Progress
from engine.projects import rules
from engine.projects.command import Command
from engine.projects.edits import (
    MAX_CLASSES,
    Configure,
    DamageClass,
    Edit,
    HexColour,
    Layer,
    Name,
    PixelsPerCm,
)
from engine.projects.open_project import OpenProject


class ChangeSettings(Command):
    """Choose the model, the wall's finish or the scale. A scale of None means unknown."""

    kind: Literal["configure"] = "configure"
    model: Name | None = None
    finish: Finish | None = None
    pixels_per_cm: PixelsPerCm | None = None

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        if self.model:
            opened.check_model(self.model)
        changes = self.model_dump(include={"model", "finish"}, exclude_none=True)
        changes |= self.model_dump(include={"pixels_per_cm"}, exclude_unset=True)
        yield Configure(settings=opened.version.settings.model_copy(update=changes))


class AddClass(Command):
    """Add a class to the damage map."""

    kind: Literal["add-class"] = "add-class"
    added: DamageClass

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        version = opened.version
        if self.added.id in version.classes | version.marks.layers:
            raise InputError("That class of damage exists already.")
        if len(version.classes) >= MAX_CLASSES:
            raise InputError("A project has 1 to {0} classes of damage.", MAX_CLASSES)
        yield rules.with_classes(version, [*version.settings.classes, self.added])


class ChangeClass(Command):
    """Rename, recolour, show or hide a class, or choose whether it is filled."""

    kind: Literal["change-class"] = "change-class"
    id: Layer
    name: Name | None = None
    colour: HexColour | None = None
    visible: bool | None = None
    restored: bool | None = None

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        changes = self.model_dump(exclude={"kind"}, exclude_none=True)
        changed = rules.damage_class(opened.version, self.id).model_copy(update=changes)
        yield rules.with_class(opened.version, changed)


class RemoveClass(Command):
    """Remove a class, and with it its marks."""

    kind: Literal["remove-class"] = "remove-class"
    id: Layer

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        removed = rules.damage_class(opened.version, self.id)
        if not (others := [each for each in opened.version.settings.classes if each != removed]):
            raise InputError("A project has 1 to {0} classes of damage.", MAX_CLASSES)
        yield rules.with_classes(opened.version, others)
