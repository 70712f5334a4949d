"""What each layer of the canvas shows."""

import secrets
from typing import Literal

import numpy as np

from engine.errors import InputError
from engine.imaging.fill import Fill
from engine.imaging.formats import encode
from engine.imaging.pyramid import Layer
from engine.imaging.raster import rounded
from engine.imaging.rects import TILE, Rect
from engine.imaging.wall import Wall
from engine.projects import overlays
from studio.canvas.desk import Desk

View = Literal[
    "original", "restored", "compared", "underlay", "marks", "pending", "added", "uncertainty"
]


class TileRequest:
    """Its `tag` is known before anything is drawn, so an unchanged tile costs nothing."""

    def __init__(self, desk: Desk, view: View, level: int, column: int, row: int) -> None:
        self.pyramid, self.level = desk.bench.pyramid, level
        self.tile = Rect(column, row, column + 1, row + 1).enlarged(TILE)
        if not self.tile.meets(self.pyramid.bounds.reduced(2**level)):
            raise InputError("That tile lies outside the picture.")
        self.layer, self.wall = _layer(desk, view)
        key = level, self.tile, self.pyramid.state(self.layer, level, self.tile)
        self.tag = desk.tags.get(key, lambda: f'"{secrets.token_hex(8)}"')

    def png(self) -> bytes:
        pixels = self.pyramid.tile(self.layer, self.level, self.tile)
        if self.wall is None:
            return encode(overlays.straightened(pixels))
        colour = self.wall.colour
        shown = colour.to_srgb(pixels)
        if self.wall.has_alpha:
            shown = np.dstack(
                [shown, rounded(pixels[..., colour.channels] * (255 / colour.peak), np.uint8)]
            )
        return encode(shown)


def _layer(desk: Desk, view: View) -> tuple[Layer, Wall | None]:
    """A picture comes with its wall, and an overlay with None."""
    version, shown = desk.project.history.version, desk.shown
    match view:
        case "marks":
            return overlays.marks_overlay(version), None
        case "pending":
            return overlays.marks_overlay(version, waiting_for=shown.mimetic), None
        case "added":
            return overlays.added_overlay(shown.mimetic), None
        case "uncertainty":
            return overlays.uncertainty_overlay(shown.mimetic), None
        case "underlay":
            fill = Fill(desk.project.companion("underlay") or desk.project.wall, {})
        case _:
            fill = {
                "original": desk.bench.original,
                "restored": shown.finished,
                "compared": desk.compared,
            }[view]
    return Layer.of(fill), fill.wall
