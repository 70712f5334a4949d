"""Rectangles of pixels, and the grid of tiles that everything large is cut along."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

TILE = 512

Mask = NDArray[np.bool_]
Pixels = NDArray[Any]  # H×W×C


class Rect(NamedTuple):
    """Right and bottom are exclusive."""

    left: int
    top: int
    right: int
    bottom: int

    @staticmethod
    def around(rects: Iterable["Rect"]) -> "Rect":
        """The smallest rectangle that holds all of `rects`."""
        lefts, tops, rights, bottoms = zip(*rects, strict=True)
        return Rect(min(lefts), min(tops), max(rights), max(bottoms))

    @staticmethod
    def of_marked(mask: Mask, frame: "Rect") -> "Rect":
        """The bounds of what is set in `mask`, an array that covers `frame`."""
        x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
        return Rect(x, y, x + width, y + height).moved(frame.left, frame.top)

    @property
    def width(self) -> int:
        """In pixels."""
        return self.right - self.left

    @property
    def height(self) -> int:
        """In pixels."""
        return self.bottom - self.top

    @property
    def shape(self) -> tuple[int, int]:
        """Height and width, as numpy orders them."""
        return self.height, self.width

    @property
    def empty(self) -> bool:
        """Whether it holds no pixel."""
        return self.right <= self.left or self.bottom <= self.top

    def __and__(self, other: "Rect") -> "Rect":
        return Rect(
            max(self.left, other.left),
            max(self.top, other.top),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        )

    def meets(self, other: "Rect") -> bool:
        """Whether the two share a pixel."""
        return not (self & other).empty

    def moved(self, x: int, y: int) -> "Rect":
        """Shifted right by `x` and down by `y`."""
        return Rect(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def grown(self, margin: int) -> "Rect":
        """With `margin` px added on every side."""
        return Rect(
            self.left - margin, self.top - margin, self.right + margin, self.bottom + margin
        )

    def enlarged(self, factor: int) -> "Rect":
        """The same place in a picture `factor` times larger."""
        return Rect(*(edge * factor for edge in self))

    def reduced(self, factor: int) -> "Rect":
        """The smallest rectangle that covers this one in a picture `factor` times smaller."""
        return Rect(
            self.left // factor,
            self.top // factor,
            -(-self.right // factor),
            -(-self.bottom // factor),
        )

    def snapped(self, step: int) -> "Rect":
        """Grown outward to multiples of `step`."""
        return self.reduced(step).enlarged(step)

    def within(self, frame: "Rect") -> tuple[slice, slice]:
        """The index of this rectangle in an array that covers `frame`."""
        left, top, right, bottom = self.moved(-frame.left, -frame.top)
        return slice(top, bottom), slice(left, right)

    def tiles(self, width: int = TILE, height: int | None = None) -> Iterator["Rect"]:
        """The whole grid cells that this rectangle touches, row by row; squares by default."""
        if self.empty:
            return
        height = height or width
        for y in range(self.top // height * height, self.bottom, height):
            for x in range(self.left // width * width, self.right, width):
                yield Rect(x, y, x + width, y + height)


def paste(source: Pixels, source_frame: Rect, target: Pixels, target_frame: Rect) -> None:
    """Copy the part of `source` that lies over `target`."""
    shared = source_frame & target_frame
    if not shared.empty:
        target[shared.within(target_frame)] = source[shared.within(source_frame)]


def reading_order(rect: Rect) -> tuple[int, int]:
    """A key that sorts rectangles row by row."""
    return rect.top, rect.left
