"""From dabs to the cells that they cover, and so to a lesson."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from engine.caching import Cache
from engine.imaging.rects import TILE, Pixels, Rect
from engine.murals.marking.dabs import Dabs
from engine.murals.marking.features import Cells, WallFeatures
from engine.murals.marking.learning import ExampleKind, LabelledCells, Lesson, learn, thinned

BLOCK, PER_BLOCK = 64, 12  # a wide dab gives so many cells to a square of so many px
MOST_CELLS = 3_000  # of each kind of dab
PRESUMED, PRESUMED_TILES = 80, 9  # cells of each presumed kind, and the tiles they are from
WIDE_TILES = 6  # of those that are mostly dabbed, as by a great lasso, only so many are looked at


class DabbedCells:
    """The dabbed cells of a wall. A tile is read again only when its dabs have changed."""

    def __init__(self, features: WallFeatures) -> None:
        self.features, self._photograph = features, features.likelihood.photograph
        self._cells: Cache[Hashable, LabelledCells] = Cache(megabytes=32)
        self._shares: Cache[Hashable, float] = Cache(megabytes=4)

    def lesson(self, dabs: Dabs, level: int) -> Lesson | None:
        """What the dabs teach at that level; None if there are none."""
        layer, pyramid = replace(dabs, taken=frozenset()).layer, self._photograph.pyramid

        def key(tile: Rect) -> Hashable:
            return level, tile, pyramid.state(layer, level, tile)

        def share(tile: Rect) -> float:
            return self._shares.get(
                key(tile), lambda: _dabbed_share(pyramid.tile(layer, level, tile))
            )

        def cells(tile: Rect) -> LabelledCells:
            return self._cells.get(
                key(tile), lambda: self._under(pyramid.tile(layer, level, tile), level, tile)
            )

        tiles = dabs.tiles(self._photograph.bounds(0), level)
        wide = thinned([tile for tile in tiles if share(tile) > 0.5], WIDE_TILES)
        parts = [cells(tile) for tile in tiles if 0 < share(tile) <= 0.5 or tile in wide]
        if not parts:
            return None
        presumed = self._cells.get(level, lambda: self._presumed(level))
        return learn(
            LabelledCells.joined([*(_share_of(each, len(parts)) for each in parts), presumed])
        )

    def _presumed(self, level: int) -> LabelledCells:
        """Cells from all over the wall that are paint or damage on the detector's word alone."""
        rng, tiles = np.random.default_rng(0), list(self._photograph.bounds(level).tiles())
        drawn = rng.permutation(len(tiles))[:PRESUMED_TILES]
        cells = Cells.joined([self.features.around(level, tiles[each]).cells for each in drawn])
        paint, damage = (
            rng.permutation(np.flatnonzero(chosen))[:PRESUMED]
            for chosen in (cells.chance < 0.25, cells.chance > 0.5)
        )
        kinds = np.repeat(
            [ExampleKind.PRESUMED_PAINT, ExampleKind.PRESUMED_DAMAGE], [len(paint), len(damage)]
        )
        return LabelledCells(cells.take(np.append(paint, damage)), kinds, np.ones(len(kinds)))

    def _under(self, said: Pixels, level: int, tile: Rect) -> LabelledCells:
        """A tile's examples. A cell with both kinds of dab is paint."""
        labels, _, cells = self.features.around(level, tile)
        frame, count = self._photograph.frame(level, tile), len(cells.chance)
        sizes = np.bincount(labels.ravel(), minlength=count)
        labels, kinds, cover = (
            labels[(tile & frame).within(frame)],
            np.full(count, -1),
            np.ones(count),
        )
        for kind in (ExampleKind.DAMAGE, ExampleKind.PAINT):
            dabs = np.ascontiguousarray(said[..., kind])
            amounts = np.bincount(labels[dabs > 0], dabs[dabs > 0] / 255, count)
            for block in Rect.of_marked(dabs, tile).tiles(BLOCK):
                rows = np.unique(labels[block.within(tile)][dabs[block.within(tile)] > 0])
                # A cell that a dab covers far less than its neighbours may be something else.
                rows = thinned(rows[amounts[rows] >= 0.4 * amounts[rows].max(initial=0)], PER_BLOCK)
                kinds[rows], cover[rows] = kind, amounts[rows] / sizes[rows]
        return LabelledCells(cells, kinds, cover).take(kinds >= 0)


def _share_of(labelled: LabelledCells, tiles: int) -> LabelledCells:
    """One tile's share of the examples."""
    rows = [
        thinned(np.flatnonzero(labelled.kinds == k), -(-MOST_CELLS // tiles)) for k in ExampleKind
    ]
    return labelled.take(np.concatenate(rows))


def _dabbed_share(said: Pixels) -> float:
    return np.count_nonzero(said[..., 0] | said[..., 1]) / TILE**2
