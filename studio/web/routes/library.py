"""Routes that list, start and delete projects."""

import hashlib
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body

from engine.datasets.ornament import DESIGNS
from engine.errors import InputError
from engine.imaging.rects import Rect
from engine.languages import Language, catalogue
from engine.murals.finishing.finish_names import FINISHES
from engine.networks.catalogue import studio_models
from engine.projects.commands import COMMANDS
from engine.projects.edits import FIRST_CLASS
from engine.projects.exports import EXPORTS
from engine.projects.project import Project
from engine.projects.simulation import example_project, simulated_project
from studio.web.routes.dependencies import STORES, WORKS, OwnLibrary, ThisSession, ThisStudio
from studio.web.routes.uploads import Upload
from studio.web.sessions.studio import Studio

router = APIRouter()


def _examples(studio: Studio) -> dict[str, Path | None]:
    """The user's pictures by name, or else our designs."""
    return {path.name: path for path in studio.examples} or dict.fromkeys(DESIGNS)


@router.get("/library")
def listing(studio: ThisStudio, library: OwnLibrary) -> dict[str, Any]:
    """The visitor's projects, and all that the page can offer."""
    return {
        "projects": [listing._asdict() for listing in library.recent()],
        "examples": list(_examples(studio)),
        "models": studio_models(studio.may_download),
        "finishes": FINISHES,
        "tools": {
            each.model_fields["kind"].default: each.tool._asdict()
            | {"fields": [*each.model_fields]}
            for each in COMMANDS
            if each.tool
        },
        "exports": {
            each.name: {"label": each.label, "showsFill": each.shows_fill} for each in EXPORTS
        },
        "firstClass": FIRST_CLASS,
        "limits": asdict(studio.limits),
        "idleHours": studio.storage and studio.storage.idle_hours,
    }


@router.get("/languages/{language}")
def translations(language: Language) -> dict[str, str]:
    """The language's text for each English one."""
    return catalogue(language)


@router.post("/projects", dependencies=[STORES, WORKS])
def add(studio: ThisStudio, library: OwnLibrary, upload: Upload) -> dict[str, Any]:
    """Start a project from a picture, or take in a project file."""
    return studio.session_of(library.add(upload)).state()


@router.post("/examples", dependencies=[STORES, WORKS])
def open_example(studio: ThisStudio, library: OwnLibrary, name: str) -> dict[str, Any]:
    """An example has one project, which is there again the next time."""
    if name not in _examples(studio):
        raise InputError("There is no such example.")
    path = _examples(studio)[name]
    identity = (path.resolve(), path.stat().st_mtime_ns) if path else name
    folder = library.folder(hashlib.sha256(ascii(identity).encode()).hexdigest()[:32])

    def project() -> Project:
        if folder.exists():
            return Project(folder, studio.limits)
        if path:
            return Project.create(folder, path, limits=studio.limits)
        return example_project(folder, name, studio.limits)

    return studio.session_in(folder, project).state()


@router.post("/projects/{project}/simulation", dependencies=[STORES, WORKS])
def simulate(
    studio: ThisStudio, library: OwnLibrary, session: ThisSession, view: Annotated[Rect, Body()]
) -> dict[str, Any]:
    """Start a practice project from the part in view, with damage painted on."""
    return studio.session_of(simulated_project(library.new_folder(), session.project, view)).state()


@router.delete("/projects/{project}")
def delete(studio: ThisStudio, library: OwnLibrary, project: str) -> None:
    """Close the project and delete it."""
    studio.forget(library.folder(project))
    library.delete(project)
