"""Filling a wall, tile by tile.

Everything depends on position alone, never on the order of strokes, so restoring stroke by stroke
gives the same pixels as restoring all at once.
"""

from contextlib import nullcontext
from functools import partial
from typing import NamedTuple

from engine.imaging.bands import refuse_further_bands
from engine.imaging.fill import Fill, FilledTile, ScratchStore
from engine.imaging.marks import Marks
from engine.imaging.outlines import Point
from engine.imaging.raster import rounded
from engine.imaging.rects import TILE, Mask, Rect
from engine.imaging.steering import Source
from engine.imaging.wall import Wall
from engine.murals.filling.analogy.rebuilder import Rebuilder
from engine.murals.filling.feathering import OVERLAP, Feathered
from engine.murals.filling.painters import Painter
from engine.murals.filling.solver import STRIDE, Solver
from engine.murals.filling.survey import Survey
from engine.murals.staleness import ReachCache
from engine.networks.devices import one_core
from engine.progress import Progress, in_parallel, part_of, unwatched

BAND = 14 * TILE  # px; tiles are filled in columns this wide, so that the survey's cache suffices
PAINTING_SHARE = 0.75  # of the progress bar; the rest is for wide losses
INDEX_MEGABYTES = 64  # for drafts, and for tiles; their pixels lie in a scratch file


class Draft(NamedTuple):
    """One tile's proposal for itself and for the edges of its neighbours."""

    filled: FilledTile
    reach: Rect  # the part of the wall whose marks it depends on


class Blended(NamedTuple):
    """One tile's fill, feathered from the drafts that overlap it."""

    filled: FilledTile | None
    reach: Rect


class Restorer:
    """Keeps its work between calls, and restores again only what a change of marks can affect."""

    def __init__(self, wall: Wall, painter: Painter) -> None:
        refuse_further_bands(wall)
        self.wall = wall
        self._painter, self._survey = painter, Survey(wall, painter)
        self._solver, self._store = Solver(self._survey), ScratchStore()
        self._rebuilder = Rebuilder(painter)
        # A small wall's drafts are less tall than a tile, or one core would have all the work.
        half = -(-wall.bounds.height // (2 * STRIDE)) * STRIDE
        self._draft_height = min(max(half, TILE // 2), TILE)
        self._drafts: ReachCache[Rect, Draft] = self._survey.cache(INDEX_MEGABYTES)
        self._tiles: ReachCache[Rect, Blended] = self._survey.cache(INDEX_MEGABYTES)

    def restore(self, marks: Marks, progress: Progress = unwatched) -> Fill:
        """The fill of all that `marks` say is to be filled."""
        fill = self._painted(marks, part_of(progress, 0, PAINTING_SHARE))
        return self._rebuilder.rebuild(fill, marks, part_of(progress, PAINTING_SHARE, 1))

    def candidates(self, marks: Marks, point: Point) -> list[Source]:
        """The likeliest sources for the loss at `point`."""
        return self._rebuilder.candidates(self._painted(marks, unwatched), marks, point)

    def _painted(self, marks: Marks, progress: Progress) -> Fill:
        self._survey.marks = marks = marks.for_the_model()
        tiles = marks.tiles(self.wall.bounds, marks.restored)
        blended = {tile: kept for tile in tiles if (kept := self._tiles.current(tile))}
        pending = [tile for tile in tiles if tile not in blended]
        needed = {n for tile in pending for n in self._contributors(tile, marks.to_fill(tile))}
        undrafted = sorted(
            (cell for cell in needed if not self._drafts.current(cell)), key=_in_bands
        )
        workers, drafting = self._painter.workers, part_of(progress, 0, 0.97)
        list(in_parallel(self._draft, undrafted, drafting, workers))  # into the cache
        blended.update(in_parallel(self._blended, pending, part_of(progress, 0.97, 1), workers))
        return Fill(self.wall, {t: filled for t in tiles if (filled := blended[t].filled)})

    def _frame(self, tile: Rect) -> Rect:
        return tile.grown(OVERLAP) & self.wall.bounds

    def _contributors(self, tile: Rect, wanted: Mask) -> list[Rect]:
        """The cells whose drafts reach the `wanted` pixels of `tile`."""
        return [
            n
            for n in self._frame(tile).tiles(TILE, self._draft_height)
            if wanted[(self._frame(n) & tile).within(tile)].any()
        ]

    def _blended(self, tile: Rect) -> Blended:
        return self._tiles.get(tile, partial(self._blend, tile))

    def _blend(self, tile: Rect) -> Blended:
        wanted = self._survey.marks.to_fill(tile)
        drafts = {n: self._draft(n) for n in self._contributors(tile, wanted)}
        if not drafts:
            return Blended(None, tile)
        blend = Feathered(tile, self.wall.colour.channels)
        for neighbour, (filled, _) in drafts.items():
            blend.add(neighbour, self._frame(neighbour), filled.mask, filled.values)
        values = rounded(blend.at(wanted), self.wall.colour.dtype)
        reach = Rect.around([tile, *(draft.reach for draft in drafts.values())])
        return Blended(FilledTile(self._store, wanted, values), reach)

    def _draft(self, cell: Rect) -> Draft:
        return self._drafts.get(cell, partial(self._solve, cell))

    def _solve(self, tile: Rect) -> Draft:
        frame = self._frame(tile)
        damage = self._survey.marks.damage(frame)
        with one_core() if self._painter.model.light else nullcontext():
            values, reach = self._solver.fill(frame, damage)
        filled = FilledTile(self._store, damage, rounded(values, self.wall.colour.dtype))
        return Draft(filled, Rect.around([frame, reach]))


def _in_bands(tile: Rect) -> tuple[int, int, int]:
    return tile.left // BAND, tile.top, tile.left
