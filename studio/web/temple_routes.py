"""Routes of the temple tab."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Response
from pydantic import Field

from engine.datasets.doric.order import PLANS, Plan
from engine.evaluation.ratings import CRITERIA, Opinion, Rater, RatingBook, rankings
from engine.imaging.writing import write_restored
from engine.networks.activations import curve
from engine.networks.blueprints import ACTIVATIONS
from engine.projects import overlays
from engine.projects.edits import Record
from engine.projects.sheet import write_sheet
from engine.projects.study import Framing, Study, Subject
from studio.web.downloads import download
from studio.web.easel import Easel, Easels
from studio.web.tiles import WantedTile
from studio.web.uploads import Upload
from studio.web.visitors import STORES, WORKS, OwnFolder, ThisStudio

router = APIRouter(prefix="/temples")
State = dict[str, Any]


class Order(Record):
    seed: Annotated[int, Field(ge=0, le=2**31)]
    plan: Plan
    degree: Annotated[int, Field(ge=0, le=3)]
    bearing: Annotated[int, Field(ge=0, lt=360)]


class Review(Record):
    rater: Rater
    opinions: dict[str, Opinion]


def _easels(studio: ThisStudio, folder: OwnFolder) -> Easels:
    return studio.easels.get(folder, Easels)


OwnEasels = Annotated[Easels, Depends(_easels)]


def _easel(easels: OwnEasels, study: str) -> Easel:
    return easels.find(study)


OpenEasel = Annotated[Easel, Depends(_easel)]


@router.get("")
def choices() -> State:
    return {"plans": PLANS, "criteria": CRITERIA, "curves": {a: curve(a) for a in ACTIVATIONS}}


@router.post("/uploaded", dependencies=[WORKS])
def upload(easels: OwnEasels, upload: Upload) -> State:
    return easels.set_up(Easel.of_file(upload))


@router.post("/built", dependencies=[WORKS])
def build(easels: OwnEasels, order: Order, blind: bool = False) -> State:
    return easels.set_up(Easel(Study(Subject.built(**dict(order)), Framing(), blind)))


@router.post("/studies/{study}", dependencies=[WORKS])
def reframe(easels: OwnEasels, easel: OpenEasel, framing: Framing, blind: bool = False) -> State:
    return easels.set_up(Easel(Study(easel.study.subject, framing, blind), easel.original))


@router.get("/studies/{study}/tiles/{view}")
def tile(
    easels: OwnEasels,
    easel: OpenEasel,
    view: Literal["picture", "added", "difference", "kept"],
    wanted: WantedTile,
    panel: str = "ruin",
    other: str = "ruin",
) -> Response:
    study, fill = easel.study, easel.panel(panel)
    overlay = {
        "added": overlays.added_overlay(fill, fill),
        "difference": overlays.difference_overlay(fill, easel.panel(other)),
        "kept": overlays.marks_overlay(study.kept),
    }
    return wanted.answer(overlay.get(view, fill), easels.pyramid(fill.wall.bounds), easels.tags)


@router.get("/studies/{study}/sheet", dependencies=[WORKS])
def sheet(easel: OpenEasel) -> Response:
    return download(f"{easel.stem}-sheet.png", lambda path: write_sheet(easel.study, path))


@router.get("/studies/{study}/picture", dependencies=[WORKS])
def picture(easel: OpenEasel, panel: str) -> Response:
    fill = easel.panel(panel)
    return download(f"{easel.stem}-{panel}{easel.suffix}", lambda path: write_restored(fill, path))


@router.post("/studies/{study}/rating", dependencies=[STORES])
def rate(folder: OwnFolder, easel: OpenEasel, review: Review) -> dict[str, str]:
    """Answers with what each letter stood for."""
    RatingBook(folder / "ratings").save(easel.id, easel.study.rating(review.rater, review.opinions))
    return {label: result.method.model for label, result in easel.study.results.items()}


@router.get("/rankings")
def rater_rankings(folder: OwnFolder, rater: str) -> State:
    book = RatingBook(folder / "ratings").ratings()
    own = [rating for rating in book if rating.rater == rater.strip()]
    by_rater, by_metric = rankings(own)
    return {
        "count": len(own),
        "scored": sum(each.panels[0].masked_ssim is not None for each in own),
        "all": len(book),
        "rater": by_rater,
        "metric": by_metric,
    }


@router.get("/ratings")
def ratings(folder: OwnFolder) -> Response:
    return download("ratings.csv", RatingBook(folder / "ratings").write_csv)
