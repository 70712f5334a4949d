"""What routes are given: the studio, the visitor's own projects, and the one that is named."""

import hashlib
import os
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from engine.projects.library import Library
from studio.web.responses.problems import RefusalError
from studio.web.sessions.murals import MuralSession
from studio.web.sessions.studio import Studio

SHORTEST_TOKEN = 32


async def _studio(request: Request) -> Studio:
    return request.app.state.studio


ThisStudio = Annotated[Studio, Depends(_studio)]


def _folder(studio: ThisStudio, visitor: str) -> Path:
    if not studio.storage:
        return studio.home
    if len(visitor) < SHORTEST_TOKEN:
        raise RefusalError(403, "Reload the page.")
    folder = studio.storage.visitors / hashlib.sha256(visitor.encode()).hexdigest()
    with suppress(FileNotFoundError):
        os.utime(folder)
    return folder


OwnFolder = Annotated[Path, Depends(_folder)]


def _room(studio: ThisStudio, folder: OwnFolder, request: Request) -> None:
    if studio.storage:
        studio.storage.check_room(folder, int(request.headers.get("content-length", 0)))


async def _job(studio: ThisStudio, folder: OwnFolder) -> AsyncIterator[None]:
    with studio.job(folder):
        yield


# For a route that keeps something, and for one that may take long.
STORES, WORKS = Depends(_room), Depends(_job)


def _library(studio: ThisStudio, folder: OwnFolder) -> Library:
    return Library(folder if studio.storage else folder / "projects", studio.limits)


OwnLibrary = Annotated[Library, Depends(_library)]


def _session(studio: ThisStudio, library: OwnLibrary, project: str) -> MuralSession:
    return studio.session_in(library.folder(project), lambda: library.open(project))


ThisSession = Annotated[MuralSession, Depends(_session)]
