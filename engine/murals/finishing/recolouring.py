"""Faded or sooty paint, brought back toward a sample of sound paint.

Both act like a veil: they lower the contrast and pull the colours toward pale or dark. So the
correction is one gain and one offset, which keep the drawing, applied as strongly as the veil lies.
"""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import cv2
import numpy as np

from engine.caching import Cache
from engine.errors import InputError
from engine.imaging.fill import Fill, FilledTile, ScratchStore
from engine.imaging.marks import LOCKED, Marks
from engine.imaging.origins import Origin, Origins
from engine.imaging.outlines import Outline
from engine.imaging.pyramid import overview_of, top_level
from engine.imaging.raster import blur_within, depth_in, resampled, rounded
from engine.imaging.rects import Mask, Pixels, Rect
from engine.imaging.steering import Recolouring
from engine.murals.smoothing import interpolate
from engine.murals.staleness import inputs_within

REDUCED_SIDE = 1024  # px; an area is measured at this size or less
PALE, DARK = 0.9, 0.05  # what fading and soot lead to
GAINS = 0.8, 4.0


class ReducedArea(NamedTuple):
    """An outline and the paint round it, reduced. Values run from 0 to 1."""

    frame: Rect
    scale: int
    paint: Pixels
    inside: Mask
    outside: Mask


class Correction(NamedTuple):
    """What takes the area's mean colour and contrast to the sample's."""

    before: Pixels  # the mean colours
    after: Pixels
    gain: float
    chroma_gain: float

    def change(self, paint: Pixels) -> Pixels:
        """What the correction adds to `paint` at full strength."""
        detail = paint - self.before
        grey = detail.mean(axis=-1, keepdims=True)
        return self.after + self.gain * grey + self.chroma_gain * (detail - grey) - paint


class Recolourer:
    """Recolours again only when the fill or the locks near an area have changed."""

    def __init__(self) -> None:
        self._store = ScratchStore()
        self._areas: Cache[Hashable, dict[Rect, FilledTile]] = Cache(megabytes=16)

    def recolour(self, fill: Fill, marks: Marks) -> Fill:
        """All but locked and reverted pixels. Fills were made from faded paint, so they count."""
        for each in marks.recolourings:
            near = [_frame(outline, fill.wall.bounds) for outline in (each.area, each.sample)]
            key = each, inputs_within(near, fill, marks)
            tiles = self._areas.get(key, partial(self._recoloured, fill, marks, each))
            fill = Fill(fill.wall, {**fill.tiles, **tiles})
        return fill

    def _recoloured(
        self, fill: Fill, marks: Marks, each: Recolouring[Outline]
    ) -> dict[Rect, FilledTile]:
        colour, tiles = fill.wall.colour, {}
        area, sample = _reduced(fill, each.area), _reduced(fill, each.sample)
        depth = depth_in(area.inside).clip(0, REDUCED_SIDE)
        correction = _correction(
            area.paint[depth >= 0.3 * depth.max()],
            sample.paint[sample.inside],
            colour.channels == 4,
        )
        adjustments = cv2.split(_adjustments(area, depth, correction))
        for tile in (tile & fill.wall.bounds for tile in area.frame.tiles()):
            mask = each.area.read(tile) & ~marks.read(tile, [LOCKED]) & ~marks.reverted(tile)
            if mask.any():
                pixels = fill.read(tile)  # with its alpha, which is to stay as it is
                paint = pixels[..., : colour.channels]
                place = tile.moved(-area.frame.left, -area.frame.top)
                local = np.dstack(
                    [resampled(plane, 1 / area.scale, place) for plane in adjustments]
                )[mask]
                change = local[:, :1] * correction.change(paint[mask] / colour.peak) + local[:, 1:]
                paint[mask] = rounded(paint[mask] + change * colour.peak, colour.dtype)
                filled = fill.mask(tile)
                altered = mask | filled
                origins = Origins.uniform(Origin(), int(altered.sum()))
                if tile in fill.tiles:
                    origins = origins.replaced(filled[altered], fill.tiles[tile].origins)
                origins = origins.changed(partial(_recoloured_by, each), mask[altered])
                tiles[tile] = FilledTile(self._store, altered, pixels[altered], origins)
        return tiles


