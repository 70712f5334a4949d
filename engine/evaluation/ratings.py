"""The temple paper's expert review (section 3.2): blind ratings on its six criteria."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, get_args

import numpy as np
from pydantic import BaseModel, Field, StringConstraints, ValidationError

from engine.errors import InputError
from engine.files import replacing
from engine.spreadsheets import write_csv

Criterion = Literal["background", "general shape", "shadows", "interior", "detail", "sharpness"]
CRITERIA: tuple[Criterion, ...] = get_args(Criterion)
LETTERS = "ABCD"  # of the panels
Rater = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]


class Opinion(BaseModel):
    """A rater's marks for one reconstruction, from 1 to 5."""

    marks: Annotated[dict[Criterion, Annotated[int, Field(ge=1, le=5)]], Field(min_length=6)]
    comment: Annotated[str, StringConstraints(max_length=5_000)] = ""


class Panel(Opinion):
    """An opinion, with the model that it turned out to be of."""

    model: str
    weights: str | None
    masked_ssim: float | None  # where the truth is known


class Rating(BaseModel):
    """One rater's opinion of all the reconstructions of one ruin."""

    format: Literal[1] = 1
    rater: Rater
    ruin: str
    time: datetime
    panels: list[Panel]  # in the order shown


class Standing(NamedTuple):
    """One model's score in a ranking."""

    model: str
    score: float


class RatingBook:
    """A folder with one file a rating, so that a rating which is sent twice counts once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def save(self, identifier: str, rating: Rating) -> None:
        """Keep a rating, in place of any with the same identifier."""
        with replacing(self.folder / f"{identifier}.json") as draft:
            draft.write_text(rating.model_dump_json(indent=1), "utf-8")

    def ratings(self) -> list[Rating]:
        """All of them, oldest first."""
        return sorted(map(_read, self.folder.glob("*.json")), key=lambda rating: rating.time)

    def write_csv(self, path: Path) -> None:
        """Write the ratings as a spreadsheet."""
        header = [
            "rater",
            "time",
            "ruin",
            "panel",
            "model",
            "weights",
            *CRITERIA,
            "masked_ssim",
            "comment",
        ]
        rows = (
            [
                rating.rater,
                rating.time.isoformat(),
                rating.ruin,
                letter,
                panel.model,
                panel.weights,
                *(panel.marks[criterion] for criterion in CRITERIA),
                panel.masked_ssim,
                panel.comment,
            ]
            for rating in self.ratings()
            for letter, panel in zip(LETTERS, rating.panels, strict=False)
        )
        write_csv(path, header, rows)


def rankings(ratings: Sequence[Rating]) -> tuple[list[Standing], list[Standing]]:
    """By the mean mark, and by masked SSIM on the same pictures."""
    panels = [panel for rating in ratings for panel in rating.panels]
    return (
        _ranked((panel.model, mark) for panel in panels for mark in panel.marks.values()),
        _ranked((p.model, p.masked_ssim) for p in panels if p.masked_ssim is not None),
    )


def _ranked(scores: Iterable[tuple[str, float]]) -> list[Standing]:
    by_model = defaultdict(list)
    for model, score in scores:
        by_model[model].append(score)
    standings = (Standing(model, float(np.mean(each))) for model, each in by_model.items())
    return sorted(standings, key=lambda standing: (-standing.score, standing.model))


def _read(path: Path) -> Rating:
    try:
        return Rating.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise InputError(f"The rating {path.name} is damaged, or from a newer Intonaco.") from error
