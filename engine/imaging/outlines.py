"""The shapes that a mark can have. Each gives the same pixels whichever rectangle is asked for."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.imaging.rects import TILE, Mask, Pixels, Rect, paste

MAX_RADIUS = 2_000
Point = tuple[float, float]  # x, y; the centre of the first pixel is at 0.5, 0.5


def bounds_of(points: Iterable[Point], radius: float = 0) -> Rect:
    """The pixels that hold `points`, with `radius` px round them."""
    xs, ys = zip(*points, strict=True)
    corners = min(xs) - radius, min(ys) - radius, max(xs) + radius + 1, max(ys) + radius + 1
    return Rect(*(int(edge // 1) for edge in corners))


@dataclass(frozen=True)
class Stroke:
    """All that lies within `radius` of a line through `points`."""

    points: tuple[Point, ...]
    radius: float

    def footprint(self) -> list[Rect]:
        """Rectangles that together cover it."""
        return [bounds_of(ends, self.radius) for ends in self._segments()]

    def read(self, rect: Rect) -> Mask:
        """Its pixels within `rect`."""
        mask = np.zeros(rect.shape, np.bool_)
        for near, squares in self._squared_distances(rect):
            mask[near.within(rect)] |= squares <= self.radius**2
        return mask

    def depth(self, rect: Rect) -> Pixels:
        """How far each pixel of `rect` lies within its edge; 0 outside."""
        depth = np.zeros(rect.shape, np.float32)
        for near, squares in self._squared_distances(rect):
            part = depth[near.within(rect)]
            np.maximum(part, self.radius - np.sqrt(squares), out=part)
        return depth

    def _squared_distances(self, rect: Rect) -> Iterator[tuple[Rect, Pixels]]:
        """From each segment, over the part of `rect` that is near it."""
        for start, end in self._segments():
            near = bounds_of((start, end), self.radius) & rect
            if near.empty:
                continue
            x = np.arange(near.left, near.right) + 0.5 - start[0]
            y = np.arange(near.top, near.bottom)[:, None] + 0.5 - start[1]
            dx, dy = end[0] - start[0], end[1] - start[1]
            along = ((x * dx + y * dy) / max(dx * dx + dy * dy, 1e-9)).clip(0, 1)
            yield near, (x - along * dx) ** 2 + (y - along * dy) ** 2

    def _segments(self) -> Iterable[tuple[Point, Point]]:
        return pairwise(self.points if len(self.points) > 1 else self.points * 2)


@dataclass(frozen=True)
class Lasso:
    """The inside of a closed polygon."""

    points: tuple[Point, ...]

    def footprint(self) -> list[Rect]:
        """Rectangles that together cover it."""
        return [bounds_of(self.points)]

    def read(self, rect: Rect) -> Mask:
        """By the winding number, so that a lasso that overlaps itself leaves no gap."""
        x0, y0 = np.array(self.points).T
        x1, y1 = np.roll(x0, -1), np.roll(y0, -1)
        y = np.arange(rect.top, rect.bottom) + 0.5
        rows, edges = np.nonzero((y0 <= y[:, None]) != (y1 <= y[:, None]))
        x = x0[edges] + (y[rows] - y0[edges]) * (x1 - x0)[edges] / (y1 - y0)[edges]
        columns = (np.ceil(x - 0.5).astype(int) - rect.left).clip(0, rect.width)
        crossings = np.zeros((rect.height, rect.width + 1), np.int16)
        np.add.at(crossings, (rows, columns), np.where(y1 > y0, 1, -1)[edges])
        return np.not_equal(crossings.cumsum(axis=1, dtype=np.int16)[:, :-1], 0)


def pack(mask: Mask) -> bytes:
    """A mask as compressed bits, row by row."""
    return zlib.compress(np.packbits(mask).tobytes(), 1)


def unpack(packed: bytes, shape: tuple[int, int]) -> Mask:
    """The mask that `pack` made. Raises zlib.error if it is not one of that `shape`."""
    count = shape[0] * shape[1]
    bits = np.frombuffer(zlib.decompressobj().decompress(packed, count // 8 + 1), np.uint8)
    if 8 * len(bits) < count:
        raise zlib.error("too few bits")
    return np.unpackbits(bits, count=count).reshape(shape).view(np.bool_)


@dataclass(frozen=True, eq=False)
class Bitmap:
    """A mask of any size, kept as the compressed tiles that have something in them."""

    tiles: Mapping[Rect, bytes]

    @staticmethod
    def collect(
        bounds: Rect, read: Callable[[Rect], Mask], only: Iterable[Rect] | None = None
    ) -> "Bitmap":
        """What `read` gives within `bounds`, in all of its tiles or `only` in some."""
        tiles = {}
        for tile in bounds.tiles() if only is None else only:
            mask = np.zeros(tile.shape, np.bool_)
            paste(read(tile & bounds), tile & bounds, mask, tile)
            if mask.any():
                tiles[tile] = pack(mask)
        return Bitmap(tiles)

    @staticmethod
    def from_array(mask: Mask) -> "Bitmap":
        """Of a mask that covers the whole picture."""
        bounds = Rect(0, 0, *mask.shape[::-1])
        return Bitmap.collect(bounds, lambda rect: mask[rect.within(bounds)])

    def footprint(self) -> list[Rect]:
        """Rectangles that together cover it."""
        return list(self.tiles)

    def read(self, rect: Rect) -> Mask:
        """Its pixels within `rect`."""
        mask = np.zeros(rect.shape, np.bool_)
        for tile in rect.tiles():
            if tile in self.tiles:
                paste(unpack(self.tiles[tile], (TILE, TILE)), tile, mask, rect)
        return mask

    def area(self) -> int:
        """The number of its pixels."""
        return sum(int(np.count_nonzero(self.read(tile))) for tile in self.tiles)


Outline = Stroke | Lasso | Bitmap


def tiles_under(outline: Outline, bounds: Rect) -> set[Rect]:
    """The grid squares that `outline` may touch, cut to `bounds`."""
    return {tile & bounds for rect in outline.footprint() for tile in (rect & bounds).tiles()}
