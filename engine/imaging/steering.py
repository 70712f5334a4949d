"""What an expert adds to the marks: guide lines, choices of paint, cloning and recolourings.

Python, the commands and the journal all use these classes. `kind` tells them apart in JSON.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike

from engine.arguments import check
from engine.errors import InputError
from engine.imaging.arrays import array_of
from engine.imaging.outlines import MAX_RADIUS, Lasso, Outline, Point
from engine.imaging.raster import coverage
from engine.imaging.rects import TILE, Mask, Rect, paste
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
    """The loss that lies under `loss` is to be filled from the paint round `paint`.

    Seen from the loss, that paint is mirrored, then turned clockwise by `angle` degrees, and
    `scale` times as large.
    """

    loss: Point
    paint: Point
    mirror: Mirror = "none"
    angle: float = 0
    scale: float = 1
    kind: Literal["source"] = field(default="source", kw_only=True, repr=False)

    def __post_init__(self) -> None:
        for name in ("loss", "paint"):
            object.__setattr__(self, name, *points_of(name, [getattr(self, name)]))
        if check("mirror", self.mirror, str) not in get_args(Mirror):
            raise InputError(f"A source's mirror is one of {', '.join(get_args(Mirror))}.")
        if not abs(check("angle", self.angle, float)) <= 360:
            raise InputError("A source's angle is from -360 to 360 degrees.")
        if not 0.5 <= check("scale", self.scale, float) <= 2:
            raise InputError("A source's scale is from 0.5 to 2.")


@dataclass(frozen=True)
class Quiet:
    """The loss that lies under `loss` is to take plain grounds, and no repeat."""

    loss: Point
    kind: Literal["quiet"] = field(default="quiet", kw_only=True, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "loss", *points_of("loss", [self.loss]))


@dataclass(frozen=True)
class Sampling(Generic[Shape]):
    """Paint is to be borrowed only from `area` or, unless it is `allowed`, never from there.

    That holds for the loss under `loss`, or with None for the whole wall.
    """

    area: Shape
    allowed: bool = True
    loss: Point | None = None
    kind: Literal["sampling"] = field(default="sampling", kw_only=True, repr=False)

    def __post_init__(self) -> None:
        if isinstance(self.area, Lasso):
            points_of("points", self.area.points)
        if self.loss is not None:
            object.__setattr__(self, "loss", *points_of("loss", [self.loss]))


def forbidden(samplings: Sequence[Sampling[Outline]], rect: Rect, factor: int) -> Mask:
    """What may not be borrowed, in `rect` of the wall that is `factor` times smaller.

    Allowed areas add up, and a forbidden one outranks them.
    """
    reduced, whole = np.zeros(rect.shape, np.bool_), rect.enlarged(factor)
    for tile in whole.tiles(max(TILE, factor)) if samplings else ():
        part = tile & whole
        mask = np.full(part.shape, any(each.allowed for each in samplings))
        for each in sorted(samplings, key=lambda each: not each.allowed):
            if any(box.meets(part) for box in each.area.footprint()):
                mask[each.area.read(part)] = not each.allowed
        paste(coverage(mask, factor) > 0, part.reduced(factor), reduced, rect)
    return reduced


@dataclass(frozen=True)
class Clone:
    """A stroke of the clone brush. Each pixel under it takes the paint that lies `offset` away."""

    points: tuple[Point, ...]
    radius: float
    offset: tuple[int, int]  # whole pixels, so that nothing is resampled
    softness: float = 0.5  # the share of the radius over which it fades
    kind: Literal["clone"] = field(default="clone", kw_only=True, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "points", points_of("points", self.points))
        ((x, y),) = points_of("offset", [self.offset])
        object.__setattr__(self, "offset", (round(x), round(y)))
        if not 0 < check("radius", self.radius, float) <= MAX_RADIUS:
            raise InputError(f"A clone brush's radius is above 0 and at most {MAX_RADIUS} px.")
        if not 0 <= check("softness", self.softness, float) <= 1:
            raise InputError("A clone brush's softness is from 0 to 1.")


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


Steer = Guide | Source | Quiet | Sampling[Lasso] | Clone | Recolouring[Lasso]
