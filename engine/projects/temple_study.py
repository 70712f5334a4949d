"""An architect's study of one ruin: its four reconstructions, side by side."""

import random
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, NamedTuple

from pydantic import Field

from engine.datasets.doric.cameras import perspective_of
from engine.datasets.doric.order import Plan
from engine.datasets.doric.renderer import render
from engine.datasets.doric.site import Site
from engine.errors import InputError
from engine.evaluation.metrics import ssim
from engine.evaluation.ratings import LETTERS, Opinion, Panel, Rating
from engine.evaluation.temple_scores import temple_scores
from engine.imaging.fill import Fill
from engine.imaging.provenance import Method
from engine.imaging.pyramid import srgb_overview
from engine.imaging.rects import Rect
from engine.imaging.wall import Wall
from engine.networks.blueprints import ACTIVATIONS
from engine.networks.catalogue import variant
from engine.networks.compute import DEFAULT_COMPUTE, Compute
from engine.projects.edits import Brush, Record
from engine.projects.history import History
from engine.projects.versions import Version
from engine.temples.reconstruction import OVERVIEW, reconstruction_of

RENDER_SIDE = 512
SMALLEST_CROP = 32


@dataclass(frozen=True)
class Subject:
    """A picture of a ruin, and of the complete temple where that is known."""

    name: str
    ruin: Wall
    complete: Wall | None = None

    @staticmethod
    def built(seed: int, plan: Plan, degree: int, bearing: int) -> "Subject":
        """A rendered temple, ruined to `degree` and seen from `bearing`."""
        site = Site(seed, plan)
        ruin, complete = (render(site, d, [bearing], RENDER_SIDE)[0] for d in (degree, 0))
        name = f"{plan}-{seed}-degree{degree}-{bearing}-{perspective_of(bearing)}"
        return Subject(name, Wall.from_array(ruin), Wall.from_array(complete))


class Framing(Record):
    """What the architect has drawn."""

    crop: Rect | None = None  # the part that the generators see
    kept: Annotated[tuple[Brush, ...], Field(max_length=500)] = ()  # strokes that lock the picture


class StudyResult(NamedTuple):
    """One generator's reconstruction."""

    fill: Fill
    method: Method
    seconds: float
    scores: dict[str, float]  # where the truth is known


class TempleStudy:
    """One ruin through each generator.

    With a `shuffle` it is blind: the generators are called by letters, in the order of that seed.
    """

    def __init__(
        self,
        subject: Subject,
        framing: Framing,
        shuffle: str | None = None,
        compute: Compute = DEFAULT_COMPUTE,
    ) -> None:
        self._compute = compute
        self.subject, self.shuffle, bounds = subject, shuffle, subject.ruin.bounds
        self.frame = (framing.crop or bounds) & bounds
        if framing.crop and min(self.frame.shape) < SMALLEST_CROP:
            raise InputError("A crop needs at least {0} px of the picture each way.", SMALLEST_CROP)
        self.kept: Version = History().after(*framing.kept).version
        drawn = [
            word
            for word, used in [("cropped", framing.crop), ("partly kept", framing.kept)]
            if used
        ]
        self.title = ", ".join([subject.name, *drawn])
        if subject.complete:
            before, truth = (wall.read(self.frame) for wall in (subject.ruin, subject.complete))
            self._untouched_ssim = 100 * ssim(before, truth)
        self._seen = Wall.from_array(srgb_overview(subject.ruin.cropped(self.frame), OVERVIEW))
        order = random.Random(shuffle).sample(ACTIVATIONS, len(LETTERS)) if shuffle else ACTIVATIONS
        labels = LETTERS if shuffle else ACTIVATIONS
        self.results = {label: self._result(a) for label, a in zip(labels, order, strict=True)}
        self.panels = {"ruin": Fill(subject.ruin, {})}
        self.panels |= {label: result.fill for label, result in self.results.items()}
        if subject.complete:
            self.panels["truth"] = Fill(subject.complete, {})

    def rating(self, rater: str, opinions: dict[str, Opinion]) -> Rating:
        """The rater's `opinions` of the lettered panels, with the models behind them."""
        if not self.shuffle or opinions.keys() != self.results.keys():
            raise InputError("A review rates each panel of a blind study.")
        panels = [
            Panel(
                **dict(opinions[label]),
                model=result.method.model,
                weights=result.method.weights,
                masked_ssim=result.scores.get("masked_ssim"),
            )
            for label, result in self.results.items()
        ]
        return Rating(rater=rater, ruin=self.title, time=datetime.now(UTC), panels=panels)

    def _result(self, activation: str) -> StudyResult:
        ruin, complete, started = self.subject.ruin, self.subject.complete, time.perf_counter()
        reconstruction = reconstruction_of(
            self._seen, variant("temples", activation), compute=self._compute
        )
        fill = reconstruction.over(ruin, self.frame, self.kept.marks)
        seconds, scores = time.perf_counter() - started, {}
        if complete:
            rebuilt, before, truth = (each.read(self.frame) for each in (fill, ruin, complete))
            scores = temple_scores(rebuilt, before, truth)
            scores["gain"] = scores["ssim"] - self._untouched_ssim
        return StudyResult(fill, reconstruction.method, seconds, scores)
