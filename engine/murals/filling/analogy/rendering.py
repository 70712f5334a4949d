"""Carrying out a plan at full size, in the file's own values."""

from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from engine.imaging.colour import SRGB
from engine.imaging.fill import Fill
from engine.imaging.outlines import Lasso, bounds_of
from engine.imaging.raster import Places, blanked, blur, depth_in, dilate, resampled, rounded
from engine.imaging.rects import Mask, Pixels, Rect
from engine.murals.filling.analogy.flaws import mend
from engine.murals.filling.analogy.placements import (
    Placement,
    enlarged,
    enlargement,
    grid,
    placed,
    sampled,
)
from engine.murals.filling.analogy.plans import Loan, Plan
from engine.murals.filling.painters import Painter

# Px of depth over which the model's grain gives way; its forms take twice that. Beside the rim
# it guesses better than anything but a close repeat.
RIM_BY_AGREEMENT, QUIET_RIM = ([0.6, 0.85], [4.0, 1.0]), 9.0
APRON = 28  # px round a tile that rendering it looks at
STEADY = 0.6  # px; a placement that is this near to whole pixels is copied, not resampled


class Rendered(NamedTuple):
    """A frame's paint, and for each pixel the index of the loan that gave it."""

    paint: Pixels
    loans: Pixels  # -1 where nothing is borrowed
    at_rim: Mask  # where most of the model's fill stays


def source_of(loan: Loan, factor: int) -> Lasso:
    """The outline of the paint that `loan` copies, on the full wall."""
    own = np.pad(loan.own, 1).repeat(2, 0).repeat(2, 1)
    shapes, _ = cv2.findContours(
        dilate(own, 1).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    outline = shapes[0] if len(shapes) == 1 else cv2.convexHull(np.concatenate(shapes))
    ours = (cv2.approxPolyDP(outline, 1.5, True)[:, 0] - 0.5) / 2 - 1 + loan.frame[:2]
    theirs = placed(enlargement(factor) @ loan.placement, ours) + 0.5
    return Lasso(tuple((x, y) for x, y in theirs.round().tolist()))


def render(
    fill: Fill, plan: Plan, factor: int, frame: Rect, hole: Mask, painter: Painter
) -> Rendered:
    """`hole` covers `frame`. Beside its edge the paint of `fill`, which meets the rim, is kept."""
    colour = fill.wall.colour
    sums = np.zeros((*frame.shape, colour.channels), np.float32)
    total, most = np.zeros((2, *frame.shape, 1), np.float32)
    cover, rims = np.zeros_like(total), np.zeros_like(total)
    leaders = np.full(frame.shape, -1, np.int16)
    for number, loan in enumerate(plan.loans):
        part = Rect.of_marked(loan.share > 0.01, loan.frame).enlarged(factor) & frame
        if part.empty:
            continue
        at, share = part.within(frame), _enlarged(loan.share, loan.frame, factor, part).clip(0)
        weight = share ** np.float32(np.clip(factor / 4, 1, 6))  # as narrow a seam at any size
        sums[at] += _borrowed(fill, loan, factor, part) * weight
        total[at] += weight
        cover[at] += share
        rims[at] += share * float(
            np.interp(loan.agreement, *RIM_BY_AGREEMENT) if loan.is_repeat else QUIET_RIM
        )
        leaders[at][(share > most[at])[..., 0]] = number
        np.maximum(most[at], share, out=most[at])
    mask = hole & (cover[..., 0] > 0.25)
    ours = fill.read(frame)[..., : colour.channels].astype(np.float32)
    theirs, inside = ours.copy(), Places(mask)
    own, correction = (
        inside.get(sums) / inside.get(total),
        _enlarged(plan.correction, plan.frame, factor, frame),
    )
    if colour == SRGB or not len(own):
        inside.put(theirs, own + inside.get(correction)[:, : colour.channels])
    else:
        srgb = colour.to_srgb(rounded(own, colour.dtype)[None])[0].astype(np.float32)
        inside.put(theirs, colour.shifted(own, srgb, srgb + inside.get(correction)))
    if painter.model.scout and mask.any():
        twin = partial(
            _borrowed, fill, plan.loans[np.bincount(leaders[mask]).argmax()], factor, frame
        )
        leaders[mend(theirs, mask, ~fill.mask(frame), twin, fill.wall, painter)] = -1
    change, depth = (
        theirs - ours,
        inside.get(depth_in(mask)).clip(0, APRON) * inside.get(cover) / inside.get(rims),
    )
    forms = inside.get(blur(change, 2))
    grain = inside.get(change) - forms
    values = inside.get(ours) + grain * depth.clip(0, 1) + forms * (depth / 2).clip(0, 1)
    inside.put(ours, values)
    leaders[~mask] = -1
    at_rim = np.zeros_like(mask)
    inside.put(at_rim, depth <= 0.5)
    return Rendered(rounded(ours, colour.dtype), leaders, at_rim)


def _enlarged(reduced: Pixels, frame: Rect, factor: int, rect: Rect) -> Pixels:
    """`rect` of the full wall, from an array that covers `frame` of the reduced one."""
    return resampled(reduced, 1 / factor, rect.moved(-factor * frame.left, -factor * frame.top))


def _borrowed(fill: Fill, loan: Loan, factor: int, rect: Rect) -> Pixels:
    places = grid(rect.shape) + np.array(rect[:2], np.float32)
    if loan.moves is not None:
        places += factor * _enlarged(loan.moves, loan.frame, factor, rect)
    placement = _steadied(enlarged(loan.placement, factor), loan.frame.enlarged(factor))
    places = cv2.transform(places, placement[:2])
    xs, ys = cv2.split(places)
    bounds = fill.wall.bounds
    corners = np.clip([(xs.min(), ys.min()), (xs.max(), ys.max())], 0, np.subtract(bounds[2:], 1))
    source = bounds_of(corners.tolist(), 3) & bounds
    pixels = fill.read(source)
    paint = blanked(pixels[..., : fill.wall.colour.channels], fill.wall.transparent(pixels))
    return sampled(paint, places - np.array(source[:2], np.float32), cv2.INTER_CUBIC)


def _steadied(placement: Placement, frame: Rect) -> Placement:
    """Resampling softens the grain, so it is not done for a trifle."""
    corners = np.reshape(frame, (2, 2))
    steady = placement.round()
    steady[:2, 2] += (placed(placement, corners) - placed(steady, corners)).mean(axis=0).round()
    return steady if np.abs(placed(placement - steady, corners)).max() <= STEADY else placement
