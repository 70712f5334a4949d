"""The wall as the models see it: at any level of a pyramid, with no trace of what is masked.

Level n is 2**n times smaller than the wall.
"""

from functools import partial
from math import prod
from typing import Any, NamedTuple

import numpy as np

from engine.imaging.marks import Marks
from engine.imaging.raster import blanked, dilate, rounded, shrink
from engine.imaging.rects import TILE, Mask, Pixels, Rect, paste
from engine.imaging.steering import forbidden
from engine.imaging.wall import Wall
from engine.murals.filling import specks
from engine.murals.filling.painters import Painter
from engine.murals.staleness import ReachCache
from engine.networks.swift import Scout

BLOCK = 256
APRON = 8  # what the scout sees round a block
BLOCK_MEGABYTES = 148  # 192 blocks of 16-bit RGB
LIKELY, DOUBTFUL = 0.5, 0.15  # chances that a pixel is unmarked damage
MARGIN = 1


class SurveyedArea(NamedTuple):
    """A rectangle of the wall at one level, and which of its pixels can be used."""

    own: Pixels  # the file's own values
    srgb: Pixels
    bare: Mask  # no paint at all; black in both pictures
    hole: Mask  # bare, or paint that is not to be trusted
    unfit: Mask  # not to be copied: the hole, a margin round it, and anything doubtful


class Block(NamedTuple):
    """The unit in which the survey is made and cached."""

    view: SurveyedArea
    reach: Rect


class Survey:
    """Reads the wall under the current marks, and has the painter's scout look it over."""

    def __init__(self, wall: Wall, painter: Painter) -> None:
        self.wall, self.painter, self.marks = wall, painter, Marks()
        self._blocks: ReachCache[tuple[int, Rect], Block] = self.cache(BLOCK_MEGABYTES)

    def cache(self, megabytes: int) -> ReachCache[Any, Any]:
        """A new cache, for work that is made from this survey."""
        return ReachCache(lambda: self.marks, megabytes)

    def bounds(self, level: int) -> Rect:
        """The wall's, at that level."""
        return self.wall.bounds.reduced(2**level)

    def reach(self, level: int, rect: Rect) -> Rect:
        """The part of the wall whose marks can affect a reading of `rect`."""
        sight = max(Scout.sight + specks.RIM, specks.SPECK + specks.CROWD) + MARGIN + 1
        seen = rect.grown(sight) & rect.snapped(BLOCK).grown(APRON)
        return seen.enlarged(2**level)

    def damage_bounds(self, level: int, rect: Rect) -> Rect | None:
        """The bounds of the damage in `rect`, found without reading the wall."""
        marks, whole = self.marks, rect.enlarged(2**level) & self.wall.bounds
        boxes = (Rect.of_marked(marks.damage(t), t) for t in marks.tiles(whole, marks.restored))
        found = [box for box in boxes if not box.empty]
        return Rect.around(found).reduced(2**level) if found else None

    def read(self, level: int, rect: Rect) -> SurveyedArea:
        """Any rectangle, put together from blocks."""
        colour = self.wall.colour
        view = SurveyedArea(
            np.zeros((*rect.shape, colour.channels), colour.dtype),
            np.zeros((*rect.shape, 3), np.uint8),
            *np.ones((3, *rect.shape), np.bool_),
        )
        # The blocks that it covers most come first, so that neighbouring workers seldom wait
        # for the same one.
        for block in sorted(rect.tiles(BLOCK), key=lambda each: -prod((each & rect).shape)):
            frame = block & self.bounds(level)
            part, _ = self._blocks.get((level, frame), partial(self._survey, level, frame))
            for source, target in zip(part, view, strict=True):
                paste(source, frame, target, rect)
        return view

    def _survey(self, level: int, block: Rect) -> Block:
        frame = block.grown(APRON) & self.bounds(level)
        own, intact = self._reduced(level, frame) if level else self._intact(frame)
        bare = intact == 0
        srgb = blanked(self.wall.colour.to_srgb(own), bare)
        # A reduced pixel beside a loss is part rim, so it goes with the loss.
        mask = dilate(intact < 0.25, 1) if level else bare
        chances = self.painter.scout(srgb, mask)
        missed = chances > LIKELY if level else specks.credible(chances > LIKELY, mask)
        doubted = dilate(mask | (chances > DOUBTFUL), MARGIN)
        layers = (
            own,
            srgb,
            bare,
            mask | missed,
            doubted | forbidden(self.marks.wall_samplings, frame, 2**level),
        )
        return Block(
            SurveyedArea(*(layer[block.within(frame)] for layer in layers)),
            frame.enlarged(2**level),
        )

    def _intact(self, rect: Rect) -> tuple[Pixels, Mask]:
        pixels = self.wall.read(rect)
        intact = ~(self.marks.damage(rect) | self.wall.transparent(pixels))
        return blanked(pixels[..., : self.wall.colour.channels], ~intact), intact

    def _reduced(self, level: int, rect: Rect) -> tuple[Pixels, Pixels]:
        """The mean of the intact paint in each reduced pixel, and its share of that pixel."""
        factor, colour = 2**level, self.wall.colour
        sums = np.zeros((*rect.shape, colour.channels), np.float32)
        shares = np.zeros((*rect.shape, 1), np.float32)
        whole = rect.enlarged(factor) & self.wall.bounds
        for chunk in (tile & whole for tile in whole.tiles(max(2 * TILE, factor))):
            for fine, coarse in zip(self._intact(chunk), (sums, shares), strict=True):
                reduced = shrink(np.atleast_3d(fine).astype(np.float32), factor)
                paste(reduced, chunk.reduced(factor), coarse, rect)
        return rounded(sums / np.maximum(shares, 1e-12), colour.dtype), shares[..., 0]
