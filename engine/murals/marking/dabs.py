"""What the user has said of a wall, as the search for one class of damage reads it."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from engine.imaging.marks import DAMAGE, SOUND, Mark, Marks
from engine.imaging.outlines import Bitmap, Point, Stroke
from engine.imaging.pyramid import Layer
from engine.imaging.rects import Pixels, Rect


@dataclass(frozen=True)
class Dabs:
    """Which layers of `marks` say what."""

    marks: Marks = field(default_factory=Marks)
    damage: frozenset[str] = frozenset({DAMAGE})
    sound: frozenset[str] = frozenset({SOUND})  # paint, and damage of other classes
    taken: frozenset[str] = frozenset()  # marked already, and so not proposed; it teaches nothing

    @staticmethod
    def of(damage: Bitmap | None, sound: Bitmap | None) -> "Dabs":
        """From two masks. Where both are set, the paint is spared."""
        marks = [Mark(damage)] if damage else []
        marks += [Mark(sound, frozenset({SOUND}), frozenset({DAMAGE}))] if sound else []
        return Dabs(Marks(tuple(marks)))

    def with_damage_at(self, spot: Point) -> "Dabs":
        """With one more, small, dab."""
        steps = *self.marks.steps, Mark(Stroke((spot,), 2), self.damage)
        return replace(self, marks=replace(self.marks, steps=steps))

    @property
    def layer(self) -> Layer:
        """A picture whose first three channels are `damage`, `sound` and `taken`, set at 255."""
        channels = self.damage, self.sound, self.taken, frozenset[str]()

        def read(rect: Rect) -> Pixels:
            masks = [self.marks.read(rect, each & self.marks.layers) for each in channels]
            return cv2.merge([mask * np.uint8(255) for mask in masks])

        def state(rect: Rect) -> Hashable:
            steps = self.marks.near(rect, self.damage | self.sound | self.taken)
            return (steps, channels) if steps else None

        return Layer(read, state)

    def tiles(self, bounds: Rect, level: int) -> list[Rect]:
        """The grid squares of that level that may hold a dab, in order."""
        tiles = self.marks.tiles(bounds, self.damage | self.sound)
        return sorted({square for tile in tiles for square in tile.reduced(2**level).tiles()})
