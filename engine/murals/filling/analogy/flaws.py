"""Unmarked damage in borrowed paint. Where a repeat has no twin, only the scout can tell it."""

from collections.abc import Callable

import cv2
import numpy as np

from engine.imaging.marks import Mark, Marks
from engine.imaging.outlines import Bitmap
from engine.imaging.raster import (
    Places,
    blur_within,
    dilate,
    nearest_unset,
    resampled,
    rounded,
    shrink,
)
from engine.imaging.rects import Mask, Pixels, Rect
from engine.imaging.wall import Wall
from engine.murals.filling.painters import Painter
from engine.murals.filling.solver import Solver
from engine.murals.filling.survey import LIKELY, Survey

AFAR = 2, 4  # the scout also looks from this much farther, since it misses a wide flake
SURE = 0.7  # the scout's chance, somewhere in each flake
FALSE_ALARMS = 0.002  # of the wall's own paint; if it flags more, it is not believed
SAME_COLOUR = 24  # levels
LEAST_CAUGHT = 0.08  # of a patch of one colour; if less is flagged, it is a ground
RIM = 2  # px


def mend(
    paint: Pixels,
    borrowed: Mask,
    own: Mask,
    twin: Callable[[], Pixels],
    wall: Wall,
    painter: Painter,
) -> Mask:
    """Fill the damage in the `borrowed` part of float `paint`, in place, and say where it was.

    `own` is the original paint in the same picture. `twin` gives the whole of the main source.
    """
    colour = wall.colour
    srgb, allowed = colour.to_srgb(rounded(paint, colour.dtype)), FALSE_ALARMS * own.sum()
    chances = _chances(srgb, 1, painter)
    for distance in AFAR:
        # From afar it takes some walls' grounds for flakes, and the paint round the loss shows it.
        afar = _chances(srgb, distance, painter)
        if afar.max() > SURE and ((afar > LIKELY) & own).sum() < allowed:
            chances = np.maximum(chances, afar * _paler(srgb, afar > LIKELY))
    if not (sure := (chances > SURE) & borrowed).any():
        return sure
    # What lies both round the loss and round its source is ornament, however like flakes.
    repeated = own & _alike(srgb, colour.to_srgb(rounded(twin(), colour.dtype)))
    if ((chances > LIKELY) & repeated).sum() > allowed:
        return np.zeros_like(sure)
    flagged = _parts_with(chances > LIKELY, sure, 0)
    flaws = dilate(_whole_flakes(srgb, flagged), RIM) & borrowed
    if flaws.all():
        return ~flaws
    survey, places = Survey(Wall.from_array(srgb), painter), Places(flaws)
    survey.marks = Marks((Mark(Bitmap.from_array(flaws)),))
    mended, _ = Solver(survey).fill(survey.wall.bounds, flaws)
    nearest = nearest_unset(flaws, places)
    places.put(paint, colour.shifted(nearest.get(paint), nearest.get(srgb), mended))
    return flaws


def _chances(srgb: Pixels, distance: int, painter: Painter) -> Pixels:
    small = shrink(srgb, distance)
    chances = painter.scout(small, np.zeros(small.shape[:2], np.bool_))
    return resampled(chances, 1 / distance, Rect(0, 0, *srgb.shape[1::-1]))[..., 0]


def _paler(srgb: Pixels, found: Mask) -> Mask:
    """What is seen from afar has no edge, so only its pixels that stand out are taken."""
    grey = cv2.cvtColor(srgb, cv2.COLOR_RGB2GRAY)[..., None]
    return np.asarray(found & (grey - blur_within(grey, ~found, 8) > SAME_COLOUR)[..., 0])


def _whole_flakes(srgb: Pixels, flagged: Mask) -> Mask:
    """`flagged`, with the rest of each patch of one colour that it has caught a part of."""
    nearest = nearest_unset(~flagged, Places(np.ones_like(flagged))).get(srgb).reshape(srgb.shape)
    return flagged | _parts_with(_alike(srgb, nearest), flagged, LEAST_CAUGHT)


def _alike(first: Pixels, second: Pixels) -> Mask:
    return np.asarray(cv2.absdiff(first, second).max(axis=2) < SAME_COLOUR)


def _parts_with(mask: Mask, seeds: Mask, share: float) -> Mask:
    """The connected parts of `mask` in which more than that `share` are `seeds`."""
    count, labels = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)
    kept = np.bincount(labels[seeds], None, count) > share * np.bincount(labels.ravel())
    return np.asarray(mask & kept.take(labels.astype(np.intp)))
