"""Routes that work on one project. Most answer with its new state."""

from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Header, Query, Response
from fastapi.responses import FileResponse
from pydantic import Field

from engine.errors import InputError
from engine.evaluation.trials import Trial
from engine.imaging.formats import data_url
from engine.imaging.marks import ACCEPTED, REVERTED
from engine.imaging.masks import read_mask
from engine.languages import Language
from engine.murals.finish_names import Finish
from engine.projects import review
from engine.projects.edits import Area, Coordinate, Entry, Layer, Record
from engine.projects.exports import Export, export
from engine.projects.history import packed_tiles
from engine.projects.project import Companion
from studio.canvas.tiles import TileRequest, View
from studio.canvas.uploads import Upload
from studio.canvas.visitors import OpenDesk

router = APIRouter(prefix="/projects/{project}")
State = dict[str, Any]


class Click(Record):
    point: tuple[Coordinate, Coordinate]
    reach: Annotated[float, Field(ge=0, le=2048)]
    finish: Finish | None = None


@router.get("")
def state(desk: OpenDesk) -> State:
    return desk.state()


@router.post("/edits")
def edit(desk: OpenDesk, entry: Entry) -> State:
    if isinstance(entry.edit, Area):
        raise InputError("Areas come from a mask file or from a click on a loss.")
    desk.project.apply(entry.edit, entry.id)
    return desk.state()


@router.post("/mask")
def import_mask(
    desk: OpenDesk, upload: Upload, layer: Layer, invert: bool = False, insist: bool = False
) -> State:
    damage = read_mask(upload, desk.project.wall.bounds, invert, insist)
    desk.project.apply(Area(adds=(layer,), erases=(ACCEPTED, REVERTED), tiles=packed_tiles(damage)))
    return desk.state()


@router.post("/companions/{role}")
def attach(desk: OpenDesk, role: Companion, upload: Upload) -> State:
    desk.project.attach(role, upload)
    return desk.state()


@router.delete("/companions/{role}")
def detach(desk: OpenDesk, role: Companion) -> State:
    desk.project.detach(role)
    return desk.state()


@router.post("/losses/{decision}")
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


@router.post("/fill")
def fill(desk: OpenDesk) -> State:
    desk.restore()
    return desk.state()


@router.post("/comparison")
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


@router.get("/assessment")
def assessment(desk: OpenDesk) -> dict[str, Any]:
    shown, reference = desk.shown, desk.project.companion("reference")
    truth, trials, conjecture = desk.bench.assessment(shown.version, shown.mimetic)
    return {
        "truth": truth and truth._asdict(),
        "referenceRefused": reference is not None and truth is None,
        "trials": [_described(trial) for trial in trials],
        "conjecture": conjecture,
    }


def _described(trial: Trial) -> dict[str, Any]:
    return {
        "pictures": [data_url(picture) for picture in trial.pictures()],
        "scores": trial.scores._asdict(),
        "telea": trial.telea._asdict(),
    }


@router.post("/exports/{kind}")
def make_export(desk: OpenDesk, kind: Export, language: Language = "en") -> dict[str, Any]:
    with desk.working() as progress:
        path, lost = export(desk.bench, kind, Path(desk.downloads.name), language, progress)
    return {"name": path.name, "lost": lost}


@router.get("/download")
def download(desk: OpenDesk, name: str) -> FileResponse:
    for path in Path(desk.downloads.name).iterdir():
        if path.name == name:
            return FileResponse(path, filename=name, headers={"Cache-Control": "no-store"})
    raise InputError("That download has expired; export it again.")


@router.get("/tiles/{view}")
def tile(
    desk: OpenDesk,
    view: View,
    level: Annotated[int, Query(ge=0, le=24)],
    column: int,
    row: int,
    if_none_match: Annotated[str | None, Header()] = None,
) -> Response:
    request = TileRequest(desk, view, level, column, row)
    headers = {"ETag": request.tag, "Cache-Control": "no-store"}
    if if_none_match == request.tag:
        return Response(status_code=304, headers=headers)
    return Response(request.png(), media_type="image/png", headers=headers)
