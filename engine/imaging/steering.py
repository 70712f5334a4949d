"""What an expert adds to the marks: guide lines, source areas and recolourings."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from engine.errors import InputError
from engine.imaging.outlines import MAX_RADIUS, Outline, Point

Mirror = Literal["none", "left-right", "top-bottom"]


def _points(values: ArrayLike) -> tuple[Point, ...]:
    """Lists and arrays become tuples, which can be compared."""
    points = np.asarray(values, np.float64)
    if points.shape[1:] != (2,) or not points.size or not np.isfinite(points).all():
        raise InputError("A point is an x and a y, in pixels.")
    return tuple((x, y) for x, y in points.tolist())


@dataclass(frozen=True)
class Guide:
    """A line that the fill is to follow."""

    points: tuple[Point, ...]
    colour: tuple[int, int, int]  # sRGB
    radius: float = 1.5

    def __post_init__(self) -> None:
        object.__setattr__(self, "points", _points(self.points))
        object.__setattr__(self, "colour", tuple(np.ravel(self.colour).tolist()))
        if len(self.colour) != 3 or not all(0 <= level <= 255 for level in self.colour):
            raise InputError("A guide's colour is red, green and blue, each from 0 to 255.")
        if not 0 < self.radius <= MAX_RADIUS:
            raise InputError(f"A guide's radius is above 0 and at most {MAX_RADIUS} px.")


@dataclass(frozen=True)
class Source:
    """The loss that lies under `loss` is to be filled from the paint round `paint`."""

    loss: Point
    paint: Point
    mirror: Mirror = "none"

    def __post_init__(self) -> None:
        for name in ("loss", "paint"):
            object.__setattr__(self, name, *_points([getattr(self, name)]))
        if self.mirror not in get_args(Mirror):
            raise InputError(f"A source's mirror is one of {', '.join(get_args(Mirror))}.")


@dataclass(frozen=True, eq=False)
class Recolouring:
    area: Outline
    sample: Outline  # sound paint, like what the area once was
