"""Routes that show a project: its layers, its scores, and other models' fills."""

from typing import Any, Literal

from fastapi import APIRouter, Response

from engine.errors import InputError
from engine.evaluation.assessment import Assessment
from engine.evaluation.trials import Trial
from engine.imaging.fill import Fill
from engine.imaging.formats import data_url
from engine.imaging.pyramid import Layer
from engine.projects import overlays
from studio.web.desk import Desk
from studio.web.tiles import WantedTile
from studio.web.visitors import WORKS, OpenDesk

router = APIRouter(prefix="/projects/{project}")
View = Literal[
    "original", "restored", "compared", "underlay", "marks", "pending", "added", "uncertainty"
]


@router.get("/tiles/{view}")
def tile(desk: OpenDesk, view: View, wanted: WantedTile) -> Response:
    return wanted.answer(_shown(desk, view), desk.bench.pyramid, desk.tags)


def _shown(desk: Desk, view: View) -> Fill | Layer:
    version, shown = desk.project.history.version, desk.shown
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
            return Fill(desk.project.companion("underlay") or desk.project.wall, {})
        case "original":
            return desk.bench.original
        case "restored":
            return shown.finished
        case "compared":
            return desk.compared


@router.get("/assessment", dependencies=[WORKS])
def assessment(desk: OpenDesk) -> dict[str, Any]:
    return _described(desk, desk.bench.assessment(desk.shown.version, desk.shown.mimetic))


@router.post("/contenders", dependencies=[WORKS])
def run_contender(desk: OpenDesk, model: str) -> dict[str, Any]:
    with desk.working() as progress:
        fill, seconds, scores = desk.bench.contender(desk.project.history.version, model, progress)
    desk.contenders[model] = fill
    return _described(desk, scores) | {"seconds": seconds, "filled": fill.area}


@router.get("/contenders/tiles")
def contender_tile(
    desk: OpenDesk, wanted: WantedTile, model: str, other: str | None = None
) -> Response:
    """One model's fill, or its difference from the `other`."""
    if not {model, other or model} <= desk.contenders.keys():
        raise InputError("Run the comparison again.")
    fill = desk.contenders[model]
    shown = overlays.difference_overlay(fill, desk.contenders[other]) if other else fill
    return wanted.answer(shown, desk.bench.pyramid, desk.tags)


def _described(desk: Desk, assessment: Assessment) -> dict[str, Any]:
    truth, trials, conjecture = assessment
    return {
        "truth": truth and truth._asdict(),
        "referenceRefused": desk.project.companion("reference") is not None and truth is None,
        "trials": [_trial(trial) for trial in trials],
        "conjecture": conjecture,
    }


def _trial(trial: Trial) -> dict[str, Any]:
    return {
        "pictures": [data_url(picture) for picture in trial.pictures()],
        "scores": trial.scores._asdict(),
        "telea": trial.telea._asdict(),
    }
