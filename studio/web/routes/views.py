"""Routes that show a project: its layers, its scores, and other models' fills."""

from dataclasses import asdict
from typing import Any, Literal

from fastapi import APIRouter, Response

from engine.errors import InputError
from engine.evaluation.assessment import Assessment
from engine.evaluation.trials import Trial
from engine.imaging.borrowings import borrowings_in
from engine.imaging.fill import Fill
from engine.imaging.formats import data_url
from engine.imaging.outlines import bounds_of
from engine.imaging.pyramid import Layer
from engine.projects import overlays
from engine.projects.edits import Coordinate, Reach
from engine.projects.inspection import inspect_loss
from studio.web.routes.dependencies import WORKS, ThisSession
from studio.web.routes.tiles import WantedTile
from studio.web.sessions.murals import MuralSession, legend

router = APIRouter(prefix="/projects/{project}")
TileLayerName = Literal[
    "original", "restored", "compared", "underlay", "marks", "pending", "added", "uncertainty"
]


@router.get("/tiles/{view}")
def tile(session: ThisSession, view: TileLayerName, wanted: WantedTile) -> Response:
    """One tile of a picture or an overlay."""
    return wanted.answer(_shown(session, view), session.opened.pyramid, session.tags)


def _shown(session: MuralSession, view: TileLayerName) -> Fill | Layer:
    version, shown = session.project.history.version, session.opened.shown
    match view:
        case "marks":
            return overlays.marks_overlay(version)
        case "pending":
            return overlays.marks_overlay(version, waiting_for=shown.mimetic)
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
        case "compared":
            return session.compared


@router.get("/colour")
def colour_at(session: ThisSession, x: Coordinate, y: Coordinate) -> str | None:
    """The eyedropper: the colour of the paint there, or None where it is damaged."""
    wall = session.project.wall
    spot = bounds_of([(x, y)]) & wall.bounds
    if spot.empty or session.opened.version.marks.damage(spot).any():
        return None
    return "#" + wall.colour.to_srgb(wall.read(spot)).tobytes().hex()


@router.get("/borrowings", dependencies=[WORKS])
def borrowings(session: ThisSession) -> list[dict[str, Any]]:
    """The sources of the restoration that is shown."""
    return [each._asdict() for each in borrowings_in(session.opened.shown.mimetic)]


@router.get("/loss", dependencies=[WORKS])
def loss_at(session: ThisSession, x: Coordinate, y: Coordinate, reach: Reach = 0) -> dict[str, Any]:
    """Where the paint of one loss came from, and the other choices for it."""
    with session.working():
        found = inspect_loss(session.opened, (x, y), reach)
    return {
        "point": found.point,
        "accepted": found.accepted,
        "legend": legend(found.areas),
        "borrowings": [each._asdict() for each in found.borrowings],
        "choices": [each and asdict(each) for each in found.choices],
        "chosen": found.chosen,
    }


@router.get("/assessment", dependencies=[WORKS])
def assessment(session: ThisSession) -> dict[str, Any]:
    """The scores of the restoration that is shown."""
    return _described(
        session,
        session.opened.assessment(session.opened.shown.version, session.opened.shown.mimetic),
    )


@router.post("/model-runs", dependencies=[WORKS])
def run_model(session: ThisSession, model: str) -> dict[str, Any]:
    """Fill the marks with one model of a comparison, and score it."""
    with session.working() as progress:
        fill, seconds, scores = session.opened.run_model(
            session.project.history.version, model, progress
        )
    session.model_fills[model] = fill
    return _described(session, scores) | {"seconds": seconds, "filled": fill.area}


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


def _described(session: MuralSession, assessment: Assessment) -> dict[str, Any]:
    truth, trials = assessment.truth, assessment.trials
    return {
        "truth": truth and truth._asdict(),
        "referenceRefused": session.project.companion("reference") is not None and truth is None,
        "trials": [_trial(trial) for trial in trials],
    }


def _trial(trial: Trial) -> dict[str, Any]:
    return {
        "pictures": [data_url(picture) for picture in trial.pictures()],
        "scores": trial.scores._asdict(),
        "telea": trial.telea._asdict(),
    }
