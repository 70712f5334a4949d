"""One click takes one loss.

A flood spreads from the click, at ever greater tolerances and from ever farther away. The loss is
the flood that is plainest within, has the strongest edge, and changes least with the tolerance.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from engine.errors import InputError
from engine.imaging.outlines import Bitmap, Point, bounds_of
from engine.imaging.pyramid import top_level
from engine.imaging.raster import blur, blur_within, depth_in, dilate, resampled
from engine.imaging.rects import Mask, Pixels, Rect
from engine.murals.marking.dabs import Dabs
from engine.murals.marking.photographs import Photograph, lab_of
from engine.murals.marking.wand import WEIGHTS, pixel_under

REACH = 512  # px of each level that a flood may travel
TOLERANCES = 2 * 1.2 ** np.arange(20)  # in CIELAB
LARGEST, LEAST = 0.7, 12  # a flood's share of the picture, and its px
CRUMB = 0.05  # a hole under this share of a flood is a stain or a pit, not an island of paint
PALE_RIM, PALER = 4, 10  # px that the rim may be wide, and how much lighter it is than the paint


class Flood(NamedTuple):
    """A candidate for the loss."""

    merit: float
    level: int
    frame: Rect
    mask: Mask


def loss_at(photograph: Photograph, spot: Point, dabs: Dabs) -> Bitmap:
    """The connected loss under `spot`, with its pale rim. It stops at paint that was dabbed."""
    bounds = photograph.bounds(0)
    pixel_under(spot, bounds)
    if dabs.layer.read(bounds_of([spot]))[..., 1].any():  # the user has thought again
        dabs = Dabs()
    levels = range(top_level(bounds, REACH) + 1)
    floods = (each for level in levels for each in _floods(photograph, spot, level, dabs))
    best = max(floods, key=lambda flood: flood.merit, default=None)
    if best is None:
        raise InputError("No loss with an edge was found there.")
    near = best.frame.grown(PALE_RIM + 2).enlarged(2**best.level) & bounds
    return Bitmap.collect(bounds, partial(_at_full_size, photograph, best, dabs), near.tiles())


def _floods(photograph: Photograph, spot: Point, level: int, dabs: Dabs) -> Iterator[Flood]:
    spot, bounds = (spot[0] / 2**level, spot[1] / 2**level), photograph.bounds(level)
    window = bounds_of([spot], REACH) & bounds
    y, x = pixel_under(spot, window)
    lab = lab_of(cv2.medianBlur(photograph.srgb(level, window), 3)) * WEIGHTS
    soft = blur(lab, 1)
    edges = _length(np.dstack([cv2.Sobel(soft, -1, *way) for way in ((1, 0), (0, 1))])) / 8
    own = np.median(lab[(bounds_of([spot], 3) & window).within(window)], axis=(0, 1))
    unlike, strongest = _length(lab - own) + 2 * edges, cv2.dilate(edges, np.ones((3, 3)))
    unlike[(bounds_of([spot], 1) & window).within(window)] = 0
    barred = photograph.pyramid.read(dabs.layer, level, window)[..., 1] > 0
    unlike[barred | ~photograph.painted(level, window)] = np.inf
    areas, found = [1], []
    for tolerance in TOLERANCES if unlike[y, x] == 0 else ():
        flooded = (unlike < tolerance).view(np.uint8)
        area, _, _, (left, top, width, height) = cv2.floodFill(flooded, None, (x, y), 2)
        areas.append(area)
        box = Rect(left, top, left + width, top + height).moved(window.left, window.top)
        frame = box.grown(3) & bounds
        if frame & window != frame or area > LARGEST * bounds.width * bounds.height:
            break
        index = frame.within(window)
        inside = flooded[index] == 2
        mask = _without_crumbs(inside)
        ring = dilate(mask, 1) & ~mask
        is_new = level == 0 or box & bounds_of([spot], REACH / 2 - 3) != box
        if area > LEAST and is_new and ring.any():
            unevenness = (2 * unlike[index][inside].mean() + 5) ** 1.5
            merit = strongest[index][ring].mean() * area**0.1 / unevenness
            found.append((len(areas) - 1, Flood(merit, level, frame, mask)))
    areas.append(3 * areas[-1])
    for step, flood in found:
        growth = np.log(areas[step + 1] / areas[step - 1])
        yield flood._replace(merit=flood.merit / (growth + 0.1) ** 0.5)


def _without_crumbs(flood: Mask) -> Mask:
    closed = cv2.morphologyEx(flood.view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(1 - closed, connectivity=4)
    is_crumb = stats[:, cv2.CC_STAT_AREA] < CRUMB * np.count_nonzero(flood)
    is_crumb[np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])] = False
    return closed.view(np.bool_) | is_crumb[labels]


def _at_full_size(photograph: Photograph, flood: Flood, dabs: Dabs, rect: Rect) -> Mask:
    """The flood stops short of the edge, and may have been found from afar."""
    factor = 2**flood.level
    unit = min(factor, 8)
    frame = rect.grown(4 * PALE_RIM * unit) & photograph.bounds(0)
    place = frame.moved(-flood.frame.left * factor, -flood.frame.top * factor)
    core = resampled(flood.mask * np.uint8(255), 1 / factor, place)[..., 0] > 127
    loss = core
    if core.any() and not core.all():
        lab, away = lab_of(photograph.srgb(0, frame)), depth_in(~core) / unit
        plaster = blur_within(lab, core, 3 * unit)
        paint = blur_within(lab, away > PALE_RIM, 3 * unit)
        is_plaster = _length(lab - plaster) < _length(lab - paint)
        is_pale = lab[..., 0] > paint[..., 0] + PALER
        wider = core | (away <= PALE_RIM) & (is_plaster | is_pale)
        count, labels = cv2.connectedComponents(wider.view(np.uint8))
        loss = dilate((np.bincount(labels[core], minlength=count) > 0)[labels], 1)
    spared = (dabs.layer.read(rect)[..., 1] > 0) | ~photograph.painted(0, rect)
    return loss[rect.within(frame)] & ~spared


def _length(vectors: Pixels) -> Pixels:
    return np.sqrt(np.einsum("ijk,ijk->ij", vectors, vectors))
