"""Work that is done once for each tile, and is too large for memory."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from engine.caching import Cache
from engine.imaging.fill import ScratchStore
from engine.imaging.rects import Pixels, Rect

Make = Callable[[], Sequence[Pixels]]
_Place = tuple[tuple[int, int], np.dtype[Any], tuple[int, ...]]  # in the file; the type; the shape


class ScratchTiles:
    """Arrays that wait in a scratch file, by level and tile."""

    def __init__(self) -> None:
        self._store = ScratchStore()
        self._places: Cache[tuple[int, Rect], list[_Place]] = Cache(items=sys.maxsize)

    def get(self, level: int, tile: Rect, make: Make) -> list[Pixels]:
        """The arrays of that grid square, from `make` the first time. They are read-only."""
        places = self._places.get((level, tile), lambda: self._put(make()))
        return [np.frombuffer(self._store.get(at), kind).reshape(size) for at, kind, size in places]

    def _put(self, arrays: Sequence[Pixels]) -> list[_Place]:
        return [(self._store.put(each.tobytes()), each.dtype, each.shape) for each in arrays]
