"""Routes that change one project, and export it. Most answer with its new state."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter
from fastapi.responses import FileResponse
from pydantic import Field

from engine.errors import InputError
from engine.imaging.marks import ACCEPTED, REVERTED
from engine.imaging.masks import read_mask
from engine.languages import Language
from engine.murals.filling.steers import check_steer
from engine.murals.finishing.finish_names import Finish
from engine.murals.finishing.recolouring import check_recolouring
from engine.projects import review
from engine.projects.edits import (
    Area,
    Entry,
    GuideLine,
    Layer,
    Proposal,
    Recolour,
    Record,
    SourceArea,
    Spot,
)
from engine.projects.exports import Export, export
from engine.projects.project import Companion
from engine.projects.versions import guide, packed_tiles, recolouring, source
from studio.web.uploads import Upload
from studio.web.visitors import STORES, WORKS, OpenDesk

router = APIRouter(prefix="/projects/{project}")
State = dict[str, Any]


class Click(Record):
    point: Spot
    reach: Annotated[float, Field(ge=0, le=2048)]
    finish: Finish | None = None


@router.get("")
def state(desk: OpenDesk) -> State:
    return desk.state()


@router.post("/edits", dependencies=[STORES])
def edit(desk: OpenDesk, entry: Entry) -> State:
    project, made = desk.project, entry.edit
    if isinstance(made, Area | Proposal) and made.tiles:
        raise InputError("Areas come from a mask file or from a click on a loss.")
    if isinstance(made, GuideLine | SourceArea):
        steer = guide(made) if isinstance(made, GuideLine) else source(made)
        check_steer(project.history.version.marks, steer, project.wall.bounds)
    if isinstance(made, Recolour):
        check_recolouring(recolouring(made), desk.bench.original)
    project.apply(made, entry.id)
    return desk.state()


@router.post("/mask", dependencies=[STORES, WORKS])
def import_mask(
    desk: OpenDesk, upload: Upload, layer: Layer, invert: bool = False, insist: bool = False
) -> State:
    damage = read_mask(upload, desk.project.wall.bounds, invert, insist)
    desk.project.apply(Area(adds=(layer,), erases=(ACCEPTED, REVERTED), tiles=packed_tiles(damage)))
    return desk.state()


@router.post("/companions/{role}", dependencies=[STORES, WORKS])
def attach(desk: OpenDesk, role: Companion, upload: Upload) -> State:
    desk.project.attach(role, upload)
    return desk.state()


@router.delete("/companions/{role}")
def detach(desk: OpenDesk, role: Companion) -> State:
    desk.project.detach(role)
    return desk.state()


@router.post("/losses/{decision}", dependencies=[STORES, WORKS])
def decide(
    desk: OpenDesk, decision: Literal["accept", "revert", "reopen", "finish"], click: Click
) -> State:
    project, shown = desk.project, desk.shown
    loss = review.loss_at(
        project.history.version.marks, project.wall.bounds, click.point, click.reach
    )
    match decision:
        case "accept":
            project.apply(review.accepting(loss, shown.mimetic, shown.version.settings.model))
        case "revert":
            project.apply(review.reverting(loss))
        case "reopen":
            project.apply(review.reopening(loss))
        case "finish":
            project.apply(review.finishing(loss, click.finish))
    return desk.state()


@router.post("/fill", dependencies=[WORKS])
def fill(desk: OpenDesk) -> State:
    desk.restore()
    return desk.state()


@router.post("/comparison", dependencies=[WORKS])
def compare(desk: OpenDesk, alternative: str | None = None) -> State:
    desk.compare(alternative)
    return desk.state()


@router.get("/progress")
def progress(desk: OpenDesk) -> float | None:
    return desk.done


@router.post("/cancellation")
def cancel(desk: OpenDesk) -> None:
    desk.cancel()


@router.get("/extents")
def extents(desk: OpenDesk) -> dict[str, Any]:
    return {
        extent.damage_class.id: {"percent": extent.percent, "squareCm": extent.square_cm}
        for extent in desk.bench.damage_map.extents(desk.project.history.version)
    }


@router.post("/exports/{kind}", dependencies=[WORKS])
def make_export(desk: OpenDesk, kind: Export, language: Language = "en") -> dict[str, Any]:
    with desk.working() as progress:
        for earlier in Path(desk.downloads.name).iterdir():
            with suppress(OSError):  # on Windows, while it is still being sent
                earlier.unlink()
        path, lost = export(desk.bench, kind, Path(desk.downloads.name), language, progress)
    return {"name": path.name, "lost": lost}


@router.get("/download")
def download(desk: OpenDesk, name: str) -> FileResponse:
    for path in Path(desk.downloads.name).iterdir():
        if path.name == name:
            return FileResponse(path, filename=name, headers={"Cache-Control": "no-store"})
    raise InputError("That download has expired; export it again.")
