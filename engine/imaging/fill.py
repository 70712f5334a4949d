"""Restored pixels, laid sparsely over a wall."""

import copy
import tempfile
import threading
import weakref
import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass

import numpy as np

from engine.imaging.arrays import Picture
from engine.imaging.origins import Origin, Origins
from engine.imaging.outlines import pack, unpack
from engine.imaging.pipelines import crop
from engine.imaging.provenance import Provenance
from engine.imaging.rects import Mask, Pixels, Rect, paste
from engine.imaging.wall import Wall

TILE_BYTES = 1024  # allowed for what a filled tile keeps in memory; its pixels are on the disk


class ScratchStore:
    """A scratch file for the pixels of a fill, which may be too many for memory."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the store)
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def put(self, data: bytes) -> tuple[int, int]:
        """Append `data`, and return its offset and length."""
        with self._lock:
            return self._file.seek(0, 2), self._file.write(data)

    def get(self, place: tuple[int, int]) -> bytes:
        """The data that was put at `place`."""
        with self._lock:
            self._file.seek(place[0])
            return self._file.read(place[1])


class FilledTile:
    """The values of the filled pixels in one tile, N×channels, and their origins.

    They have the file's own depth. Without alpha among them, they are new paint, which covers a
    hole in the wall's alpha.
    """

    nbytes = TILE_BYTES

    def __init__(
        self, store: ScratchStore, mask: Mask, values: Pixels, origins: Origins | None = None
    ) -> None:
        self._store, self._shape, self._dtype = store, (mask.shape[0], mask.shape[1]), values.dtype
        self._mask, self._values = store.put(pack(mask)), store.put(values.tobytes())
        self.area = len(values)
        self.areas = Counter({Origin(): self.area})  # by origin
        self._labels: tuple[int, int] | None = None  # stored only where origins differ
        if origins:
            self._keep(origins)

    def with_origins(self, origins: Origins) -> "FilledTile":
        """The same pixels, which are not stored again, with other origins."""
        tile = copy.copy(self)
        tile._keep(origins)
        return tile

    def _keep(self, origins: Origins) -> None:
        self.areas, self._labels = origins.areas(), None
        if len(self.areas) > 1:
            self._labels = self._store.put(zlib.compress(origins.labels.tobytes(), 1))

    @property
    def origins(self) -> Origins:
        """What made each of `values`."""
        if self._labels is None:
            return Origins(list(self.areas), np.zeros(self.area, np.uint32))
        labels = np.frombuffer(zlib.decompress(self._store.get(self._labels)), np.uint32)
        return Origins(list(self.areas), labels)

    @property
    def mask(self) -> Mask:
        """Which pixels of the tile are filled."""
        return unpack(self._store.get(self._mask), self._shape)

    @property
    def values(self) -> Pixels:
        """Their values, row by row; read-only."""
        return np.frombuffer(self._store.get(self._values), self._dtype).reshape(self.area, -1)


@dataclass(frozen=True, eq=False)
class Fill:
    """A wall, and the tiles in which some of its pixels are replaced."""

    wall: Wall
    tiles: Mapping[Rect, FilledTile]  # by grid tile, cut to the wall's bounds
    provenance: Provenance | None = None

    @property
    def area(self) -> int:
        """The number of pixels that are not original."""
        return sum(tile.area for tile in self.tiles.values())

    @property
    def nbytes(self) -> int:
        """The memory that it holds, for caches."""
        return TILE_BYTES * (1 + len(self.tiles))

    @property
    def origins(self) -> Counter[Origin]:
        """How many of its pixels have each origin."""
        areas: Counter[Origin] = Counter()
        for tile in self.tiles.values():
            areas.update(tile.areas)
        return areas

    def near(self, rect: Rect) -> dict[Rect, FilledTile]:
        """The filled tiles that `rect` touches."""
        frames = (tile & self.wall.bounds for tile in rect.tiles())
        return {frame: self.tiles[frame] for frame in frames if frame in self.tiles}

    def key_within(self, rect: Rect) -> Hashable:
        """Equal only for fills that have the very same tiles there."""
        return tuple(self.near(rect).values())

    def only(self, rect: Rect, within: Callable[[Rect], Mask]) -> "Fill":
        """The part of it `within` a shape that `rect` covers."""
        store, tiles = ScratchStore(), {}
        for frame, tile in self.near(rect).items():
            filled = tile.mask
            if (mask := filled & within(frame)).any():
                kept = mask[filled]
                tiles[frame] = FilledTile(store, mask, tile.values[kept], tile.origins[kept])
        return Fill(self.wall, tiles)

    def read(self, rect: Rect) -> Pixels:
        """The restored wall. This is the only place where a wall's pixels are replaced."""
        wall, pixels = self.wall, self.wall.read(rect).copy()
        for frame, tile in self.near(rect).items():
            rows, columns = np.divmod(np.flatnonzero(tile.mask), frame.width)
            rows, columns = rows + frame.top - rect.top, columns + frame.left - rect.left
            inside = (rows >= 0) & (rows < rect.height) & (columns >= 0) & (columns < rect.width)
            rows, columns, values = rows[inside], columns[inside], tile.values.compress(inside, 0)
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

    def where(self, test: Callable[[Origin], object], rect: Rect) -> Mask:
        """The pixels that are not original, and whose origins pass `test`."""
        mask = np.zeros(rect.shape, np.bool_)
        for frame, tile in self.near(rect).items():
            found = np.zeros(frame.shape, np.bool_)
            found[tile.mask] = tile.origins.where(test)
            paste(found, frame, mask, rect)
        return mask
