"""Routes that list, start and delete projects."""

import hashlib
from functools import partial
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Response

from engine.datasets.ornament import DESIGNS, paint_example
from engine.errors import InputError
from engine.imaging.rects import Rect
from engine.imaging.wall import Wall
from engine.languages import Language, catalogue
from engine.murals.finishing.finish_names import FINISHES
from engine.networks.catalogue import studio_models
from engine.projects.commands import COMMANDS
from engine.projects.edits import FIRST_CLASS, Name
from engine.projects.exports import EXPORTS
from engine.projects.project import Project
from engine.projects.simulation import example_project, simulated_project
from engine.projects.thumbnails import kept_thumbnail, thumbnail
from studio.web.responses.library import (
    Catalogue,
    ListedExample,
    ListedProject,
    OfferedExport,
    OfferedTool,
)
from studio.web.responses.murals import ProjectState
from studio.web.routes.dependencies import STORES, WORKS, OwnLibrary, ThisSession, ThisStudio
from studio.web.routes.uploads import Upload
from studio.web.sessions.studio import Studio

router = APIRouter()


def _examples(studio: Studio) -> dict[str, Path | None]:
    """The user's pictures by name, or else our designs."""
    return {path.name: path for path in studio.examples} or dict.fromkeys(DESIGNS)


def _example(studio: Studio, name: str) -> Path | None:
    if name not in _examples(studio):
        raise InputError("There is no such example.")
    return _examples(studio)[name]


def _project_id(name: str, path: Path | None) -> str:
    """An example has one project, which is there again the next time."""
    identity = (path.resolve(), path.stat().st_mtime_ns) if path else name
    return hashlib.sha256(ascii(identity).encode()).hexdigest()[:32]


@router.get("/library")
def listing(studio: ThisStudio, library: OwnLibrary) -> Catalogue:
    """The visitor's projects, and all that the page can offer."""
    return Catalogue(
        projects=[ListedProject.model_validate(each) for each in library.recent()],
        examples=[
            ListedExample(name=name, project=_project_id(name, path))
            for name, path in _examples(studio).items()
            if not path or path.exists()
        ],
        models=studio_models(studio.may_download),
        finishes=list(FINISHES),
        tools=[
            OfferedTool(
                kind=each.model_fields["kind"].default,
                fields=list(each.model_fields),
                **each.tool._asdict(),
            )
            for each in COMMANDS
            if each.tool
        ],
        exports=[OfferedExport.model_validate(each) for each in EXPORTS],
        first_class=FIRST_CLASS,
        limits=studio.limits,
        idle_hours=studio.storage.idle_hours if studio.storage else None,
    )


@router.get("/languages/{language}")
def translations(language: Language) -> dict[str, str]:
    """The language's text for each English one."""
    return catalogue(language)


@router.post("/projects", dependencies=[STORES, WORKS])
def add(studio: ThisStudio, library: OwnLibrary, upload: Upload) -> ProjectState:
    """Start a project from a picture, or take in a project file."""
    return studio.session_of(library.add(upload)).state()


@router.post("/examples", dependencies=[STORES, WORKS])
def open_example(studio: ThisStudio, library: OwnLibrary, name: str) -> ProjectState:
    """Open an example's project, which is started the first time."""
    path = _example(studio, name)
    folder = library.folder(_project_id(name, path))

    def project() -> Project:
        if folder.exists():
            return Project(folder, studio.limits)
        if path:
            return Project.create(folder, path, limits=studio.limits)
        return example_project(folder, name, studio.limits)

    return studio.session_in(folder, project).state()


@router.get("/examples/thumbnail", dependencies=[WORKS])
def example_thumbnail(studio: ThisStudio, name: str) -> Response:
    """A small picture of an example."""
    path = _example(studio, name)

    def draw() -> bytes:
        if path:
            return thumbnail(Wall.open(path, limits=studio.limits))
        return thumbnail(Wall.from_array(paint_example(name).damaged))

    return Response(studio.example_thumbnails.get(name, draw), media_type="image/jpeg")


@router.get("/projects/{project}/thumbnail", dependencies=[WORKS])
def project_thumbnail(studio: ThisStudio, library: OwnLibrary, project: str) -> Response:
    """A small picture of a project's original."""
    folder = library.folder(project)

    def wall() -> Wall:  # it starts no session, which would push out one in use
        opening = partial(library.open, project)
        is_open = folder in studio.murals
        return (studio.session_in(folder, opening).project if is_open else opening()).wall

    return Response(kept_thumbnail(folder, wall), media_type="image/jpeg")


@router.put("/projects/{project}/title", dependencies=[STORES])
def rename(library: OwnLibrary, project: str, title: Annotated[Name, Body(embed=True)]) -> None:
    """Give a project a name of the user's own."""
    library.rename(project, title)


@router.post("/projects/{project}/simulation", dependencies=[STORES, WORKS])
def simulate(
    studio: ThisStudio, library: OwnLibrary, session: ThisSession, view: Annotated[Rect, Body()]
) -> ProjectState:
    """Start a practice project from the part in view, with damage painted on."""
    return studio.session_of(simulated_project(library.new_folder(), session.project, view)).state()


@router.delete("/projects/{project}")
def delete(studio: ThisStudio, library: OwnLibrary, project: str) -> None:
    """Close the project and delete it."""
    studio.forget(library.folder(project))
    library.delete(project)
