"""Puts accepted fills back over whatever has been computed since."""

from collections.abc import Hashable
from functools import partial
from typing import Literal

from engine.caching import Cache
from engine.imaging.accepted import AcceptedMark
from engine.imaging.fill import Fill, FilledTile, ScratchStore
from engine.imaging.marks import ACCEPTED, Marks
from engine.imaging.rects import Rect
from engine.murals.staleness import inputs_within

Stage = Literal["mimetic", "finished"]


class AcceptedFills:
    """Lays a tile's accepted pixels again only when the tile or its marks have changed."""

    def __init__(self) -> None:
        self._store = ScratchStore()
        self._tiles: Cache[Hashable, FilledTile] = Cache(megabytes=16)

    def laid_over(self, fill: Fill, marks: Marks, stage: Stage) -> Fill:
        """`fill`, with the pixels that were stored at `stage` wherever they are still accepted."""
        tiles = dict(fill.tiles)
        for frame in tiles.keys() & marks.tiles(fill.wall.bounds, [ACCEPTED]):
            key = stage, inputs_within([frame], fill, marks)
            tiles[frame] = self._tiles.get(key, partial(self._laid, fill, marks, stage, frame))
        return Fill(fill.wall, tiles)

    def _laid(self, fill: Fill, marks: Marks, stage: Stage, frame: Rect) -> FilledTile:
        below, square = fill.tiles[frame], next(frame.tiles())
        filled, values, origins = below.mask, below.values.copy(), below.origins
        waiting = marks.read(square, [ACCEPTED]) & marks.to_fill(square) & fill.mask(square)
        near = (mark for mark in reversed(marks.near(frame)) if isinstance(mark, AcceptedMark))
        for tile in (tile for mark in near for tile in mark.tiles if tile.square == square):
            mask = tile.read()
            taken, waiting = waiting & mask, waiting & ~mask
            if taken.any() and (stored := tile.mimetic if stage == "mimetic" else tile.finished):
                paint, made_by = stored.unpacked(fill.wall, int(mask.sum()))
                places = taken[frame.within(square)][filled]
                values[places, : paint.shape[1]] = paint[taken[mask]]
                origins = origins.replaced(places, made_by[taken[mask]])
        return FilledTile(self._store, filled, values, origins)
