"""Which of a mask's levels were drawn, and which are soft edges, ringing or noise."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
import pyvips

from engine.imaging.pipelines import crop
from engine.imaging.rects import Mask, Pixels, Rect

FEW_LEVELS = 8  # a mask with no more is a map of labels, however they lie
SLOPING = 0.1  # share of a map of labels' edge pixels that may lie on a slope by chance
RINGING = 1 / 150  # share of the edge pixels that are faint crests; a soft brush leaves fewer
AROUND = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], np.uint8)


class Census(NamedTuple):
    """For each level above 0, its number of pixels..."""

    total: Pixels
    flat: Pixels  # whose neighbours are all alike
    lone: Pixels  # with no neighbour alike, and on no slope
    crest: Pixels  # between two lower neighbours
    sloping: Pixels  # between a lower neighbour and, opposite it, a higher one
    brink: Pixels  # with a lower neighbour
    terrace: Pixels  # with a neighbour that is only a little higher


class Reading(NamedTuple):
    """Where a mask's levels divide into damage and ground."""

    threshold: float  # above which a pixel was drawn
    hard: bool  # every level is a label


def read_levels(band: pyvips.Image, counts: Pixels, lossy: bool = False) -> Reading:
    """`band` is 0 on the ground, and `counts` is its histogram."""
    levels = np.flatnonzero(counts[1:]) + 1
    if len(levels) < 2:
        return Reading(0, True)
    top = int(levels[-1])
    census = Census(*_census(band, top)[:, levels])
    edges, faint = census.total - census.flat, levels <= top / 10
    noisy = lossy or _is_noisy(census, levels, counts.sum())
    if len(levels) <= FEW_LEVELS or (census.sloping.sum() < SLOPING * edges.sum() and not noisy):
        return Reading(top / 10 * noisy, True)
    # Half way to the faintest solid stroke, which is above ringing and splits smoothed edges.
    common = ~faint & (census.flat > max(census.flat[~faint].sum() / 20, 16))
    plateau = (census.flat > np.maximum(census.total / 4, 8)) & (census.terrace < census.brink / 2)
    if noisy:
        plateau &= ~faint
    elif census.crest[faint].sum() > RINGING * edges.sum():  # a codec leaves faint blocks too
        plateau &= levels > top / 32
    return Reading(float(min(levels[common | plateau], default=top)) / 2, False)


def _is_noisy(census: Census, levels: Pixels, area: int) -> bool:
    """Whether the faint levels are specks, grain, or the ringing of a codec that is long gone."""
    faint, strong = levels <= levels[-1] / 10, levels >= levels[-1] * 0.9
    total, flat = census.total[faint].sum(), census.flat[faint].sum()
    points = (census.lone == census.total).all()  # then each label is one pixel
    specks = census.lone[faint].sum() > total / 5 and not points
    grain = total - flat > area / 4 > 2 * flat
    dips = strong & (census.flat == 0) & (census.total < census.total.max() / 8)
    two_tones = census.total[~faint & ~strong].sum() <= census.total.sum() / 100
    return bool(specks or grain or (dips.any() and two_tones))


def _census(band: pyvips.Image, top: int) -> Pixels:
    bounds, sums = (
        Rect(0, 0, band.width, band.height),
        np.zeros((len(Census._fields), top + 1), np.int64),
    )
    padded = band.embed(1, 1, band.width + 2, band.height + 2, extend="copy")
    for tile in bounds.tiles():
        pixels = crop(padded, (tile & bounds).moved(1, 1).grown(1))[..., 0]
        if pixels.any():
            middle = pixels[1:-1, 1:-1]
            for row, kind in zip(sums, _kinds(pixels, max(top // 32, 1)), strict=True):
                row += np.bincount(middle[kind & (middle > 0)], minlength=top + 1)
    return sums


def _kinds(pixels: Pixels, little: int) -> Iterator[Mask]:
    """In the order of `Census`, for all but the border of `pixels`."""
    middle = pixels[1:-1, 1:-1]
    low, high = (extreme(pixels, AROUND)[1:-1, 1:-1] for extreme in (cv2.erode, cv2.dilate))
    rows, columns = middle.shape
    near = [pixels[y : y + rows, x : x + columns] for y, x in np.argwhere(AROUND)]
    opposites = [(near[1], near[6]), (near[3], near[4])]
    sloping = np.logical_or.reduce(
        [(np.minimum(a, b) < middle) & (middle < np.maximum(a, b)) for a, b in opposites]
    )
    yield middle > 0
    yield (low == middle) & (high == middle)
    yield np.logical_and.reduce([each != middle for each in near]) & ~sloping
    yield np.logical_or.reduce([np.maximum(a, b) < middle for a, b in opposites])
    yield sloping
    yield low < middle
    yield (high > middle) & (high - middle <= little)
