"""Routes of the temple tab."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Response
from pydantic import Field

from engine.datasets.doric.order import PLANS, Plan
from engine.errors import InputError
from engine.evaluation.ratings import CRITERIA, Opinion, Rater, RatingBook, rankings
from engine.imaging.formats import lossless_suffix
from engine.imaging.writing import write_restored
from engine.networks.activations import curve
from engine.networks.blueprints import ACTIVATIONS
from engine.projects import overlays
from engine.projects.edits import Record
from engine.projects.sheet import write_sheet
from engine.projects.study import Framing, Study, Subject
from studio.canvas.downloads import download
from studio.canvas.easel import Easel
from studio.canvas.tiles import WantedTile
from studio.canvas.uploads import Upload
from studio.canvas.visitors import STORES, WORKS, OwnFolder, ThisStudio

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


def _easel(studio: ThisStudio, folder: OwnFolder, study: str) -> Easel:
    def gone() -> Easel:
        raise InputError("That study is no longer open; open the ruin again.")

    return studio.easels.get(folder / study, gone)


OpenEasel = Annotated[Easel, Depends(_easel)]


def _set_up(studio: ThisStudio, folder: OwnFolder, easel: Easel) -> State:
    return studio.easels.get(folder / easel.id, lambda: easel).state()


@router.get("")
def choices() -> State:
    return {"plans": PLANS, "criteria": CRITERIA, "curves": {a: curve(a) for a in ACTIVATIONS}}


@router.post("/uploaded", dependencies=[WORKS])
def upload(studio: ThisStudio, folder: OwnFolder, upload: Upload) -> State:
    return _set_up(studio, folder, Easel.of_file(upload))


@router.post("/built", dependencies=[WORKS])
def build(studio: ThisStudio, folder: OwnFolder, order: Order, blind: bool = False) -> State:
    return _set_up(studio, folder, Easel(Study(Subject.built(**dict(order)), Framing(), blind)))


@router.post("/studies/{study}", dependencies=[WORKS])
def reframe(
    studio: ThisStudio, folder: OwnFolder, easel: OpenEasel, framing: Framing, blind: bool = False
) -> State:
    return _set_up(
        studio, folder, Easel(Study(easel.study.subject, framing, blind), easel.original)
    )


@router.get("/studies/{study}/tiles/{view}")
def tile(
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
    return wanted.answer(overlay.get(view, fill), study.pyramid, easel.tags)


@router.get("/studies/{study}/sheet", dependencies=[WORKS])
def sheet(easel: OpenEasel) -> Response:
    return download(f"{easel.stem}-sheet.png", lambda path: write_sheet(easel.study, path))


@router.get("/studies/{study}/picture", dependencies=[WORKS])
def picture(easel: OpenEasel, panel: str) -> Response:
    fill = easel.panel(panel)
    suffix = lossless_suffix(fill.wall.image) if easel.original else ".png"
    return download(f"{easel.stem}-{panel}{suffix}", lambda path: write_restored(fill, path))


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
    return {"count": len(own), "all": len(book), "rater": by_rater, "metric": by_metric}


@router.get("/ratings")
def ratings(folder: OwnFolder) -> Response:
    return download("ratings.csv", RatingBook(folder / "ratings").write_csv)
