"""What a project's journal stores: the effects of its commands.

An edit holds no rule and looks nothing up, so a journal means the same whatever the rules become.
"""

import zlib
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator

from engine.errors import InputError
from engine.imaging.accepted import AcceptedTile
from engine.imaging.outlines import MAX_RADIUS, Bitmap, unpack
from engine.imaging.rects import TILE, Rect
from engine.imaging.steering import Steer
from engine.limits import MAX_COORDINATE, MAX_SPECK, Limits
from engine.murals.finishing.finish_names import Finish
from engine.networks.catalogue import DEFAULT_MODEL

Identifier = Annotated[str, StringConstraints(min_length=1, max_length=64)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
Layer = Annotated[str, StringConstraints(pattern=r"^[a-z0-9-]{1,40}$")]
Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Spot = tuple[Coordinate, Coordinate]
Points = Annotated[tuple[Spot, ...], Field(min_length=1)]
Radius = Annotated[float, Field(ge=0.5, le=MAX_RADIUS)]
Reach = Annotated[float, Field(ge=0, le=2048)]  # px from a click
GrowthRadius = Annotated[int, Field(ge=1, le=32)]
Sensitivity = Annotated[float, Field(ge=0, le=1)]
SpeckSize = Annotated[int, Field(ge=0, le=MAX_SPECK)]  # px
HexColour = Annotated[str, StringConstraints(pattern=r"^#[0-9a-fA-F]{6}$")]
PixelsPerCm = Annotated[float, Field(ge=1e-3, le=1e6)]
NotesText = Annotated[str, StringConstraints(max_length=50_000)]
AnySteer = Annotated[Steer, Field(discriminator="kind")]
MAX_CLASSES = 64
MAX_PROPOSAL_GROWTH = 64  # px


class Record(BaseModel):
    """A value that is checked when it is made, never changes, and travels as JSON."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", ser_json_bytes="base64", val_json_bytes="base64"
    )

    def check_within(self, limits: Limits) -> None:
        """Refuse a record with too long a list of `points`, at any depth."""
        if _most_points(self.model_dump()) > limits.stroke_points:
            raise InputError("A line has at most {0} points.", f"{limits.stroke_points:,}")


def _most_points(value: object) -> int:
    if isinstance(value, dict):
        lengths = (len(v) if key == "points" else _most_points(v) for key, v in value.items())
        return max(lengths, default=0)
    return max(map(_most_points, value), default=0) if isinstance(value, tuple) else 0


class DamageClass(Record):
    """A row of the damage map. Its `id` is the layer that holds its marks."""

    id: Annotated[str, StringConstraints(pattern=r"^class-[a-z0-9-]{1,30}$")]
    name: Name
    colour: HexColour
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
    """The choices that hold for the whole wall."""

    model: Name = DEFAULT_MODEL
    finish: Finish = "mimetic"
    classes: Annotated[tuple[DamageClass, ...], Field(min_length=1, max_length=MAX_CLASSES)] = (
        STARTING_CLASSES
    )
    pixels_per_cm: PixelsPerCm | None = None

    @field_validator("classes")
    @classmethod
    def _distinct(cls, classes: tuple[DamageClass, ...]) -> tuple[DamageClass, ...]:
        if len({each.id for each in classes}) < len(classes):
            raise ValueError("two classes have one id")
        return classes


class Drawing(Record):
    """A shape that is erased from some layers of marks, then added to others."""

    adds: tuple[Layer, ...] = ()
    erases: tuple[Layer, ...] = ()


class Brush(Drawing):
    """A stroke with a round brush."""

    kind: Literal["brush"] = "brush"
    points: Points
    radius: Radius


class Loop(Drawing):
    """All that a lasso encloses."""

    kind: Literal["lasso"] = "lasso"
    points: Points


class PackedTile(Record):
    """One square of a mask."""

    column: Annotated[int, Field(ge=0, le=20_000)]
    row: Annotated[int, Field(ge=0, le=20_000)]
    mask: bytes

    @field_validator("mask")
    @classmethod
    def _unpacks(cls, mask: bytes) -> bytes:
        try:
            unpack(mask, (TILE, TILE))
        except zlib.error as error:
            raise ValueError("not a mask") from error
        return mask

    @property
    def square(self) -> Rect:
        """Its place on the wall."""
        return Rect(self.column, self.row, self.column + 1, self.row + 1).enlarged(TILE)


def packed_tiles(bitmap: Bitmap) -> tuple[PackedTile, ...]:
    """`bitmap` as the journal stores it."""
    return tuple(
        PackedTile(column=square.left // TILE, row=square.top // TILE, mask=mask)
        for square, mask in bitmap.tiles.items()
    )


class Area(Drawing):
    """Any shape at all, such as an imported mask or one whole loss."""

    kind: Literal["area"] = "area"
    tiles: tuple[PackedTile, ...]


class Acceptance(Record):
    """Filled pixels that are to stay as they are, with what made them."""

    kind: Literal["acceptance"] = "acceptance"
    tiles: tuple[AcceptedTile, ...]


class Grow(Record):
    """Widens all the marks in some layers."""

    kind: Literal["grow"] = "grow"
    radius: GrowthRadius
    layers: tuple[Layer, ...]


class Region(Record):
    """All that a lasso encloses."""

    points: Points


class Search(Record):
    """Takes the place of the last proposal. What it proposes follows from the dabs."""

    kind: Literal["search"] = "search"
    layer: Layer  # the class that is looked for
    sensitivity: Sensitivity
    like: Spot | None = None  # the wand's spot
    within: Region | None = None
    smallest: SpeckSize = 0
    growth: Annotated[int, Field(ge=0, le=MAX_PROPOSAL_GROWTH)] = 0


class Found(Drawing):
    """A proposal that was taken, with what made it, unless an earlier format did."""

    kind: Literal["found"] = "found"
    tiles: tuple[PackedTile, ...]
    search: Search | None
    detector: Identifier | None  # the checksum of its weights
    taught: bool = False  # by dabs or rejections, which may have been forgotten since
    read_underlay: bool = False


class Proposal(Record):
    """Discards the last proposal. In formats 1 to 3, its tiles were the next."""

    kind: Literal["proposal"] = "proposal"
    tiles: tuple[PackedTile, ...] = ()
    like: Spot | None = None  # the wand's spot


class OnSteer(Record):
    """Adds or withdraws a steer."""

    kind: Literal["steer", "withdraw"]
    steer: AnySteer


class Action(Record):
    """`restore` notes that the user has asked for a fill, so that it is there on reopening."""

    kind: Literal["undo", "redo", "clear", "restore"]


class Configure(Record):
    """Replaces the settings."""

    kind: Literal["settings"] = "settings"
    settings: Settings


class OnAlternative(Record):
    """Names the present version, returns to a named one, or forgets a name."""

    kind: Literal["keep", "recall", "discard"]
    name: Name


class Notes(Record):
    """Replaces the notes."""

    kind: Literal["notes"] = "notes"
    text: NotesText


MarkEdit = Brush | Loop | Area | Acceptance | Grow | Search | Found | Proposal
Edit = MarkEdit | OnSteer | Action | Configure | OnAlternative | Notes


class Entry(Record):
    """A line of the journal: one command's edits, which are undone together."""

    id: Identifier  # the command's, which counts once however often it is sent
    edits: tuple[Annotated[Edit, Field(discriminator="kind")], ...]
