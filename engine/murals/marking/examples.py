"""From dabs to the cells that they cover, and so to a lesson."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from engine.caching import Cache
from engine.imaging.rects import TILE, Pixels, Rect
from engine.murals.marking.dabs import Dabs
from engine.murals.marking.learning import Kind, Lesson, learn, thinned
from engine.murals.marking.survey import Cells, Survey

BLOCK, PER_BLOCK = 64, 12  # a wide dab gives so many cells to a square of so many px
MOST_CELLS, PRESUMED = 3_000, 60  # examples of each kind of dab, and of paint that is not dabbed
WIDE_TILES = 6  # of those that are mostly dabbed, as by a great lasso, only so many are looked at


class Examples:
    """The dabbed cells of a survey. A tile is read again only when its dabs have changed."""

    def __init__(self, survey: Survey) -> None:
        self.survey, self._photograph = survey, survey.likelihood.photograph
        self._cells: Cache[Hashable, tuple[Cells, Pixels]] = Cache(megabytes=32)
        self._shares: Cache[Hashable, float] = Cache(megabytes=4)

    def lesson(self, dabs: Dabs, level: int) -> Lesson | None:
        """What the dabs teach at that level; None if there are none."""
        layer, pyramid = replace(dabs, taken=frozenset()).layer, self._photograph.pyramid

        def key(tile: Rect) -> Hashable:
            return level, tile, pyramid.state(layer, level, tile)

        def share(tile: Rect) -> float:
            return self._shares.get(key(tile), lambda: _share(pyramid.tile(layer, level, tile)))

        def cells(tile: Rect) -> tuple[Cells, Pixels]:
            return self._cells.get(
                key(tile), lambda: self._under(pyramid.tile(layer, level, tile), level, tile)
            )

        tiles = dabs.tiles(self._photograph.bounds(0), level)
        wide = thinned([tile for tile in tiles if share(tile) > 0.5], WIDE_TILES)
        parts = [cells(tile) for tile in tiles if 0 < share(tile) <= 0.5 or tile in wide]
        if not parts:
            return None
        chosen = [_thinned(each, kinds, len(parts)) for each, kinds in parts]
        examples, kinds = zip(*chosen, strict=True)
        return learn(Cells.joined(examples), np.concatenate(kinds))

    def _under(self, said: Pixels, level: int, tile: Rect) -> tuple[Cells, Pixels]:
        """A tile's examples, and the kind of each."""
        labels, cells = self.survey.around(level, tile)
        frame = self._photograph.frame(level, tile)
        labels, chosen = labels[(tile & frame).within(frame)], []
        for kind in (Kind.DAMAGE, Kind.PAINT):
            cover = said[..., kind]
            rows = [
                _covered(labels[index], cover[index])
                for block in Rect.of_marked(cover, tile).tiles(BLOCK)
                if cover[index := block.within(tile)].any()
            ]
            chosen.append(np.unique(np.concatenate([np.zeros(0, int), *rows])))
        kinds = np.full(len(cells.chance), -1)
        undoubted = np.random.default_rng(0).permutation(np.flatnonzero(cells.chance < 0.25))
        kinds[undoubted[:PRESUMED]] = Kind.PRESUMED_PAINT
        kinds[chosen[0]], kinds[chosen[1]] = Kind.DAMAGE, Kind.PAINT  # a cell with both is paint
        return cells.take(kinds >= 0), kinds[kinds >= 0]


def _thinned(cells: Cells, kinds: Pixels, tiles: int) -> tuple[Cells, Pixels]:
    """One tile's share of the examples."""
    most = {Kind.DAMAGE: MOST_CELLS, Kind.PAINT: MOST_CELLS, Kind.PRESUMED_PAINT: PRESUMED}
    rows = np.concatenate(
        [thinned(np.flatnonzero(kinds == kind), -(-most[kind] // tiles)) for kind in Kind]
    )
    return cells.take(rows), kinds[rows]


def _covered(labels: Pixels, cover: Pixels) -> Pixels:
    """The cells that a dab covers best. One that it only grazes may be something else."""
    amounts = np.bincount(labels.ravel(), cover.ravel())
    return thinned(np.flatnonzero(amounts >= 0.4 * amounts.max()), PER_BLOCK)


def _share(said: Pixels) -> float:
    return np.count_nonzero(said[..., 0] | said[..., 1]) / TILE**2
