"""Blind trials: an estimate of a fill's quality where the lost paint is unknown.

Intact paint near the losses is hidden under the losses' own shapes, restored, and scored.
Each filled pixel is as likely as any other to set a trial, so wide losses count by their area.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from engine.evaluation.scores import Scores, true_scores
from engine.evaluation.wide_trials import WideTrials
from engine.imaging.fill import Fill
from engine.imaging.marks import DAMAGE, LOCKED, Mark, Marks
from engine.imaging.outlines import Bitmap
from engine.imaging.raster import dilate
from engine.imaging.rects import Mask, Pixels, Rect, paste
from engine.imaging.wall import Wall
from engine.murals.filling.painters import Painter, painter_for
from engine.murals.filling.restorer import Restorer
from engine.networks.compute import Compute

BASELINE = "telea"
PLACEMENTS = 5
SAMPLE_SIDE = 192
FARTHEST_SHIFT = 160
CONTEXT = 64
WIDE_BUDGET = 300_000  # px; once so many are hidden under wide shapes, the trials end


class Trial(NamedTuple):
    """One piece of intact paint that was hidden, refilled and scored."""

    hidden: Pixels  # these three show the same part of the wall, in sRGB
    shape: Mask
    refilled: Pixels
    scores: Scores
    telea: Scores
    wide: bool = False  # whether the shape is a wide loss's, refilled from the whole wall

    def pictures(self) -> tuple[Pixels, Pixels, Pixels]:
        """The true paint, the shapes that hid it, and the refill."""
        return (
            self.hidden,
            np.where(self.shape[..., None], np.uint8(255), self.hidden),
            self.refilled,
        )


def blind_trials(fill: Fill, marks: Marks, model: str | Path, compute: Compute) -> list[Trial]:
    """Fewer than PLACEMENTS if little intact paint lies near, or if the losses are very large."""
    rng, wide, hidden = np.random.default_rng(0), WideTrials(fill, marks, compute), 0
    painters = [painter_for(each, compute) for each in (model, BASELINE)]
    trials: list[Trial] = []
    for pixel in _filled_pixels(rng, fill):
        if not wide.losses.read(pixel).any():
            if placed := _place(rng, fill, marks, pixel, wide.losses):
                trials.append(_run(fill.wall, marks, painters, *placed))
        elif placed := wide.place(rng, pixel):
            trials.append(_run_wide(wide, model, *placed))
            hidden += int(placed[1].sum())
        if len(trials) == PLACEMENTS or hidden > WIDE_BUDGET:
            break
    return trials


def _filled_pixels(rng: Generator, fill: Fill) -> Iterator[Rect]:
    """Drawn at random."""
    tiles = list(fill.tiles)
    shares = [fill.tiles[tile].area / fill.area for tile in tiles]
    for index in rng.choice(len(tiles), 4 * PLACEMENTS, p=shares):
        tile = tiles[index]
        y, x = rng.choice(np.argwhere(fill.tiles[tile].mask)).tolist()
        yield Rect(x, y, x + 1, y + 1).moved(tile.left, tile.top)


def _place(
    rng: Generator, fill: Fill, marks: Marks, pixel: Rect, wide: Bitmap
) -> tuple[Rect, Mask] | None:
    """The narrow shapes round `pixel`, moved to cover most intact paint and cut to that paint."""
    wall = fill.wall
    sample = pixel.grown(SAMPLE_SIDE // 2) & wall.bounds
    shape = fill.mask(sample) & ~wide.read(sample)
    frame = sample.grown(FARTHEST_SHIFT) & wall.bounds
    marked = marks.damage(frame) | wall.transparent(wall.read(frame))
    intact = ~dilate(marked, 2)
    best, best_area = None, 0.6 * int(shape.sum())
    for x, y in rng.integers(-FARTHEST_SHIFT, FARTHEST_SHIFT, (60, 2)).tolist():
        place = sample.moved(x, y)
        covered = np.zeros(place.shape, np.bool_)
        paste(intact, frame, covered, place)
        covered &= shape
        if (area := int(np.count_nonzero(covered))) > best_area:
            inside = place & wall.bounds
            best, best_area = (inside, covered[inside.within(place)]), area
    return best


def _run(wall: Wall, marks: Marks, painters: list[Painter], place: Rect, shape: Mask) -> Trial:
    frame = place.grown(CONTEXT) & wall.bounds
    part, hidden = wall.cropped(frame), np.zeros(frame.shape, np.bool_)
    paste(shape, place, hidden, frame)
    # The real damage stays out of the context and the sources. It is locked, so it is not scored.
    real = Mark(Bitmap.from_array(marks.damage(frame)), frozenset({DAMAGE, LOCKED}))
    trial = Marks((real, Mark(Bitmap.from_array(hidden))))
    ours, telea = (Restorer(part, each).restore(trial) for each in painters)
    shown = place.moved(-frame.left, -frame.top)
    before, after = (wall.colour.to_srgb(picture.read(shown)) for picture in (part, ours))
    return Trial(before, shape, after, true_scores(ours, part), true_scores(telea, part))


def _run_wide(wide: WideTrials, model: str | Path, place: Rect, shape: Mask) -> Trial:
    ours, telea = (wide.refill(each, place, shape) for each in (model, BASELINE))
    wall = ours.wall
    before, after = (wall.colour.to_srgb(picture.read(place)) for picture in (wall, ours))
    scores = true_scores(ours, wall), true_scores(telea, wall)
    return Trial(before, ours.mask(place), after, *scores, wide=True)
