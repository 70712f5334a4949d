"""Routes that change one project, and export it. Most answer with its new state."""

import operator
from contextlib import ExitStack
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter
from fastapi.responses import FileResponse
from pydantic import Field
from starlette.background import BackgroundTask

from engine.languages import Language
from engine.progress import Progress, unwatched
from engine.projects.command import Command
from engine.projects.commands import COMMANDS
from engine.projects.commands.marking import ImportMask
from engine.projects.edits import Coordinate, Identifier, Layer, Record
from engine.projects.project import Companion
from studio.web.responses.murals import Exported, Extent, ProjectState
from studio.web.routes.dependencies import STORES, WORKS, OwnFolder, ThisSession, ThisStudio
from studio.web.routes.uploads import Upload

router = APIRouter(prefix="/projects/{project}")
if TYPE_CHECKING:
    AnyCommand = Command
else:
    AnyCommand = Annotated[reduce(operator.or_, COMMANDS), Field(discriminator="kind")]


class SentCommand(Record):
    """A command with the id that makes it safe to send again."""

    id: Identifier
    command: AnyCommand


@router.get("")
def state(session: ThisSession) -> ProjectState:
    """All that the page shows of the project, but its pictures."""
    return session.state()


@router.post("/commands", dependencies=[STORES])
def execute(
    studio: ThisStudio, folder: OwnFolder, session: ThisSession, sent: SentCommand
) -> ProjectState:
    """Carry out any command in the table."""
    progress: Progress = unwatched
    with ExitStack() as stack:
        if sent.command.effort != "instant":
            stack.enter_context(studio.job(folder))
        if sent.command.effort == "long":
            progress = stack.enter_context(session.working())
        session.opened.execute(sent.command, sent.id, progress)
    return session.state()


@router.post("/mask", dependencies=[STORES, WORKS])
def import_mask(
    session: ThisSession,
    upload: Upload,
    layer: Layer,
    invert: bool = False,
    insist: bool = False,
    id: Identifier | None = None,
) -> ProjectState:
    """The one command whose argument is a file."""
    session.opened.execute(ImportMask(path=upload, layer=layer, invert=invert, insist=insist), id)
    return session.state()


@router.post("/companions/{role}", dependencies=[STORES, WORKS])
def attach(session: ThisSession, role: Companion, upload: Upload) -> ProjectState:
    """Add a second photograph or an intact reference."""
    session.project.attach(role, upload)
    return session.state()


@router.delete("/companions/{role}")
def detach(session: ThisSession, role: Companion) -> ProjectState:
    """Remove the second photograph or the intact reference."""
    session.project.detach(role)
    return session.state()


@router.post("/fill", dependencies=[WORKS])
def fill(session: ThisSession) -> ProjectState:
    """Compute the restoration that was last asked for."""
    session.restore()
    return session.state()


@router.post("/finding", dependencies=[WORKS])
def find(session: ThisSession, x: Coordinate = 0, y: Coordinate = 0) -> ProjectState:
    """Work out the rest of the waiting proposal, from that point outward."""
    session.find((x, y))
    return session.state()


@router.post("/comparison", dependencies=[WORKS])
def compare(session: ThisSession, alternative: str) -> ProjectState:
    """Compute an alternative's picture, to stand beside the restoration."""
    session.compare(alternative)
    return session.state()


@router.get("/progress")
def progress(session: ThisSession) -> float | None:
    """The share done of the long work under way, if there is any."""
    return session.done


@router.post("/cancellation")
def cancel(session: ThisSession) -> None:
    """Stop the long work under way."""
    session.cancel()


@router.get("/extents")
def extents(session: ThisSession) -> dict[str, Extent]:
    """The area of each class of damage."""
    return {
        extent.damage_class.id: Extent.model_validate(extent)
        for extent in session.opened.damage_map.extents(session.project.history.version)
    }


@router.post("/exports/{kind}", dependencies=[WORKS])
def make_export(session: ThisSession, kind: str, language: Language = "en") -> Exported:
    """Write one export for `download` to fetch."""
    return session.export(kind, language)


@router.get("/download")
def download(session: ThisSession, name: str) -> FileResponse:
    """Send one of the last exports."""
    folder = session.download(name)
    return FileResponse(
        Path(folder.name, name),
        filename=name,
        headers={"Cache-Control": "no-store"},
        background=BackgroundTask(lambda: folder),  # which keeps it until the file is sent
    )
