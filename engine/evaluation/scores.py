"""True scores of a fill, against a picture of the wall when it was intact."""

from typing import NamedTuple

import numpy as np

from engine.evaluation.metrics import SSIM_RADIUS, ciede2000, decibels, drift, psnr, ssim
from engine.imaging.fill import Fill
from engine.imaging.rects import Rect, paste
from engine.imaging.wall import Wall

SAME_PICTURE = 32  # dB; a JPEG of the same picture scores above this


class Scores(NamedTuple):
    """Over the filled pixels only."""

    psnr: float  # dB, in sRGB
    ssim: float
    ciede2000: float  # through each picture's profile
    lightness_drift: float  # the mean signed error of L*
    chroma_drift: float  # and of C*


def true_scores(fill: Fill, intact: Wall) -> Scores:
    """Tile by tile, so that walls of any size can be scored."""
    wall, rows, areas = fill.wall, [], []
    for tile, filled in fill.tiles.items():
        frame = Rect.of_marked(filled.mask, tile).grown(SSIM_RADIUS) & wall.bounds
        hole = np.zeros(frame.shape, np.bool_)
        paste(filled.mask, tile, hole, frame)
        restored, truth = fill.read(frame), intact.read(frame)
        srgb = wall.colour.to_srgb(restored), intact.colour.to_srgb(truth)
        labs = (
            wall.colour.to_lab(restored[hole][:, None]),
            intact.colour.to_lab(truth[hole][:, None]),
        )
        squared_error = 10 ** (-psnr(*srgb, hole) / 10)
        rows.append((squared_error, ssim(*srgb, hole), ciede2000(*labs).mean(), *drift(*labs)))
        areas.append(filled.area)
    squared_error, *others = np.average(rows, axis=0, weights=areas).tolist()
    return Scores(decibels(squared_error), *others)


def shows_the_damage(fill: Fill, reference: Wall) -> bool:
    """Whether `reference` is the damaged picture again, which no fill may be scored against."""
    for tile, filled in fill.tiles.items():
        ours, theirs = (wall.colour.to_srgb(wall.read(tile)) for wall in (fill.wall, reference))
        if psnr(ours, theirs, filled.mask) < SAME_PICTURE:
            return False
    return True
