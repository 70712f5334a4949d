"""What the page is told of ruins and ratings."""

from engine.datasets.doric.order import Plan
from engine.evaluation.ratings import Criterion
from studio.web.responses import Answer, Picture


class TempleChoices(Answer):
    """What the temple tab offers."""

    plans: list[Plan]
    criteria: list[Criterion]
    curves: dict[str, list[list[float]]]  # of the activation functions


class Figures(Answer):
    """Of one reconstruction. The scores need a truth."""

    added: float  # percent of the frame
    seconds: float
    ssim: float | None
    gain: float | None
    masked_ssim: float | None


class StudyState(Picture):
    """All that the page shows of a study, but its pictures."""

    id: str
    name: str
    frame: tuple[int, int, int, int]
    blind: bool
    panels: list[str]
    reconstructions: list[str]
    lost: list[str]  # what a download lacks of the original
    figures: dict[str, Figures]  # none while it is blind


class Rankings(Answer):
    """The models in one rater's order, and in the metric's."""

    count: int  # of the rater's ratings
    scored: int  # those with a truth
    all: int  # by any rater
    rater: list[tuple[str, float]]
    metric: list[tuple[str, float]]
