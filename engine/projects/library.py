"""One person's projects, each in a folder under a random id."""

import re
import secrets
import shutil
from pathlib import Path
from typing import NamedTuple

from engine.errors import InputError
from engine.limits import LOCAL, Limits
from engine.projects.archive import SUFFIX, read_archive
from engine.projects.project import JOURNAL, Project
from engine.projects.titles import rename, stem_of, title_of


class Listing(NamedTuple):
    """A project as the list of projects shows it."""

    id: str
    name: str
    modified: float


class Library:
    """The projects under one folder."""

    def __init__(self, root: Path, limits: Limits = LOCAL) -> None:
        self.root, self.limits = root, limits

    def folder(self, identifier: str) -> Path:
        """Where the project with that id is, or would be."""
        if not re.fullmatch("[0-9a-f]{32}", identifier):
            raise InputError("There is no such project.")
        return self.root / identifier

    def new_folder(self) -> Path:
        """A place for a new project."""
        return self.folder(secrets.token_hex(16))

    def add(self, path: Path) -> Project:
        """Start a project from a picture, or take in a project file."""
        if path.suffix.lower() != SUFFIX:
            return Project.create(self.new_folder(), path, limits=self.limits)
        project = read_archive(path, self.new_folder(), self.limits)
        if path.stem != stem_of(project.folder):  # a title travels as the file's name
            rename(project.folder, path.stem)
        return project

    def open(self, identifier: str) -> Project:
        """Read the project with that id."""
        return Project(self._existing(identifier), self.limits)

    def rename(self, identifier: str, title: str) -> None:
        """Give the project with that id a title."""
        rename(self._existing(identifier), title)

    def delete(self, identifier: str) -> None:
        """Delete the project with that id, for good."""
        shutil.rmtree(self._existing(identifier))

    def recent(self) -> list[Listing]:
        """All the projects, the last edited first."""
        listings = [
            Listing(journal.parent.name, _name(journal.parent), journal.stat().st_mtime)
            for journal in self.root.glob(f"[0-9a-f]*/{JOURNAL}")
        ]
        return sorted(listings, key=lambda listing: -listing.modified)

    def _existing(self, identifier: str) -> Path:
        if not self.folder(identifier).is_dir():
            raise InputError("There is no such project.")
        return self.folder(identifier)


def _name(folder: Path) -> str:
    try:
        return title_of(folder)
    except InputError:  # opening it will say why; the others must still be listed
        return folder.name
