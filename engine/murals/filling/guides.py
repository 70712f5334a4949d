"""Guide lines, drawn into a model's structure before the texture stage."""

from collections.abc import Iterable

import numpy as np

from engine.imaging.outlines import Stroke, bounds_of
from engine.imaging.raster import blur, depth_in
from engine.imaging.rects import Mask, Pixels, Rect
from engine.imaging.steering import Guide
from engine.murals.filling.patches import Floats

THINNEST = 0.6  # px; a line that would be thinner at a coarse level is fainter instead
DEPTH_ON_A_GUIDE = 3  # px; a line counts as this near the rim, so little texture covers it


def guided(
    structure: Pixels, depth: Floats, guides: Iterable[Guide], window: Rect, level: int
) -> tuple[Pixels, Floats, Mask]:
    """The structure with the lines in it, a depth that counts from them too, and the lines."""
    scale, drawn, hole = 2.0**-level, np.zeros(window.shape, np.bool_), depth > 0
    for guide in guides:
        points = tuple((x * scale, y * scale) for x, y in guide.points)
        radius = max(guide.radius * scale, THINNEST)
        if not bounds_of(points, radius).meets(window):
            continue
        line = Stroke(points, radius).read(window) & hole
        if not line.any():
            continue
        strength = guide.radius * scale / radius
        cover = blur(line.astype(np.float32), 0.3 + min(radius, 8) / 4) * hole * strength
        # A wide line is a tint: were it a flat colour, the search would match smooth paint to it.
        tint = np.array(guide.colour, np.float32) - blur(structure, min(radius, 16) / 2)
        structure = (structure + cover[..., None] * tint).clip(0, 255)
        depth = np.minimum(depth, 1.5 * depth_in(~line) + DEPTH_ON_A_GUIDE + radius / 2)
        drawn |= line
    return structure, depth, drawn
