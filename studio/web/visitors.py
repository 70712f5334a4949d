"""Whose projects a request may see, and which of them are open."""

import hashlib
import os
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from engine.caching import Cache
from engine.projects.library import Library
from engine.projects.project import Project
from studio.hosting.storage import Storage
from studio.web.desk import Desk
from studio.web.easel import Easels

SHORTEST_TOKEN = 32
JOBS_EACH, JOBS_IN_ALL = 4, 24  # running or waiting; each holds one of the server's 40 threads


class Studio:
    def __init__(self, home: Path, examples: list[Path], storage: Storage | None = None) -> None:
        """With `storage` it is hosted, and each browser has a folder of its own."""
        self.home, self.examples, self.storage = home, examples, storage
        self.desks: Cache[Path, Desk] = Cache(items=16 if storage else 6)
        self.easels: Cache[Path, Easels] = Cache(items=24)
        self.jobs: list[Path] = []  # the folder of each one's visitor

    def seat(self, project: Project) -> Desk:
        return self.desks.get(project.folder, lambda: Desk(project))

    def forget(self, folder: Path) -> None:
        self.desks.drop(lambda desk: desk.project.folder.is_relative_to(folder))


async def _studio(request: Request) -> Studio:
    return request.app.state.studio


ThisStudio = Annotated[Studio, Depends(_studio)]


def _folder(studio: ThisStudio, visitor: str) -> Path:
    if not studio.storage:
        return studio.home
    if len(visitor) < SHORTEST_TOKEN:
        raise HTTPException(403, "Reload the page.")
    folder = studio.storage.visitors / hashlib.sha256(visitor.encode()).hexdigest()
    with suppress(FileNotFoundError):
        os.utime(folder)
    return folder


OwnFolder = Annotated[Path, Depends(_folder)]


def _room(studio: ThisStudio, folder: OwnFolder, request: Request) -> None:
    if studio.storage:
        studio.storage.check_room(folder, int(request.headers.get("content-length", 0)))


async def _job(studio: ThisStudio, folder: OwnFolder) -> AsyncIterator[None]:
    if studio.storage and (
        len(studio.jobs) >= JOBS_IN_ALL or studio.jobs.count(folder) >= JOBS_EACH
    ):
        raise HTTPException(503, "The studio is busy; try again in a moment.")
    studio.jobs.append(folder)
    try:
        yield
    finally:
        studio.jobs.remove(folder)


# For a route that keeps something, and for one that may take long.
STORES, WORKS = Depends(_room), Depends(_job)


def _library(studio: ThisStudio, folder: OwnFolder) -> Library:
    return Library(folder if studio.storage else folder / "projects")


OwnLibrary = Annotated[Library, Depends(_library)]


def _desk(studio: ThisStudio, library: OwnLibrary, project: str) -> Desk:
    return studio.desks.get(library.folder(project), lambda: Desk(library.open(project)))


OpenDesk = Annotated[Desk, Depends(_desk)]
