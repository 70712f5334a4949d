"""True scores of a fill, against a picture of the wall when it was intact."""

from collections.abc import Callable
from math import prod
from typing import NamedTuple

import numpy as np

from engine.evaluation.metrics import SSIM_RADIUS, ciede2000, decibels, drift, psnr, ssim, ssim_map
from engine.imaging.fill import Fill
from engine.imaging.likeness import toned_like
from engine.imaging.raster import dilate
from engine.imaging.rects import Mask, Pixels, Rect, paste
from engine.imaging.wall import Wall

SAME_PICTURE = 32  # dB; a JPEG of the same picture scores above this
CLEARLY, RIM = 5, 8  # dB, and px
PIECE, PERCEPTUAL_REACH = 1024, 64  # px; a larger picture is scored in pieces, with this round them
Perceptual = Callable[[Pixels, Pixels, Mask], float]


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


def picture_scores(fill: Fill, lpips: Perceptual | None) -> dict[str, float]:
    """Over the whole of an intact wall. Only the pieces near its fill need to be looked at."""
    wall, bounds = fill.wall, fill.wall.bounds
    inner = bounds if min(bounds.shape) <= 2 * SSIM_RADIUS else bounds.grown(-SSIM_RADIUS)
    squared_error = dissimilarity = distance = 0.0
    for piece in (square & bounds for square in bounds.tiles(PIECE)):
        frame = piece.grown(PERCEPTUAL_REACH) & bounds
        if not (changed := fill.mask(frame)).any():
            continue
        ours, truth = (wall.colour.to_srgb(picture.read(frame)) for picture in (fill, wall))
        inside, share = np.zeros(frame.shape, np.bool_), prod(piece.shape) / prod(bounds.shape)
        inside[piece.within(frame)] = True
        if (hole := changed & inside).any():
            squared_error += 10 ** (-psnr(ours[hole], truth[hole]) / 10) * hole.sum()
        distance += share * lpips(ours, truth, inside) if lpips else 0
        near = Rect.of_marked(changed, frame).grown(2 * SSIM_RADIUS) & frame
        if not (scored := near & piece & inner).empty:
            similarity = ssim_map(ours[near.within(frame)], truth[near.within(frame)])
            dissimilarity += (1 - similarity[scored.within(near)]).sum() / 3
    return {
        "PSNR": decibels(squared_error / prod(bounds.shape)),
        "SSIM": 1 - dissimilarity / prod(inner.shape),
    } | ({"LPIPS": distance} if lpips else {})


def shows_the_damage(fill: Fill, reference: Wall) -> bool:
    """Whether `reference` is the damaged picture again, in any tone. No fill is scored on it."""
    for tile, filled in fill.tiles.items():
        ours, theirs = (wall.colour.to_srgb(wall.read(tile)) for wall in (fill.wall, reference))
        restored = fill.wall.colour.to_srgb(fill.read(tile))
        if not _is_copy(ours, restored, theirs, filled.mask):
            return False
    return True


def _is_copy(damaged: Pixels, restored: Pixels, other: Pixels, hole: Mask) -> bool:
    """Compressed or sharpened, a copy still matches the hole about as well as it does the rim,
    and far better than it matches the fill."""
    toned, rim = toned_like(damaged, other, hole), dilate(hole, RIM) & ~hole
    if (likeness := psnr(toned, other, hole)) >= SAME_PICTURE:
        return True
    to_the_fill = psnr(toned_like(restored, other, hole), other, hole)
    at_the_rim = psnr(toned, other, rim) if rim.any() else SAME_PICTURE
    return likeness >= max(to_the_fill + CLEARLY, at_the_rim - CLEARLY)
