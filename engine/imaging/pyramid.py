"""Any picture at any power-of-two scale. Level n is 2**n times smaller than level 0."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from itertools import groupby

import numpy as np

from engine.caching import Cache
from engine.imaging.fill import Fill
from engine.imaging.raster import shrink
from engine.imaging.rects import TILE, Pixels, Rect
from engine.imaging.wall import Wall

FINE_MEGABYTES, COARSE_MEGABYTES = 96, 192  # for level 1, and for all above it


@dataclass(frozen=True)
class Layer:
    """A picture that is read by rectangle, and can say when a part has changed."""

    read: Callable[[Rect], Pixels]
    # Equal for two reads only if they give the same pixels; None where an overlay has nothing.
    state: Callable[[Rect], Hashable]
    sketch: Callable[[Rect, int], Pixels] | None = None  # draws a level without reducing level 0

    @staticmethod
    def of(fill: Fill) -> "Layer":
        """The restored picture."""
        return Layer(fill.read, lambda rect: (fill.wall, *fill.near(rect).values()))


def top_level(bounds: Rect, side: int = TILE) -> int:
    """The first level at which the picture fits in a square of `side`."""
    return ((max(bounds.shape) - 1) // side).bit_length()


class Pyramid:
    """A tile is made from the four below it, so a small change costs one tile at each level."""

    def __init__(self, bounds: Rect) -> None:
        self.bounds = bounds
        self._fine: Cache[Hashable, Pixels] = Cache(megabytes=FINE_MEGABYTES)
        self._coarse: Cache[Hashable, Pixels] = Cache(megabytes=COARSE_MEGABYTES)

    def state(self, layer: Layer, level: int, tile: Rect) -> Hashable:
        """A value that changes whenever that tile's pixels may have."""
        return layer.state(tile.enlarged(2**level) & self.bounds)

    def tile(self, layer: Layer, level: int, tile: Rect) -> Pixels:
        """A grid square of that level, cut to the picture's edge."""
        state = self.state(layer, level, tile)
        if state is None:
            return np.zeros((*(tile & self.bounds.reduced(2**level)).shape, 4), np.uint8)
        if layer.sketch:
            return layer.sketch(tile & self.bounds.reduced(2**level), level)
        if level == 0:
            return layer.read(tile & self.bounds)
        cache = self._fine if level == 1 else self._coarse
        return cache.get((level, tile, state), partial(self._reduced, layer, level, tile))

    def overview(self, layer: Layer, side: int) -> Pixels:
        """The whole picture, at most `side` px long."""
        level = top_level(self.bounds, side)
        return self._joined(layer, level, self.bounds.reduced(2**level))

    def read(self, layer: Layer, level: int, rect: Rect) -> Pixels:
        """Any part of that level."""
        if level == 0:
            return layer.read(rect)
        return self._joined(layer, level, rect)[rect.within(rect.snapped(TILE))]

    def _reduced(self, layer: Layer, level: int, tile: Rect) -> Pixels:
        below = tile.enlarged(2) & self.bounds.reduced(2 ** (level - 1))
        return shrink(self._joined(layer, level - 1, below), 2)

    def _joined(self, layer: Layer, level: int, rect: Rect) -> Pixels:
        rows = groupby(rect.tiles(), lambda tile: tile.top)
        return np.vstack(
            [np.hstack([self.tile(layer, level, tile) for tile in row]) for _, row in rows]
        )


def overview_of(read: Callable[[Rect], Pixels], frame: Rect, side: int) -> Pixels:
    """What `read` gives within `frame`, halved until it is at most `side` px long."""
    layer = Layer(lambda rect: read(rect.moved(frame.left, frame.top)), lambda rect: True)
    return Pyramid(frame.moved(-frame.left, -frame.top)).overview(layer, side)


def srgb_overview(wall: Wall, side: int) -> Pixels:
    """The whole wall, halved until it is at most `side` px long."""
    return wall.on_white(overview_of(wall.read, wall.bounds, side))
