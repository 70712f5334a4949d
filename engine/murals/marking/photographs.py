"""A wall as the search for damage reads it: in sRGB, at any level of a pyramid."""

from typing import NamedTuple

import cv2
import numpy as np

from engine.errors import InputError
from engine.imaging.fill import Fill
from engine.imaging.outlines import Point, bounds_of
from engine.imaging.pyramid import Layer, Pyramid
from engine.imaging.raster import resampled
from engine.imaging.rects import Mask, Pixels, Rect
from engine.imaging.wall import Wall

MARGIN = 4  # px; what is worked out for a tile reaches this far into its neighbours
WEIGHTS = np.array([0.6, 1, 1], np.float32)  # of L, a and b: plaster varies most in lightness


class Photograph(NamedTuple):
    """A wall, with the pyramid that keeps its smaller copies."""

    wall: Wall
    pyramid: Pyramid

    @staticmethod
    def of(wall: Wall) -> "Photograph":
        """With a pyramid of its own."""
        return Photograph(wall, Pyramid(wall.bounds))

    def bounds(self, level: int) -> Rect:
        """The whole picture at that level."""
        return self.wall.bounds.reduced(2**level)

    def frame(self, level: int, tile: Rect) -> Rect:
        """A tile with its margin."""
        return tile.grown(MARGIN) & self.bounds(level)

    def srgb(self, level: int, rect: Rect) -> Pixels:
        """`rect` of that level."""
        return self.wall.colour.to_srgb(self._pixels(level, rect))

    def painted(self, level: int, rect: Rect) -> Mask:
        """Where the picture is not transparent."""
        if not self.wall.has_alpha and self.wall.nodata is None:
            return np.ones(rect.shape, np.bool_)
        return ~self.wall.transparent(self._pixels(level, rect))

    def overview(self, side: int) -> Pixels:
        """The whole picture in sRGB, reduced to `side` px long if it is longer."""
        pixels = self.pyramid.overview(Layer.of(Fill(self.wall, {})), 2 * side)
        scale = min(side / max(pixels.shape[:2]), 1)
        size = [max(round(scale * each), 1) for each in pixels.shape[1::-1]]
        return cv2.resize(self.wall.colour.to_srgb(pixels), size, interpolation=cv2.INTER_AREA)

    def part_of(self, overview: Pixels, level: int, rect: Rect) -> Pixels:
        """`rect` of that level, from a map of the whole picture."""
        scales = np.divide(overview.shape[1::-1], self.wall.bounds[2:]) * 2**level
        return resampled(overview, scales, rect)

    def _pixels(self, level: int, rect: Rect) -> Pixels:
        if level == 0:
            return self.wall.read(rect)
        return self.pyramid.read(Layer.of(Fill(self.wall, {})), level, rect)


def lab_of(srgb: Pixels) -> Pixels:
    """CIELAB, in float32."""
    return cv2.cvtColor(srgb / np.float32(255), cv2.COLOR_RGB2Lab)


def pixel_under(spot: Point, frame: Rect) -> tuple[int, int]:
    """Its row and column in `frame`. A spot that lies outside is refused."""
    if not bounds_of([spot]).meets(frame):
        raise InputError("That spot lies outside the picture.")
    return int(spot[1]) - frame.top, int(spot[0]) - frame.left
