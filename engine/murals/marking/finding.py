"""Finding damage. The result is a proposal: nothing here marks or restores anything."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import cv2
import numpy as np

from engine.caching import Cache
from engine.errors import InputError
from engine.imaging.outlines import Bitmap, Lasso, Point, pack, tiles_under, unpack
from engine.imaging.raster import dilate
from engine.imaging.rects import Mask, Rect, paste, reading_order
from engine.imaging.wall import Wall
from engine.limits import MAX_SPECK
from engine.murals.marking.dabs import Dabs
from engine.murals.marking.detection import DamageLikelihood
from engine.murals.marking.examples import DabbedCells
from engine.murals.marking.features import WallFeatures
from engine.murals.marking.learning import Lesson
from engine.murals.marking.photographs import Photograph
from engine.murals.marking.wand import Wand
from engine.networks.catalogue import DETECTOR
from engine.networks.compute import DEFAULT_COMPUTE, Compute
from engine.progress import CORES, Progress, in_parallel, unwatched

RIM = 1  # px added to what is found
SURELY_PAINT = 0.25  # the chance, as the dabs correct it, below which the wand takes nothing


@dataclass(frozen=True)
class Query:
    """What is looked for, and where."""

    sensitivity: float = 0.5  # from 0 to 1; higher finds more
    like: Point | None = None  # the wand's spot
    within: Lasso | Bitmap | None = None
    smallest: int = 0  # px; specks that fit in a smaller square are dropped
    growth: int = 0  # px

    def __post_init__(self) -> None:
        if not 0 <= self.sensitivity <= 1:
            raise InputError("The sensitivity must be between 0 and 1.")
        if not 0 <= self.smallest <= MAX_SPECK:
            raise InputError(f"The smallest speck must be from 0 to {MAX_SPECK} px.")


class Finder:
    """Makes proposals for one wall, and keeps the work that they share."""

    def __init__(
        self,
        photograph: Photograph,
        model: str | Path = DETECTOR,
        compute: Compute = DEFAULT_COMPUTE,
    ) -> None:
        self.photograph, self.workers = photograph, compute.workers or CORES
        self.likelihood = DamageLikelihood(photograph, model, compute)
        self.verdicts: Cache[Hashable, bytes] = Cache(megabytes=64)
        self._examples: Cache[Wall | None, DabbedCells] = Cache(items=1)

    def proposal(
        self, query: Query, dabs: Dabs | None = None, underlay: Wall | None = None
    ) -> "ProposedDamage":
        """It costs nothing until it is read. `underlay` is a second photograph of the same size."""
        second = Photograph(underlay, self.photograph.pyramid) if underlay else None
        examples = self._examples.get(
            underlay, lambda: DabbedCells(WallFeatures(self.likelihood, second))
        )
        return ProposedDamage(self, examples, query, dabs or Dabs())


@dataclass(frozen=True, eq=False)
class ProposedDamage:
    """What a query finds, worked out tile by tile as it is read.

    Level 0 is the answer. Any other is a quick first look, made from the reduced picture alone.
    """

    finder: Finder
    examples: DabbedCells
    query: Query
    dabs: Dabs

    def read(self, rect: Rect, level: int = 0) -> Mask:
        """Its pixels within `rect` of that level."""
        photograph, query = self.finder.photograph, self.query
        smallest, growth = query.smallest >> level, query.growth >> level
        frame = rect.grown(smallest + growth) & photograph.bounds(level)
        if not (allowed := self._within(frame, level)).any():
            return np.zeros(rect.shape, np.bool_)
        said = photograph.pyramid.read(self.dabs.layer, level, frame) > 127
        allowed &= ~said[..., 1] & ~said[..., 2] & photograph.painted(level, frame)
        found = np.zeros(frame.shape, np.bool_)
        for tile in frame.tiles():
            paste(self._verdicts(level, tile), tile & photograph.bounds(level), found, frame)
        if smallest:
            found = without_specks(found & allowed, smallest)
        found = dilate(found & allowed | said[..., 0], growth) & allowed
        return found[rect.within(frame)]

    def collect(self, progress: Progress = unwatched, near: Point = (0, 0)) -> Bitmap:
        """All of it, worked out from the tiles `near` a point outward."""
        bounds, within = self.finder.photograph.bounds(0), self.query.within
        tiles = tiles_under(within, bounds) if within else [t & bounds for t in bounds.tiles()]
        order = sorted(tiles, key=lambda tile: np.hypot(*np.subtract(tile[:2], near)))
        collect = partial(Bitmap.collect, read=self.read)
        parts = in_parallel(collect, order, progress, self.finder.workers)
        found = {square: mask for _, part in parts for square, mask in part.tiles.items()}
        return Bitmap(dict(sorted(found.items(), key=lambda item: reading_order(item[0]))))

    def _within(self, frame: Rect, level: int) -> Mask:
        within = self.query.within
        if isinstance(within, Lasso):
            within = Lasso(tuple((x / 2**level, y / 2**level) for x, y in within.points))
        return within.read(frame) if within else np.ones(frame.shape, np.bool_)

    def _verdicts(self, level: int, tile: Rect) -> Mask:
        """The damage in a grid square, before anything is added or taken away by hand."""
        lesson, query = self._lesson(level), self.query
        key = level, tile, lesson and lesson.digest, query.sensitivity, query.like
        packed = self.finder.verdicts.get(key, lambda: pack(self._judged(level, tile, lesson)))
        return unpack(packed, (tile & self.finder.photograph.bounds(level)).shape)

    def _judged(self, level: int, tile: Rect, lesson: Lesson | None) -> Mask:
        photograph, sensitivity = self.finder.photograph, self.query.sensitivity
        frame, eight_bit = photograph.frame(level, tile), self.finder.likelihood.around(level, tile)
        chances = eight_bit / np.float32(255)
        if lesson:
            chances = lesson.corrected(chances, self.examples.features.around(level, tile))
        if self.query.like:
            found = self._wand.picks(photograph.srgb(level, frame), eight_bit, sensitivity)
            found &= not lesson or chances > SURELY_PAINT
        else:
            found = chances > 0.94 * (1 - sensitivity) + 0.02
        return dilate(found, RIM)[(tile & frame).within(frame)]

    def _lesson(self, level: int) -> Lesson | None:
        return self._lessons.get(level, partial(self._learned, level))

    def _learned(self, level: int) -> Lesson | None:
        lesson = self.examples.lesson(self.dabs, level)
        if lesson and self.query.like:  # the wand's spot is one more dab, to set against the paint
            return self.examples.lesson(self.dabs.with_damage_at(self.query.like), level)
        return lesson

    @cached_property
    def _lessons(self) -> Cache[int, Lesson | None]:
        return Cache(items=32)

    @cached_property
    def _wand(self) -> Wand:
        assert self.query.like
        return Wand.at(self.finder.likelihood, self.query.like)


def without_specks(mask: Mask, smallest: int) -> Mask:
    """Less the blobs that are under `smallest` px both ways. So a hairline crack stays."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    sides = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]]
    return mask & (sides.max(axis=1) >= smallest).take(labels)
