"""Whose projects a request may see, and which of them are open."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from engine.caching import Recent
from engine.projects.library import Library
from engine.projects.project import Project
from studio.canvas.desk import Desk

LOOPBACK = ("127.0.0.1", "localhost", "::1")
SHORTEST_TOKEN = 32


@dataclass(frozen=True)
class Studio:
    home: Path
    examples: list[Path]
    hosted: bool  # then each browser has a library of its own
    desks: Recent[Path, Desk] = field(default_factory=lambda: Recent(6))

    def seat(self, project: Project) -> Desk:
        return self.desks.get(project.folder, lambda: Desk(project))


def _studio(request: Request) -> Studio:
    studio: Studio = request.app.state.studio
    foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if not studio.hosted and (foreign or request.url.hostname not in LOOPBACK):
        raise HTTPException(403, "This studio answers only its own page, on this computer.")
    return studio


ThisStudio = Annotated[Studio, Depends(_studio)]


def _library(studio: ThisStudio, visitor: str) -> Library:
    if not studio.hosted:
        return Library(studio.home / "projects")
    if len(visitor) < SHORTEST_TOKEN:
        raise HTTPException(403, "Reload the page.")
    return Library(studio.home / "visitors" / hashlib.sha256(visitor.encode()).hexdigest())


OwnLibrary = Annotated[Library, Depends(_library)]


def _desk(studio: ThisStudio, library: OwnLibrary, project: str) -> Desk:
    return studio.desks.get(library.folder(project), lambda: Desk(library.open(project)))


OpenDesk = Annotated[Desk, Depends(_desk)]
