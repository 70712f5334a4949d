"""From dabs to the cells that they cover, and so to a lesson."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from engine.caching import Cache
from engine.imaging.rects import TILE, Mask, Pixels, Rect
from engine.murals.marking.dabs import Dabs
from engine.murals.marking.learning import Lesson, learn, thinned
from engine.murals.marking.survey import Cells, Survey

BLOCK, PER_BLOCK = 64, 12  # a wide dab gives so many cells to a square of so many px
MOST_CELLS = 6_000
WIDE_TILES = 6  # of those that are mostly dabbed, as by a great lasso, only so many are looked at


class Examples:
    """The dabbed cells of a survey. A tile is read again only when its dabs have changed."""

    def __init__(self, survey: Survey) -> None:
        self.survey, self._photograph = survey, survey.likelihood.photograph
        self._cells: Cache[Hashable, tuple[Cells, Mask]] = Cache(megabytes=32)
        self._shares: Cache[Hashable, float] = Cache(megabytes=4)

    def lesson(self, dabs: Dabs, level: int) -> Lesson | None:
        """What the dabs teach at that level; None if there are none."""
        layer, pyramid = replace(dabs, taken=frozenset()).layer, self._photograph.pyramid

        def key(tile: Rect) -> Hashable:
            return level, tile, pyramid.state(layer, level, tile)

        def share(tile: Rect) -> float:
            return self._shares.get(key(tile), lambda: _share(pyramid.tile(layer, level, tile)))

        def cells(tile: Rect) -> tuple[Cells, Mask]:
            return self._cells.get(
                key(tile), lambda: self._under(pyramid.tile(layer, level, tile), level, tile)
            )

        tiles = dabs.tiles(self._photograph.bounds(0), level)
        wide = thinned([tile for tile in tiles if share(tile) > 0.5], WIDE_TILES)
        parts = [cells(tile) for tile in tiles if 0 < share(tile) <= 0.5 or tile in wide]
        if not parts:
            return None
        most = max(MOST_CELLS // len(parts), PER_BLOCK)
        rows = [thinned(np.arange(len(kinds)), most) for _, kinds in parts]
        dabbed = Cells.joined([each.take(r) for (each, _), r in zip(parts, rows, strict=True)])
        is_damage = np.concatenate([kinds[r] for (_, kinds), r in zip(parts, rows, strict=True)])
        return learn(dabbed, is_damage)

    def _under(self, said: Pixels, level: int, tile: Rect) -> tuple[Cells, Mask]:
        """The cells under a tile's dabs, and which of them are damage."""
        labels, cells = self.survey.around(level, tile)
        frame = self._photograph.frame(level, tile)
        labels, chosen = labels[(tile & frame).within(frame)], []
        for kind in (0, 1):
            cover = said[..., kind]
            rows = [
                _covered(labels[index], cover[index])
                for block in Rect.of_marked(cover, tile).tiles(BLOCK)
                if cover[index := block.within(tile)].any()
            ]
            chosen.append(np.unique(np.concatenate([np.zeros(0, int), *rows])))
        damage = np.setdiff1d(chosen[0], chosen[1])  # a cell with both is paint
        both = np.concatenate([damage, chosen[1]])
        return cells.take(both), np.arange(len(both)) < len(damage)


def _covered(labels: Pixels, cover: Pixels) -> Pixels:
    """The cells that a dab covers best. One that it only grazes may be something else."""
    amounts = np.bincount(labels.ravel(), cover.ravel())
    return thinned(np.flatnonzero(amounts >= 0.4 * amounts.max()), PER_BLOCK)


def _share(said: Pixels) -> float:
    return np.count_nonzero(said[..., 0] | said[..., 1]) / TILE**2