def _recoloured_by(recolouring: Recolouring[Any], origin: Origin) -> Origin:
    return replace(origin, recolourings=(*origin.recolourings, recolouring))


def check_recolouring(each: Recolouring[Outline], fill: Fill) -> None:
    """Refuse an area or a sample that covers too little paint."""
    for outline in (each.area, each.sample):
        _reduced(fill, outline)


def _frame(outline: Outline, bounds: Rect) -> Rect:
    extent = Rect.around(outline.footprint() or [Rect(0, 0, 0, 0)]) & bounds
    return extent.grown(8 + max(extent.shape) // 100) & bounds


def _reduced(fill: Fill, outline: Outline) -> ReducedArea:
    wall, frame = fill.wall, _frame(outline, fill.wall.bounds)

    def read(rect: Rect) -> Pixels:
        pixels = fill.read(rect)
        marked, painted = outline.read(rect), ~wall.transparent(pixels)
        paint = pixels[..., : wall.colour.channels] / np.float32(wall.colour.peak)
        return np.dstack([paint, marked & painted, ~marked & painted])

    if not frame.empty:
        reduced = overview_of(read, frame, REDUCED_SIDE)
        inside, outside = reduced[..., -2] > 0.9, reduced[..., -1] > 0.9
        if inside.sum() >= 16:
            return ReducedArea(
                frame, 2 ** top_level(frame, REDUCED_SIDE), reduced[..., :-2], inside, outside
            )
    raise InputError("The area to recolour and the sample must each cover some of the paint.")


def _correction(veiled: Pixels, sound: Pixels, inks: bool) -> Correction:
    """Two clues to the gain: the contrast that is lost, and how far the tone has moved."""
    tones = [1 - each.mean() if inks else each.mean() for each in (veiled, sound)]
    veil = PALE if tones[0] > tones[1] else DARK
    by_tone = (abs(veil - tones[1]) + 0.02) / (abs(veil - tones[0]) + 0.02)

    def gain(ours: Pixels, theirs: Pixels) -> float:
        by_contrast = (theirs.std(axis=0).mean() + 0.002) / (ours.std(axis=0).mean() + 0.002)
        # A busy sample must not make plain paint garish, so the tone sets a ceiling.
        return float(np.clip(min(np.sqrt(by_contrast * by_tone), 1.25 * by_tone), *GAINS))

    greys = [each.mean(axis=1, keepdims=True) for each in (veiled, sound)]
    return Correction(
        veiled.mean(axis=0),
        sound.mean(axis=0),
        gain(*greys),
        gain(veiled - greys[0], sound - greys[1]),
    )


def _adjustments(area: ReducedArea, depth: Pixels, correction: Correction) -> Pixels:
    """The correction's strength at each pixel, then an offset for each channel.

    In the middle they are 1 and 0. At the edge they meet the paint outside, so no line shows.
    """
    inner, outer = area.inside & (depth <= 2), area.outside & (depth_in(~area.inside) <= 3)
    middle = np.eye(area.paint.shape[2] + 1, dtype=np.float32)[0]
    if not outer.any():
        return np.tile(middle, (*depth.shape, 1))
    span = float(np.clip(depth.max() / 5, 4, 24))
    within, beyond = (blur_within(area.paint, band, span) for band in (inner, outer))
    step, change = beyond - within, correction.change(within)
    needed = ((step * change).sum(axis=2) / ((change**2).sum(axis=2) + 1e-6)).clip(0, 1)[..., None]
    # Where the veil ends sharply, what is left of the step is closed too.
    at_edge = interpolate(np.dstack([needed, needed * (step - needed * change)]), ~inner)
    rise = ((depth - 1) / (0.45 * depth.max())).clip(0, 1)[..., None]
    return at_edge + (middle - at_edge) * rise * rise * (3 - 2 * rise)
