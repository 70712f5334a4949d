"""What an expert adds to the marks: guide lines, source areas and recolourings.

Python, the commands and the journal all use these classes. `kind` tells them apart in JSON.
"""

from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike

from engine.arguments import check
from engine.errors import InputError
from engine.imaging.arrays import array_of
from engine.imaging.outlines import MAX_RADIUS, Lasso, Outline, Point
from engine.limits import LOCAL, MAX_COORDINATE

Mirror = Literal["none", "left-right", "top-bottom"]
Shape = TypeVar("Shape", bound=Outline, covariant=True)


def points_of(name: str, values: ArrayLike) -> tuple[Point, ...]:
    """Lists and arrays become tuples, which can be compared."""
    points = array_of(name, values).astype(np.float64)
    if points.shape[1:] != (2,) or not points.size or not np.isfinite(points).all():
        raise InputError("A point is an x and a y, in pixels.")
    if len(points) > LOCAL.stroke_points:
        raise InputError(f"A line has at most {LOCAL.stroke_points:,} points.")
    if np.abs(points).max() > MAX_COORDINATE:
        raise InputError(f"A point lies at most {MAX_COORDINATE:,.0f} px from the corner.")
    return tuple((x, y) for x, y in points.tolist())


@dataclass(frozen=True)
class Guide:
    """A line that the fill is to follow."""

    points: tuple[Point, ...]
    colour: tuple[int, int, int]  # sRGB
    radius: float = 1.5
    kind: Literal["guide"] = field(default="guide", kw_only=True, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "points", points_of("points", self.points))
        object.__setattr__(self, "colour", tuple(array_of("colour", self.colour).ravel().tolist()))
        if len(self.colour) != 3 or not all(0 <= level <= 255 for level in self.colour):
            raise InputError("A guide's colour is red, green and blue, each from 0 to 255.")
        if not 0 < check("radius", self.radius, float) <= MAX_RADIUS:
            raise InputError(f"A guide's radius is above 0 and at most {MAX_RADIUS} px.")


@dataclass(frozen=True)
class Source:
    """The loss that lies under `loss` is to be filled from the paint round `paint`."""

    loss: Point
    paint: Point
    mirror: Mirror = "none"
    kind: Literal["source"] = field(default="source", kw_only=True, repr=False)

    def __post_init__(self) -> None:
        for name in ("loss", "paint"):
            object.__setattr__(self, name, *points_of(name, [getattr(self, name)]))
        if check("mirror", self.mirror, str) not in get_args(Mirror):
            raise InputError(f"A source's mirror is one of {', '.join(get_args(Mirror))}.")


@dataclass(frozen=True)
class Recolouring(Generic[Shape]):
    """The faded or sooty paint in `area` is to be brought toward that in `sample`."""

    area: Shape
    sample: Shape  # sound paint, like what the area once was
    kind: Literal["recolour"] = field(default="recolour", kw_only=True, repr=False)

    def __post_init__(self) -> None:
        for outline in (self.area, self.sample):
            if isinstance(outline, Lasso):
                points_of("points", outline.points)


Steer = Guide | Source | Recolouring[Lasso]
