"""Routes that show a project: its layers, its scores, and other models' fills."""

from contextlib import nullcontext
from typing import Literal

from fastapi import APIRouter, Response

from engine.errors import InputError
from engine.evaluation import assessment as evaluation
from engine.imaging.borrowings import borrowings_in
from engine.imaging.fill import Fill
from engine.imaging.formats import data_url
from engine.imaging.outlines import bounds_of
from engine.imaging.pyramid import Layer
from engine.projects import overlays
from engine.projects.edits import Coordinate, Reach
from engine.projects.inspection import inspect_loss, own_finishes
from studio.web.responses.murals import (
    Assessment,
    Borrowing,
    Loss,
    ModelRun,
    OwnFinish,
    Scores,
    Trial,
    legend,
)
from studio.web.routes.dependencies import WORKS, OwnFolder, ThisSession, ThisStudio
from studio.web.routes.tiles import Style, WantedTile
from studio.web.sessions.murals import MuralSession

router = APIRouter(prefix="/projects/{project}")
TileLayerName = Literal[
    "original", "restored", "underlay", "marks", "pending", "proposal", "added", "uncertainty"
]


@router.get("/tiles/{view}")
def tile(
    studio: ThisStudio,
    folder: OwnFolder,
    session: ThisSession,
    view: TileLayerName,
    wanted: WantedTile,
    outline: bool = False,
) -> Response:
    """One tile of a picture or an overlay. Its header tells a page that has fallen behind."""
    styles: tuple[Style, ...] = (overlays.outlined,) if outline else ()
    if view == "proposal":
        styles += (overlays.chequered,)
    shown = _shown(session, view, wanted.level)
    is_search = view == "proposal" and not session.opened.waiting(session.opened.version).is_whole
    with studio.job(folder) if is_search else nullcontext():
        answer = wanted.answer(shown, session.opened.pyramid, session.tags, styles)
    answer.headers["X-Shown-At"] = repr(session.shown_at)
    return answer


@router.get("/comparison/tiles")
def alternative_tile(session: ThisSession, wanted: WantedTile, alternative: str) -> Response:
    """One tile of an alternative that has been computed."""
    return wanted.answer(session.compared(alternative), session.opened.pyramid, session.tags)


def _shown(session: MuralSession, view: TileLayerName, level: int) -> Fill | Layer:
    version, shown = session.project.history.version, session.opened.shown
    match view:
        case "marks":
            return overlays.marks_overlay(version)
        case "pending":
            return overlays.marks_overlay(version, waiting_for=shown.mimetic)
        case "proposal":
            waiting = session.opened.waiting(version)
            return overlays.proposal_overlay(waiting, session.opened.pyramid, level)
        case "added":
            return overlays.added_overlay(shown.mimetic, shown.finished)
        case "uncertainty":
            return overlays.uncertainty_overlay(shown.mimetic)
        case "underlay":
            return Fill(session.project.companion("underlay") or session.project.wall, {})
        case "original":
            return session.opened.original
        case "restored":
            return shown.finished


@router.get("/colour")
def colour_at(session: ThisSession, x: Coordinate, y: Coordinate) -> str | None:
    """The eyedropper: the colour of the paint there, or None where it is damaged."""
    wall = session.project.wall
    spot = bounds_of([(x, y)]) & wall.bounds
    if spot.empty or session.opened.version.marks.damage(spot).any():
        return None
    return "#" + wall.colour.to_srgb(wall.read(spot)).tobytes().hex()


@router.get("/finishes")
def finishes(session: ThisSession) -> list[OwnFinish]:
    """The losses that have a finish of their own."""
    found = own_finishes(session.opened.version.marks, session.opened.bounds)
    return [OwnFinish(finish=finish, point=point) for finish, point in found]


@router.get("/borrowings", dependencies=[WORKS])
def borrowings(session: ThisSession) -> list[Borrowing]:
    """The sources of the restoration that is shown."""
    return [Borrowing.model_validate(each) for each in borrowings_in(session.opened.shown.mimetic)]


@router.get("/loss", dependencies=[WORKS])
def loss_at(session: ThisSession, x: Coordinate, y: Coordinate, reach: Reach = 0) -> Loss:
    """Where the paint of one loss came from, and the other choices for it."""
    with session.working():
        found = inspect_loss(session.opened, (x, y), reach)
    return Loss.model_validate(found._asdict() | {"legend": legend(found.areas)})


@router.get("/assessment", dependencies=[WORKS])
def assessment(session: ThisSession) -> Assessment:
    """The scores of the restoration that is shown."""
    version, mimetic, _ = session.opened.shown
    return _described(session, session.opened.assessment(version, mimetic))


@router.post("/model-runs", dependencies=[WORKS])
def run_model(session: ThisSession, model: str) -> ModelRun:
    """Fill the marks with one model of a comparison, and score it."""
    with session.working() as progress:
        fill, seconds, scores = session.opened.run_model(session.opened.version, model, progress)
    session.model_fills[model] = fill
    return ModelRun(assessment=_described(session, scores), seconds=seconds, filled=fill.area)


@router.get("/model-runs/tiles")
def model_run_tile(
    session: ThisSession, wanted: WantedTile, model: str, other: str | None = None
) -> Response:
    """One model's fill, or its difference from the `other`."""
    if not {model, other or model} <= session.model_fills.keys():
        raise InputError("Run the comparison again.")
    fill = session.model_fills[model]
    shown = overlays.difference_overlay(fill, session.model_fills[other]) if other else fill
    return wanted.answer(shown, session.opened.pyramid, session.tags)


def _described(session: MuralSession, assessment: evaluation.Assessment) -> Assessment:
    truth = assessment.truth
    trials = [
        Trial(
            pictures=[data_url(picture) for picture in trial.pictures()],
            scores=Scores.model_validate(trial.scores),
            telea=Scores.model_validate(trial.telea),
        )
        for trial in assessment.trials
    ]
    return Assessment(
        truth=Scores.model_validate(truth) if truth else None,
        trials=trials,
        reference_refused=session.project.companion("reference") is not None and truth is None,
    )
