"""Restored pixels, laid sparsely over a wall."""

import tempfile
import threading
import weakref
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.imaging.arrays import Picture
from engine.imaging.outlines import pack, unpack
from engine.imaging.pipelines import crop
from engine.imaging.provenance import Provenance
from engine.imaging.rects import Mask, Pixels, Rect, paste
from engine.imaging.wall import Wall


class ScratchStore:
    """A scratch file for the pixels of a fill, which may be too many for memory."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the store)
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def put(self, data: bytes) -> tuple[int, int]:
        with self._lock:
            return self._file.seek(0, 2), self._file.write(data)

    def get(self, place: tuple[int, int]) -> bytes:
        with self._lock:
            self._file.seek(place[0])
            return self._file.read(place[1])


class FilledTile:
    """The values of the filled pixels in one tile, N×channels, in the file's own depth.

    Without alpha among them, they are new paint, which covers a hole in the wall's alpha.
    """

    def __init__(self, store: ScratchStore, mask: Mask, values: Pixels) -> None:
        self._store, self._shape, self._dtype = store, (mask.shape[0], mask.shape[1]), values.dtype
        self._mask, self._values = store.put(pack(mask)), store.put(values.tobytes())
        self.area = len(values)

    @property
    def mask(self) -> Mask:
        return unpack(self._store.get(self._mask), self._shape)

    @property
    def values(self) -> Pixels:
        return np.frombuffer(self._store.get(self._values), self._dtype).reshape(self.area, -1)


@dataclass(frozen=True, eq=False)
class Fill:
    wall: Wall
    tiles: Mapping[Rect, FilledTile]  # by grid tile, cut to the wall's bounds
    provenance: Provenance | None = None

    @property
    def area(self) -> int:
        return sum(tile.area for tile in self.tiles.values())

    def near(self, rect: Rect) -> dict[Rect, FilledTile]:
        frames = (tile & self.wall.bounds for tile in rect.tiles())
        return {frame: self.tiles[frame] for frame in frames if frame in self.tiles}

    def read(self, rect: Rect) -> Pixels:
        """The restored wall. This is the only place where a wall's pixels are replaced."""
        wall, pixels = self.wall, self.wall.read(rect).copy()
        for frame, tile in self.near(rect).items():
            rows, columns = np.divmod(np.flatnonzero(tile.mask), frame.width)
            rows, columns = rows + frame.top - rect.top, columns + frame.left - rect.left
            inside = (rows >= 0) & (rows < rect.height) & (columns >= 0) & (columns < rect.width)
            rows, columns, values = rows[inside], columns[inside], tile.values[inside]
            pixels[rows, columns, : values.shape[1]] = values
            if wall.has_alpha and values.shape[1] == wall.colour.channels:
                alpha = pixels[..., wall.colour.channels]
                erased = alpha[rows, columns] < wall.sound_alpha
                alpha[rows[erased], columns[erased]] = wall.colour.peak
        return pixels

    def like(self, image: Picture) -> Pixels:
        """The whole, as an array shaped like the `image` that the wall was made from."""
        pixels = self.read(self.wall.bounds)
        is_flat = pixels.shape[2] == 1 and np.asarray(image).ndim == 2
        return pixels[..., 0] if is_flat else pixels

    def read_stored(self, rect: Rect) -> Pixels:
        """The same in the file's own encoding. Outside the fill, its samples are only copied."""
        wall, mask = self.wall, self.mask(rect)
        if wall.stored is None:
            return self.read(rect)
        samples = crop(wall.stored, rect).copy()
        if mask.any():
            samples[mask] = wall.encoding.encoded(self.read(rect), wall.stored.format)[mask]
        return samples

    def mask(self, rect: Rect) -> Mask:
        """The pixels that are not original."""
        mask = np.zeros(rect.shape, np.bool_)
        for frame, tile in self.near(rect).items():
            paste(tile.mask, frame, mask, rect)
        return mask
