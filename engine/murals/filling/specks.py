"""Marked specks. Among them the scout takes bright paint for flakes, and patches match poorly."""

import cv2
import numpy as np

from engine.imaging.raster import depth_in, dilate, ramp
from engine.imaging.rects import Mask, Pixels

SPECK = 16  # px; anything longer is a crack or a loss
NEAR = 20  # px from a crack or a loss, in which the scout's word is enough
CROWD = 20  # px round a pixel, in which specks are counted
RIM = 12  # px round a pixel, in which the rim is judged
DOUBT, MOST_DOUBT = 0.03, 0.55  # share of the rim that must be flagged: for each speck; at most
FEW, MANY = 2, 5  # specks in a crowd
WHOLE = 1024  # one speck, shared among its pixels
SPARSE, DENSE = 0.2, 0.3  # the share of a crowd's pixels that are marked


def credible(flagged: Mask, marked: Mask) -> Mask:
    """The `flagged` pixels that lie by a crack or a loss, or on a rim that is much flagged.

    The more specks there are nearby, the more of the rim must be flagged.
    """
    if not flagged.any():
        return flagged
    (is_long, specks), at = _specks(marked), np.flatnonzero(flagged)
    doubt = np.minimum(DOUBT * (specks.take(at) - FEW), MOST_DOUBT)
    needed = np.where(depth_in(~is_long).take(at) <= NEAR, doubt, MOST_DOUBT)
    rim, believed = dilate(marked, 1) & ~marked, np.zeros_like(flagged)
    believed.put(at, _sums(rim & flagged, RIM).take(at) > needed * _sums(rim, RIM).take(at))
    return believed


def crowding(marked: Mask) -> Pixels:
    """For each pixel, from 0 to 1 where specks are both many and dense."""
    cover = _sums(marked, CROWD) / (2 * CROWD + 1) ** 2
    if cover.max() <= SPARSE:
        return np.zeros(marked.shape, np.float32)
    return np.asarray(ramp(_specks(marked)[1], FEW, MANY) * ramp(cover, SPARSE, DENSE))


def _specks(marked: Mask) -> tuple[Mask, Pixels]:
    """For each pixel, whether it is part of a crack or a loss, and the specks round it."""
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(marked.view(np.uint8), connectivity=4)
    is_speck = boxes[:, 2:4].max(axis=1) <= SPECK
    places = np.flatnonzero(marked)
    places = places[is_speck[labels.take(places)]]
    is_long, shares = marked.copy(), np.zeros(marked.shape, np.uint16)
    is_long.put(places, False)
    # Whole numbers add up exactly, so that a far pixel leaves no trace.
    shares.put(places, np.rint(WHOLE / boxes[labels.take(places), cv2.CC_STAT_AREA]))
    return is_long, _sums(shares, CROWD) / WHOLE


def _sums(values: Pixels, radius: int) -> Pixels:
    whole = values.view(np.uint8) if values.dtype == np.bool_ else values
    return cv2.boxFilter(whole, cv2.CV_32F, (2 * radius + 1,) * 2, normalize=False)
