"""Routes of the temple tab."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Response
from pydantic import Field

from engine.datasets.doric.order import PLANS, Plan
from engine.evaluation.ratings import CRITERIA, Opinion, Rater, RatingBook, rankings
from engine.imaging.writing import write_restored
from engine.networks.activations import curve
from engine.networks.blueprints import ACTIVATIONS
from engine.projects import overlays
from engine.projects.edits import Record
from engine.projects.sheet import write_sheet
from engine.projects.temple_study import Framing, Subject, TempleStudy
from studio.web.responses.temples import Rankings, StudyState, TempleChoices
from studio.web.routes.dependencies import STORES, WORKS, OwnFolder, ThisStudio
from studio.web.routes.downloads import download
from studio.web.routes.tiles import WantedTile
from studio.web.routes.uploads import Upload
from studio.web.sessions.temples import TempleSession, TempleSessions

router = APIRouter(prefix="/temples")


class TempleToBuild(Record):
    """Which temple to render, how ruined, and from where."""

    seed: Annotated[int, Field(ge=0, le=2**31)]
    plan: Plan
    degree: Annotated[int, Field(ge=0, le=3)]
    bearing: Annotated[int, Field(ge=0, lt=360)]


class Review(Record):
    """One rater's opinion of each lettered panel."""

    rater: Rater
    opinions: dict[str, Opinion]


def _sessions(studio: ThisStudio, folder: OwnFolder) -> TempleSessions:
    return studio.temples.get(folder, TempleSessions)


OwnSessions = Annotated[TempleSessions, Depends(_sessions)]


def _session(sessions: OwnSessions, study: str) -> TempleSession:
    return sessions.find(study)


ThisSession = Annotated[TempleSession, Depends(_session)]


@router.get("")
def choices() -> TempleChoices:
    """What the temple tab offers."""
    curves = {str(each): curve(each) for each in ACTIVATIONS}
    return TempleChoices(plans=list(PLANS), criteria=list(CRITERIA), curves=curves)


@router.post("/uploaded", dependencies=[WORKS])
def upload(studio: ThisStudio, sessions: OwnSessions, upload: Upload) -> StudyState:
    """Study a photograph of a ruin."""
    return sessions.add(TempleSession.of_file(upload, studio.limits, studio.compute))


@router.post("/built", dependencies=[WORKS])
def build(studio: ThisStudio, sessions: OwnSessions, temple: TempleToBuild) -> StudyState:
    """Study a rendered ruin."""
    study = TempleStudy(Subject.built(**dict(temple)), Framing(), compute=studio.compute)
    return sessions.add(TempleSession(study))


@router.post("/studies/{study}", dependencies=[WORKS])
def reframe(
    studio: ThisStudio,
    sessions: OwnSessions,
    session: ThisSession,
    framing: Framing,
    shuffle: Annotated[str | None, Query(pattern="^[0-9a-f]{32}$")] = None,
) -> StudyState:
    """Study the same ruin again, with another crop or other kept parts, or blind."""
    framing.check_within(studio.limits)
    study = TempleStudy(session.study.subject, framing, shuffle, studio.compute)
    return sessions.add(TempleSession(study, session.original))


@router.get("/studies/{study}/tiles/{view}")
def tile(
    sessions: OwnSessions,
    session: ThisSession,
    view: Literal["picture", "added", "difference", "kept"],
    wanted: WantedTile,
    panel: str = "ruin",
    other: str = "ruin",
) -> Response:
    """One tile of a panel, or of an overlay on it."""
    study, fill = session.study, session.panel(panel)
    overlay = {
        "added": overlays.added_overlay(fill, fill),
        "difference": overlays.difference_overlay(fill, session.panel(other)),
        "kept": overlays.marks_overlay(study.kept),
    }
    return wanted.answer(overlay.get(view, fill), sessions.pyramid(fill.wall.bounds), sessions.tags)


@router.get("/studies/{study}/sheet", dependencies=[WORKS])
def sheet(session: ThisSession) -> Response:
    """Download all the panels as one picture."""
    return download(f"{session.stem}-sheet.png", lambda path: write_sheet(session.study, path))


@router.get("/studies/{study}/picture", dependencies=[WORKS])
def picture(session: ThisSession, panel: str) -> Response:
    """Download one panel at full size."""
    fill = session.panel(panel)
    return download(
        f"{session.stem}-{panel}{session.suffix}", lambda path: write_restored(fill, path)
    )


@router.post("/studies/{study}/rating", dependencies=[STORES])
def rate(folder: OwnFolder, session: ThisSession, review: Review) -> dict[str, str]:
    """Answers with what each letter stood for. A study that was made again is rated only once."""
    rating = session.study.rating(review.rater, review.opinions)
    RatingBook(folder / "ratings").save(str(session.study.shuffle), rating)
    return {label: result.method.model for label, result in session.study.results.items()}


@router.get("/rankings")
def rater_rankings(folder: OwnFolder, rater: str) -> Rankings:
    """The models in the rater's order, and in the metric's."""
    book = RatingBook(folder / "ratings").ratings()
    own = [rating for rating in book if rating.rater == rater.strip()]
    by_rater, by_metric = rankings(own)
    scored = sum(each.panels[0].masked_ssim is not None for each in own)
    return Rankings(
        count=len(own), scored=scored, all=len(book), rater=[*by_rater], metric=[*by_metric]
    )


@router.get("/ratings")
def ratings(folder: OwnFolder) -> Response:
    """Download all the visitor's ratings."""
    return download("ratings.csv", RatingBook(folder / "ratings").write_csv)
