"""The plain area round a point, up to its edge.

A flood spreads from the point at ever greater tolerances. The best is plain within, has a strong
edge, and changes little with the tolerance, as a maximally stable region does (Matas et al. 2002).
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from engine.imaging.outlines import Point, bounds_of
from engine.imaging.raster import blur, blur_within, depth_in, dilate
from engine.imaging.rects import Mask, Pixels, Rect
from engine.murals.marking.photographs import WEIGHTS, Photograph, lab_of, pixel_under

TOLERANCES = 2 * 1.2 ** np.arange(20)  # in CIELAB
LARGEST, LEAST = 0.7, 12  # a flood's share of the picture, and its px
CRUMB = 0.05  # a hole under this share of a flood is a stain or a pit, not an island of paint
PALE_RIM, PALER = 4, 10  # px that the rim may be wide, and how much lighter it is than the paint
SURROUND = 12  # px of the paint round a flood that are kept with it


class Flood(NamedTuple):
    """A candidate for a loss."""

    merit: float
    frame: Rect
    mask: Mask


class Flooder:
    """The `window` of a picture, ready for floods. They do not enter what is `barred`."""

    def __init__(self, srgb: Pixels, barred: Mask, window: Rect, bounds: Rect) -> None:
        self.srgb, self.window, self._barred, self._bounds = srgb, window, barred, bounds
        self._lab = lab_of(cv2.medianBlur(srgb, 3)) * WEIGHTS
        slopes = [cv2.Sobel(blur(self._lab, 1), -1, *way) for way in ((1, 0), (0, 1))]
        self._edges = _length(np.dstack(slopes)) / 8
        self._strongest = cv2.dilate(self._edges, np.ones((3, 3), np.uint8))

    def floods(self, spot: Point) -> Iterator[Flood]:
        """Those that the window holds whole, from the smallest."""
        window, bounds, (y, x) = self.window, self._bounds, pixel_under(spot, self.window)
        own = np.median(self._lab[(bounds_of([spot], 3) & window).within(window)], axis=(0, 1))
        unlike = _length(self._lab - own) + 2 * self._edges
        unlike[(bounds_of([spot], 1) & window).within(window)] = 0
        unlike[self._barred] = np.inf
        areas, found = [1], []
        for tolerance in () if self._barred[y, x] else TOLERANCES:
            flooded = (unlike < tolerance).view(np.uint8)
            area, _, _, (left, top, width, height) = cv2.floodFill(flooded, None, (x, y), 2)
            areas.append(area)
            box = Rect(left, top, left + width, top + height).moved(window.left, window.top)
            frame = box.grown(SURROUND) & bounds
            if frame & window != frame or area > LARGEST * bounds.width * bounds.height:
                break
            index = frame.within(window)
            inside = flooded[index] == 2
            mask = _without_crumbs(inside)
            if area > LEAST and (ring := dilate(mask, 1) & ~mask).any():
                unevenness = (2 * unlike[index][inside].mean() + 5) ** 1.5
                merit = self._strongest[index][ring].mean() * area**0.1 / unevenness
                found.append((len(areas) - 1, Flood(merit, frame, mask)))
        areas.append(3 * areas[-1])
        for step, flood in found:
            growth = np.log(areas[step + 1] / areas[step - 1])
            yield flood._replace(merit=flood.merit / (growth + 0.1) ** 0.5)


class FloodedLoss:
    """A flood, carried to the true edge and over the pale rim, at any size.

    `scale` is the size of the flooder's picture, as a share of the wall's in x and in y.
    """

    def __init__(self, flooder: Flooder, flood: Flood, scale: Pixels) -> None:
        self._flood, self._scale = flood, scale
        self._srgb = flooder.srgb[flood.frame.within(flooder.window)]
        self._rim = max(PALE_RIM * float(scale.max()), 2)  # in the flood's px
        corners = np.reshape(flood.frame, (2, 2)) / scale
        self.bounds = bounds_of(corners.tolist())

    def read(self, photograph: Photograph, level: int, rect: Rect) -> Mask:
        """Its pixels within `rect` of that level."""
        if not self.bounds.reduced(2**level).meets(rect):
            return np.zeros(rect.shape, np.bool_)
        frame, scale = rect.grown(4 * PALE_RIM) & photograph.bounds(level), self._scale * 2**level
        shift = (np.add(frame[:2], 0.5) * scale - 0.5) - self._flood.frame[:2]

        def enlarged(small: Pixels) -> Pixels:
            size, flags = frame.shape[::-1], cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            placing = np.column_stack([np.diag(scale), shift])
            return cv2.warpAffine(small, placing, size, None, flags, cv2.BORDER_REPLICATE)

        away, plaster, paint = self._maps
        away = enlarged(away)
        loss, band = away < 0.5, away <= self._rim
        if (band & ~loss).any():
            lab, paint = lab_of(photograph.srgb(level, frame)), enlarged(paint)
            is_plaster = _length(lab - enlarged(plaster)) < _length(lab - paint)
            wider = loss | band & (is_plaster | (lab[..., 0] > paint[..., 0] + PALER))
            count, labels = cv2.connectedComponents(wider.view(np.uint8))
            loss = (np.bincount(labels[loss], minlength=count) > 0)[labels.astype(np.intp)]
        return loss[rect.within(frame)]

    @cached_property
    def _maps(self) -> tuple[Pixels, Pixels, Pixels]:
        """Each pixel's distance from the flood, and the colours near it within and without."""
        lab, mask = lab_of(self._srgb), self._flood.mask
        away = depth_in(~mask)
        return away, blur_within(lab, mask, 3), blur_within(lab, away > self._rim, 3)


def _without_crumbs(flood: Mask) -> Mask:
    closed = cv2.morphologyEx(flood.view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(1 - closed, connectivity=4)
    is_crumb = stats[:, cv2.CC_STAT_AREA] < CRUMB * np.count_nonzero(flood)
    is_crumb[np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])] = False
    return closed.view(np.bool_) | is_crumb[labels.astype(np.intp)]


def _length(vectors: Pixels) -> Pixels:
    return np.sqrt(np.einsum("ijk,ijk->ij", vectors, vectors))
