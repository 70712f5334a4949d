"""What the page is told of one project."""

from collections import Counter

from engine.imaging.origins import Basis
from engine.imaging.outlines import Point
from engine.imaging.steering import Quiet, Source
from engine.murals.finishing.finish_names import Finish
from engine.projects.edits import AnySteer, Search, Settings
from engine.projects.overlays import BASES
from studio.web.responses import Answer, Picture


class LegendRow(Answer):
    """The area of a fill that has one basis."""

    label: str
    colour: str
    pixels: int


def legend(areas: Counter[Basis | None]) -> list[LegendRow]:
    """A row for each basis."""
    return [
        LegendRow(label=BASES[basis][0], colour=BASES[basis][1], pixels=pixels)
        for basis, pixels in areas.items()
    ]


class WaitingProposal(Answer):
    """A proposal that is neither added nor discarded."""

    search: Search | None  # an earlier format did not keep it
    edition: str  # changes with the proposal
    whole: bool  # whether all of it has been worked out
    empty: bool  # whether it is known to hold nothing


class CloneRun(Answer):
    """The clone strokes with one offset, which are too many to send with every state."""

    offset: tuple[int, int]
    start: Point
    strokes: int


class ProjectState(Picture):
    """All that the page shows of the project, but its pictures."""

    id: str
    name: str
    bits: int
    moment: float  # of this answer
    opened_at: float  # a server that has opened the project again has none of its fills
    shown_at: float  # when the restoration last changed
    settings: Settings
    alternatives: list[str]
    compared: list[str]  # the alternatives whose pictures are ready
    can_undo: bool
    can_redo: bool
    marked: bool
    marks_edition: str  # changes with the marks that are shown, but not with a dab
    proposal: WaitingProposal | None
    dabbed: bool
    steers: list[AnySteer]
    clones: list[CloneRun]
    idle_steers: int
    has_own_finishes: bool
    was_restored: bool
    up_to_date: bool  # whether the restoration is what an export would write
    filled: int  # pixels
    altered: int  # filled or recoloured
    middle_column: int  # of the altered pixels, half lie to its left
    conjecture: int
    legend: list[LegendRow]
    notes: str
    reference: bool
    underlay: bool


class Extent(Answer):
    """The area of one class of damage."""

    percent: float
    square_cm: float | None


class OwnFinish(Answer):
    """A loss that does not take the wall's finish."""

    finish: Finish
    point: Point


class Borrowing(Answer):
    """Paint that was copied from one place to another."""

    outline: list[Point]
    start: Point
    end: Point
    area: int
    by_hand: bool


class Loss(Answer):
    """Where the paint of one loss came from, and the other choices for it."""

    point: Point
    accepted: bool
    legend: list[LegendRow]
    borrowings: list[Borrowing]
    choices: list[Source | Quiet | None]  # None is the automatic fill
    chosen: int


class Scores(Answer):
    """Of the filled pixels."""

    psnr: float
    ssim: float
    ciede2000: float


class Trial(Answer):
    """One blind trial."""

    pictures: list[str]  # the true paint, hidden, and refilled
    scores: Scores
    telea: Scores


class Assessment(Answer):
    """A fill's true scores or, failing those, estimates."""

    truth: Scores | None
    trials: list[Trial]
    reference_refused: bool


class ModelRun(Answer):
    """One model's result in a comparison."""

    assessment: Assessment
    seconds: float
    filled: int


class Exported(Answer):
    """A file that waits to be downloaded."""

    name: str
    lost: list[str]  # what it lacks of the original
