"""Hiding intact paint under the shape of a wide loss, and refilling it from the whole wall."""

from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from engine.imaging.fill import Fill, FilledTile, ScratchStore
from engine.imaging.marks import DAMAGE, LOCKED, Mark, Marks
from engine.imaging.outlines import Bitmap
from engine.imaging.raster import coverage, dilate
from engine.imaging.rects import Mask, Pixels, Rect, paste
from engine.imaging.steering import Sampling
from engine.imaging.wall import Wall
from engine.murals.filling.analogy.losses import LossFinder
from engine.murals.filling.painters import painter_for
from engine.murals.filling.restorer import Restorer
from engine.networks.compute import Compute

LARGEST = 768  # px; of a longer loss, a square of this side is tried
CELL = 8  # px; places are sought on a grid of these
CLEARANCE = 2  # cells between a trial and a real wide loss
FARTHEST = 768  # px from the loss
ROOM, INTACT = 0.8, 0.5  # the least shares of a shape that are clear of wide losses, and intact
CONTEXT = 256  # px round a trial, in which the model is told of the real damage


@dataclass(frozen=True, eq=False)
class _FilledWall(Wall):
    """A wall that reads as it is restored, so that no trial can copy the real damage."""

    fill: Fill = field(kw_only=True)

    def read(self, rect: Rect) -> Pixels:
        return self.fill.read(rect)


class WideTrials:
    """Places and refills the shapes of the wide losses of `fill`."""

    def __init__(self, fill: Fill, marks: Marks, compute: Compute) -> None:
        self._compute = compute
        self._fill, self._marks, self._store = fill, marks, ScratchStore()
        self._found = [each for each in LossFinder().wide_losses(fill) if not each.is_moderate]
        tiles = {tile for loss in self._found for tile in loss.frame.tiles()}
        self.losses = Bitmap.collect(fill.wall.bounds, self._read_losses, tiles)
        self._restorers: dict[str | Path, Restorer] = {}

    def place(self, rng: Generator, pixel: Rect) -> tuple[Rect, Mask] | None:
        """The shape of the wide loss on `pixel`, moved to where there is room for it."""
        loss = next(each for each in self._found if each.read(pixel).any())
        bounds, size = self._fill.wall.bounds, np.minimum(loss.frame.shape[::-1], LARGEST)
        corner = np.clip(pixel[:2] - size // 2, loss.frame[:2], loss.frame[2:] - size)
        sample = (Rect(*corner.tolist(), *(corner + size).tolist()) & bounds).snapped(CELL)
        shape = loss.read(sample) & self._fill.mask(sample)
        frame = (sample.grown(FARTHEST) & bounds).reduced(CELL)
        clear, intact = self._room(frame)
        cells = _cells(shape)
        room, paint = (
            cv2.matchTemplate(each.astype(np.float32), cells / cells.sum(), cv2.TM_CCORR)
            for each in (clear, intact * clear)
        )
        rows, columns = np.nonzero((room > ROOM) & (paint > INTACT))
        if not len(rows):
            return None
        # Any of the roomiest places will do, but the paint near a loss is the most like its own.
        moves = (np.column_stack([columns, rows]) + frame[:2]) * CELL - sample[:2]
        cost = np.hypot(*moves.T) / max(sample.shape) - 10 * room[rows, columns]
        place = sample.moved(*moves[(cost - rng.gumbel(0, 0.3, len(cost))).argmin()].tolist())
        shape &= clear[place.reduced(CELL).within(frame)].repeat(CELL, 0).repeat(CELL, 1)
        return place & bounds, shape[(place & bounds).within(place)]

    def refill(self, model: str | Path, place: Rect, shape: Mask) -> Fill:
        """What `model` makes of the intact paint under `shape`, which covers `place`."""
        wall, marks = self._fill.wall, self._marks
        if model not in self._restorers:
            filled = _FilledWall(wall.image, wall.encoding, nodata=wall.nodata, fill=self._fill)
            self._restorers[model] = Restorer(filled, painter_for(model, self._compute))

        def hidden(rect: Rect) -> Mask:
            mask = np.zeros(rect.shape, np.bool_)
            paste(shape, place, mask, rect)
            return mask

        near = (place.grown(CONTEXT) & wall.bounds).tiles()
        real = Mark(Bitmap.collect(wall.bounds, marks.damage, near), frozenset({DAMAGE, LOCKED}))
        # Real flakes under the shape are hidden too: their fills would give the paint away.
        trial = Mark(Bitmap.collect(wall.bounds, hidden, place.tiles()), erases=frozenset({LOCKED}))
        barred = Sampling(self.losses, allowed=False)
        refilled = self._restorers[model].restore(Marks((real, trial), samplings=(barred,)))
        tiles = {}
        for frame, tile in refilled.tiles.items():
            if (scored := tile.mask & self._intact(frame)).any():
                tiles[frame] = FilledTile(self._store, scored, tile.values[scored[tile.mask]])
        return Fill(wall, tiles)

    def _read_losses(self, rect: Rect) -> Mask:
        near = [loss.read(rect) for loss in self._found if loss.frame.meets(rect)]
        return np.asarray(np.any(near, axis=0) & self._fill.mask(rect))

    def _intact(self, rect: Rect) -> Mask:
        wall = self._fill.wall
        return ~(dilate(self._marks.damage(rect), 2) | wall.transparent(wall.read(rect)))

    def _room(self, frame: Rect) -> tuple[Mask, Pixels]:
        """For each cell, whether it is clear of wide losses, and the share that is intact."""
        rect = frame.enlarged(CELL) & self._fill.wall.bounds
        return ~dilate(_cells(self.losses.read(rect)) > 0, CLEARANCE), _cells(self._intact(rect))


def _cells(mask: Mask) -> Pixels:
    return coverage(mask, CELL) / np.float32(255)
