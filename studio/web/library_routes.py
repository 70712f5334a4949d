"""Routes that list, start and delete projects."""

import hashlib
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body

from engine import limits
from engine.datasets.ornament import DESIGNS
from engine.errors import InputError
from engine.evaluation.trials import CONJECTURE_WIDTH
from engine.imaging.rects import Rect
from engine.languages import Language, catalogue
from engine.murals.finishing.finish_names import FINISHES
from engine.networks.catalogue import studio_models
from engine.projects.edits import FIRST_CLASS
from engine.projects.project import Project
from engine.projects.simulation import example_project, simulated_project
from studio.web.desk import Desk
from studio.web.uploads import Upload
from studio.web.visitors import STORES, WORKS, OpenDesk, OwnLibrary, Studio, ThisStudio

router = APIRouter()


def _examples(studio: Studio) -> dict[str, Path | None]:
    """The user's pictures by name, or else our designs."""
    return {path.name: path for path in studio.examples} or dict.fromkeys(DESIGNS)


@router.get("/library")
def listing(studio: ThisStudio, library: OwnLibrary) -> dict[str, Any]:
    return {
        "projects": [listing._asdict() for listing in library.recent()],
        "examples": list(_examples(studio)),
        "models": studio_models(),
        "finishes": FINISHES,
        "firstClass": FIRST_CLASS,
        "conjectureWidth": CONJECTURE_WIDTH,
        "limits": asdict(limits.current),
        "idleHours": studio.storage and studio.storage.idle_hours,
    }


@router.get("/languages/{language}")
def translations(language: Language) -> dict[str, str]:
    return catalogue(language)


@router.post("/projects", dependencies=[STORES, WORKS])
def add(studio: ThisStudio, library: OwnLibrary, upload: Upload) -> dict[str, Any]:
    return studio.seat(library.add(upload)).state()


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
            return Project(folder)
        return Project.create(folder, path) if path else example_project(folder, name)

    return studio.desks.get(folder, lambda: Desk(project())).state()


@router.post("/projects/{project}/simulation", dependencies=[STORES, WORKS])
def simulate(
    studio: ThisStudio, library: OwnLibrary, desk: OpenDesk, view: Annotated[Rect, Body()]
) -> dict[str, Any]:
    return studio.seat(simulated_project(library.new_folder(), desk.project, view)).state()


@router.delete("/projects/{project}")
def delete(studio: ThisStudio, library: OwnLibrary, project: str) -> None:
    studio.forget(library.folder(project))
    library.delete(project)
