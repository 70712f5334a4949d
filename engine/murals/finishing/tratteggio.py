"""Tratteggio: fine vertical strokes of a few colours, which merge from afar and show up close."""

import numpy as np

from engine.imaging.raster import blur_within
from engine.imaging.rects import Mask, Pixels, Rect

SPACING_MM = 0.7  # between strokes of one colour
UNSCALED_SPACING, CLOSEST_SPACING, WIDEST_SPACING = 4.0, 3.0, 24.0  # px
STROKE_LENGTH = 6.5  # in spacings

# What one full stroke adds to mid-grey, in sRGB: a light ground, red ochre, and green earth.
PIGMENTS = np.array([[50, 45, 30], [-4, -32, -36], [-46, -32, -24]], np.float32)


def spacing_for(pixels_per_cm: float | None) -> float:
    """The distance in px between strokes of one tint."""
    if pixels_per_cm is None:
        return UNSCALED_SPACING
    return min(max(SPACING_MM * pixels_per_cm / 10, CLOSEST_SPACING), WIDEST_SPACING)


def _chance(*keys: Pixels | int) -> Pixels:
    """A number in [0, 1) that depends on its keys alone, so that tiles agree."""
    state = np.zeros((1, 1), np.uint32)
    for key in keys:
        state = (state ^ np.asarray(key).astype(np.int64).astype(np.uint32)) * np.uint32(0x9E3779B1)
        state = (state ^ (state >> 15)) * np.uint32(0x85EBCA6B)
    return (state >> 8) / np.float32(2**24)


def _fraction(values: Pixels) -> Pixels:
    return values - np.floor(values)  # numpy's % is ten times as slow


def _coverage(frame: Rect, spacing: float, pigment: int) -> Pixels:
    """One colour's strokes: staggered, tapered, each with its own weight, place and lean."""
    across = np.arange(frame.left, frame.right)[None] / spacing + pigment / len(PIGMENTS)
    column = np.floor(across)
    length = STROKE_LENGTH * spacing * (0.6 + 0.8 * _chance(pigment, column, 1))
    down = np.arange(frame.top, frame.bottom)[:, None] / length + _chance(pigment, column, 2)
    along, stroke = _fraction(down).astype(np.float32), _chance(pigment, column, np.floor(down))
    weight, shift, lean = stroke, _fraction(stroke * 16) - 0.5, _fraction(stroke * 256) - 0.5
    from_spine = np.abs(
        _fraction(across).astype(np.float32) - 0.5 - 0.42 * shift - 0.36 * lean * (along - 0.5)
    )
    half_width = 0.17 * np.sqrt(4 * along * (1 - along))
    return ((half_width - from_spine) * spacing + 0.5).clip(0, 1) * (0.5 + weight)


def hatch(srgb: Pixels, valid: Mask, frame: Rect, spacing: float) -> Pixels:
    """Strokes over a simplified `srgb`, with their tint taken out, so that the mean is kept."""
    ground = blur_within(srgb, valid, spacing / 2.5)
    headroom = (np.minimum(ground, 255 - ground).mean(axis=2, keepdims=True) / 90).clip(0.3, 1)
    strokes = np.dstack([_coverage(frame, spacing, i) for i in range(len(PIGMENTS))]) @ PIGMENTS
    hatched = ground + headroom * strokes.astype(np.float32)
    return hatched + blur_within(srgb - hatched.clip(0, 255), valid, spacing)
