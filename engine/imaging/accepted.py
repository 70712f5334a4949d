"""An accepted fill as a project stores it: its pixels, and what made them."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from engine.errors import InputError
from engine.imaging.fill import Fill
from engine.imaging.marks import Mark
from engine.imaging.origins import Origin, Origins
from engine.imaging.outlines import pack, unpack
from engine.imaging.rects import TILE, Mask, Pixels, Rect
from engine.imaging.steering import points_of
from engine.imaging.wall import Wall


@dataclass(frozen=True)
class AcceptedPixels:
    """One value and one origin for each accepted pixel of a tile, row by row."""

    values: bytes  # in the file's own depth
    origins: tuple[Origin, ...]
    labels: bytes  # indices into `origins`: little-endian uint32, then zlib

    def __post_init__(self) -> None:
        for origin in self.origins:
            if origin.copied_from:
                points_of("points", origin.copied_from.points)

    @staticmethod
    def packed(values: bytes, origins: Origins) -> "AcceptedPixels":
        """The stored form of `values` and their `origins`."""
        labels = zlib.compress(origins.labels.astype("<u4").tobytes())
        return AcceptedPixels(values, origins.table, labels)

    def unpacked(self, wall: Wall, count: int) -> tuple[Pixels, Origins]:
        """The `count` values and their origins. A project from elsewhere may hold anything."""
        try:
            values = np.frombuffer(self.values, wall.colour.dtype)
            labels = np.frombuffer(zlib.decompressobj().decompress(self.labels, 4 * count), "<u4")
            if len(labels) != count or (labels >= len(self.origins)).any():
                raise ValueError("a pixel has no origin")
            return values.reshape(count, wall.colour.channels), Origins(self.origins, labels)
        except (ValueError, zlib.error) as error:
            raise InputError("An accepted fill in the project is damaged.") from error


@dataclass(frozen=True)
class AcceptedTile:
    """The part of an accepted fill that lies in one square of the grid."""

    square: Rect
    mask: bytes
    mimetic: AcceptedPixels  # which is scored
    finished: AcceptedPixels | None  # which is shown; formats 1 and 2 did not store it

    def __post_init__(self) -> None:
        if self.square != next(Rect(0, 0, 1, 1).moved(*self.square[:2]).tiles()):
            raise ValueError("not a square of the grid")
        try:
            if max(map(abs, self.square)) > 2**31 or not self.read().any():
                raise ValueError("no pixels")
        except zlib.error as error:
            raise ValueError("not a mask") from error

    @staticmethod
    def of(square: Rect, mask: Mask, mimetic: Fill, finished: Fill) -> "AcceptedTile":
        """The filled pixels of `square` under `mask`, before and after finishing."""
        frame, channels = square & mimetic.wall.bounds, mimetic.wall.colour.channels

        def stored(fill: Fill) -> AcceptedPixels:
            tile = fill.tiles[frame]
            chosen = mask[frame.within(square)][tile.mask]
            origins = tile.origins[chosen].changed(lambda origin: replace(origin, accepted=True))
            return AcceptedPixels.packed(tile.values[chosen, :channels].tobytes(), origins)

        return AcceptedTile(square, pack(mask), stored(mimetic), stored(finished))

    def read(self) -> Mask:
        """The accepted pixels, over the whole square."""
        return unpack(self.mask, (TILE, TILE))

    def within(self, wanted: Mask, wall: Wall) -> "AcceptedTile | None":
        """Only the `wanted` pixels of the square, or None if it has none of them."""
        mask = self.read()
        if not (chosen := wanted[mask]).any():
            return None

        def cut(pixels: AcceptedPixels) -> AcceptedPixels:
            values, origins = pixels.unpacked(wall, len(chosen))
            return AcceptedPixels.packed(values[chosen].tobytes(), origins[chosen])

        finished = cut(self.finished) if self.finished else None
        return AcceptedTile(self.square, pack(mask & wanted), cut(self.mimetic), finished)


@dataclass(frozen=True, eq=False)
class AcceptedMark(Mark):
    """A mark in the layer of accepted fills, which carries the fill's pixels."""

    tiles: tuple[AcceptedTile, ...] = ()
