"""Marked specks. Among them the scout takes bright paint for flakes, and patches match poorly."""

import cv2
import numpy as np

from engine.imaging.raster import depth_in, dilate
from engine.imaging.rects import Mask, Pixels

SPECK = 16  # px; anything longer is a crack or a loss
NEAR = 20  # px from a crack or a loss, in which the scout's word is enough
CROWD = 20  # px round a pixel, in which specks are counted
RIM = 12  # px round a pixel, in which the rim is judged
DOUBT, MOST_DOUBT = 0.03, 0.55  # share of the rim that must be flagged: for each speck; at most
FEW, MANY = 2, 5  # specks in a crowd
SPARSE, DENSE = 0.2, 0.3  # the share of a crowd's pixels that are marked


def credible(flagged: Mask, marked: Mask) -> Mask:
    """The `flagged` pixels that lie by a crack or a loss, or on a rim that is much flagged.

    The more specks there are nearby, the more of the rim must be flagged.
    """
    if not flagged.any():
        return flagged
    lengths, specks = _specks(marked)
    doubt = np.minimum(DOUBT * (specks - FEW), MOST_DOUBT)
    needed = np.where(depth_in(lengths <= SPECK) <= NEAR, doubt, MOST_DOUBT)
    rim = dilate(marked, 1) & ~marked
    on_a_rim = _sums(rim & flagged, RIM) > needed * _sums(rim, RIM)
    return np.asarray(flagged & on_a_rim)


def crowding(marked: Mask) -> Pixels:
    """For each pixel, from 0 to 1 where specks are both many and dense."""
    cover = _sums(marked, CROWD) / (2 * CROWD + 1) ** 2
    if cover.max() <= SPARSE:
        return np.zeros(marked.shape, np.float32)
    return np.asarray(ramp(_specks(marked)[1], FEW, MANY) * ramp(cover, SPARSE, DENSE))


def ramp(values: Pixels, start: float, end: float) -> Pixels:
    """float32, rising from 0 at `start` to 1 at `end`."""
    return np.asarray(((values - start) / (end - start)).clip(0, 1), np.float32)


def _specks(marked: Mask) -> tuple[Pixels, Pixels]:
    """For each pixel, the length of the damage that it is part of, and the specks round it."""
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(marked.view(np.uint8), connectivity=4)
    lengths = boxes[:, 2:4].max(axis=1)
    lengths[0] = 0  # the intact paint
    shares = ((lengths > 0) & (lengths <= SPECK)) / boxes[:, cv2.CC_STAT_AREA].clip(1)
    return lengths[labels], _sums(shares[labels], CROWD)


def _sums(values: Pixels, radius: int) -> Pixels:
    """In whole multiples of 2⁻¹⁰, which add up exactly, so that a far pixel leaves no trace."""
    exact = np.rint(values * 1024.0) / 1024
    return cv2.boxFilter(exact, -1, (2 * radius + 1,) * 2, normalize=False)
