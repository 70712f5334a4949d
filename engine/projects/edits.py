"""Everything that a user can do to a project. A project's journal is a list of these.

The browser sends the same records, so they are checked in this one place.
"""

import zlib
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    field_validator,
)

from engine import limits
from engine.imaging.outlines import MAX_RADIUS, unpack
from engine.imaging.provenance import Method
from engine.imaging.rects import TILE
from engine.imaging.steering import Mirror
from engine.murals.finishing.finish_names import Finish
from engine.networks.catalogue import DEFAULT_MODEL

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
Layer = Annotated[str, StringConstraints(pattern=r"^[a-z0-9-]{1,40}$")]
Coordinate = Annotated[float, Field(ge=-limits.MAX_COORDINATE, le=limits.MAX_COORDINATE)]
Spot = tuple[Coordinate, Coordinate]
Radius = Annotated[float, Field(ge=0.5, le=MAX_RADIUS)]
Colour = Annotated[str, StringConstraints(pattern=r"^#[0-9a-fA-F]{6}$")]


def _within_the_limit(points: tuple[Spot, ...]) -> tuple[Spot, ...]:
    if len(points) > limits.current.stroke_points:
        raise ValueError(f"the limit is {limits.current.stroke_points:,} in one stroke")
    return points


Points = Annotated[tuple[Spot, ...], Field(min_length=1), AfterValidator(_within_the_limit)]


class Record(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", ser_json_bytes="base64", val_json_bytes="base64"
    )


class DamageClass(Record):
    id: Annotated[str, StringConstraints(pattern=r"^class-[a-z0-9-]{1,30}$")]
    name: Name
    colour: Colour
    visible: bool = True
    restored: bool = True  # else only recorded


# Faded, discoloured and retouched paint is still paint, so it starts as recorded only.
STARTING_CLASSES = tuple(
    DamageClass(id=f"class-{name.replace(' ', '-')}", name=name, colour=colour, restored=restored)
    for name, colour, restored in [
        ("crack", "#ff3b6b", True),
        ("crazing", "#ff9f1c", True),
        ("flaking", "#ffe135", True),
        ("paint loss", "#19d3ff", True),
        ("plaster loss", "#4d6bff", True),
        ("mould", "#35e06b", True),
        ("salts", "#c8fff4", True),
        ("fading", "#d9a7ff", False),
        ("discolouration", "#b5651d", False),
        ("old retouching", "#e040fb", False),
    ]
)
FIRST_CLASS = "class-paint-loss"


class Settings(Record):
    model: Name = DEFAULT_MODEL
    finish: Finish = "mimetic"
    classes: Annotated[tuple[DamageClass, ...], Field(min_length=1, max_length=64)] = (
        STARTING_CLASSES
    )
    pixels_per_cm: Annotated[float, Field(ge=1e-3, le=1e6)] | None = None

    @field_validator("classes")
    @classmethod
    def distinct(cls, classes: tuple[DamageClass, ...]) -> tuple[DamageClass, ...]:
        if len({each.id for each in classes}) < len(classes):
            raise ValueError("two classes have one id")
        return classes


class Drawing(Record):
    adds: tuple[Layer, ...] = ()
    erases: tuple[Layer, ...] = ()


class Brush(Drawing):
    kind: Literal["brush"] = "brush"
    points: Points
    radius: Radius


class Loop(Drawing):
    kind: Literal["lasso"] = "lasso"
    points: Points


class PackedTile(Record):
    column: Annotated[int, Field(ge=0, le=20_000)]
    row: Annotated[int, Field(ge=0, le=20_000)]
    mask: bytes
    values: bytes = b""  # of an accepted fill

    @field_validator("mask")
    @classmethod
    def unpacks(cls, mask: bytes) -> bytes:
        try:
            unpack(mask, (TILE, TILE))
        except zlib.error as error:
            raise ValueError("not a mask") from error
        return mask


class Area(Drawing):
    """An imported mask, or one whole loss."""

    kind: Literal["area"] = "area"
    tiles: tuple[PackedTile, ...]
    method: Method | None = None  # that made an accepted fill


class Grow(Record):
    kind: Literal["grow"] = "grow"
    radius: Annotated[int, Field(ge=1, le=32)]
    layers: tuple[Layer, ...]


class Proposal(Record):
    """Takes the place of the last proposal. With no tiles it only discards that."""

    kind: Literal["proposal"] = "proposal"
    tiles: tuple[PackedTile, ...] = ()
    like: Spot | None = None  # the wand's spot
    accepted_as: Layer | None = None  # a class of damage


class GuideLine(Record):
    kind: Literal["guide"] = "guide"
    points: Points
    radius: Radius
    colour: Colour


class SourceArea(Record):
    kind: Literal["source"] = "source"
    loss: Spot
    paint: Spot
    mirror: Mirror = "none"


class Recolour(Record):
    kind: Literal["recolour"] = "recolour"
    area: Points
    sample: Points


Steer = GuideLine | SourceArea | Recolour


class Withdraw(Record):
    kind: Literal["withdraw"] = "withdraw"
    steer: Annotated[Steer, Field(discriminator="kind")]


class Command(Record):
    """`restore` notes that the user has asked for a fill, so that it is there on reopening."""

    kind: Literal["undo", "redo", "clear", "restore"]


class Configure(Record):
    kind: Literal["settings"] = "settings"
    settings: Settings


class OnAlternative(Record):
    kind: Literal["keep", "recall", "discard"]
    name: Name


class Notes(Record):
    kind: Literal["notes"] = "notes"
    text: Annotated[str, StringConstraints(max_length=50_000)]


Edit = (
    Brush
    | Loop
    | Area
    | Grow
    | Proposal
    | Steer
    | Withdraw
    | Command
    | Configure
    | OnAlternative
    | Notes
)


class Entry(Record):
    """A line of the journal. An edit that is sent twice has one `id`, and counts once."""

    id: Annotated[str, StringConstraints(max_length=64)]
    edit: Annotated[Edit, Field(discriminator="kind")]
