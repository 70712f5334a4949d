"""The plans and proportions of the Doric order. The unit is the spacing of two columns."""

from dataclasses import dataclass
from typing import Literal, get_args

from numpy.random import Generator

Plan = Literal["in-antis", "prostyle", "amphiprostyle", "peripteral"]
PLANS: tuple[Plan, ...] = get_args(Plan)
FRONT_COLUMNS: dict[Plan, tuple[int, ...]] = {
    "in-antis": (2, 2, 4),
    "prostyle": (4, 4, 6),
    "amphiprostyle": (4, 4, 6),
    "peripteral": (4, 6, 6, 6, 8),
}


@dataclass(frozen=True)
class Design:
    """x runs across the front, y up, and z from the rear to the front."""

    plan: Plan
    across: int  # bays
    along: int
    diameter: float  # at the foot of a column
    height: float  # of a column, with its capital
    step: float  # the height of each of the three
    pitch: float  # of the roof

    @property
    def course(self) -> float:
        """The height of the architrave, and of the frieze."""
        return 0.17 * self.height

    @property
    def eaves(self) -> float:
        """The height of the roof's lower edge."""
        return self.height + 2.35 * self.course

    @property
    def ridge(self) -> float:
        """The height of the roof's top."""
        return self.eaves + self.pitch * (self.across / 2 + self.diameter)


def design(rng: Generator, plan: Plan) -> Design:
    """Random proportions for a temple of that plan."""
    front = int(rng.choice(FRONT_COLUMNS[plan]))
    across = front + 1 if plan == "in-antis" else front - 1
    if plan == "peripteral":  # classically, twice the front's columns and one more
        along = 2 * front - int(rng.integers(0, 3))
    else:
        along = round(across * rng.uniform(1.3, 1.7))
    diameter = rng.uniform(0.41, 0.47)
    return Design(
        plan,
        across,
        along,
        diameter,
        height=diameter * rng.uniform(4.9, 5.6),
        step=rng.uniform(0.1, 0.13),
        pitch=rng.uniform(0.23, 0.27),
    )
