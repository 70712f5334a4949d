"""Commands about the project as a whole."""

from collections.abc import Iterable
from typing import Literal

from engine.progress import Progress
from engine.projects.command import Command
from engine.projects.edits import (
    Action,
    Edit,
    Notes,
    NotesText,
)
from engine.projects.open_project import OpenProject


class Act(Command):
    """Undo, redo, clear all marks but locks, or ask to see the present version filled."""

    kind: Literal["undo", "redo", "clear", "restore"]

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        yield Action(kind=self.kind)


class WriteNotes(Command):
    """Replace the notes for the report."""

    kind: Literal["notes"] = "notes"
    text: NotesText

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        yield Notes(text=self.text)
