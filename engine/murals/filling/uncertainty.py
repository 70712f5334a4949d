"""Where a fill is least certain: far from intact paint, and where the paint around it is busy."""

import numpy as np

from engine.imaging.fill import Fill
from engine.imaging.raster import blur, blur_within, depth_in
from engine.imaging.rects import Pixels, Rect
from engine.murals.smoothing import interpolate

CONTEXT = 64
DEEPEST = 32  # px; beyond it a fill is no less certain than it already is


def uncertainty(fill: Fill, rect: Rect) -> Pixels:
    """0 outside the fill. It ranks pixels by the error to expect, and is no bound on it."""
    frame = rect.grown(CONTEXT) & fill.wall.bounds
    hole = fill.mask(frame)
    srgb = fill.wall.colour.to_srgb(fill.read(frame)).astype(np.float32)
    contrast = np.abs(srgb - blur(srgb, 3)).mean(axis=2, keepdims=True)
    around = interpolate(blur_within(contrast, ~hole, 2), hole)
    depth = depth_in(hole).clip(0, DEEPEST)
    # Depth adds a term of its own: far from the rim, calm surroundings do not predict calm paint.
    busyness = (blur(contrast, 1.5) + around)[..., 0] / 2 + depth / 8
    return np.asarray(busyness * depth**0.4)[rect.within(frame)]
