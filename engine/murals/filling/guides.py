"""Guide lines, drawn into a model's structure before the texture stage, and again after it."""

from functools import partial
from typing import NamedTuple

import numpy as np

from engine.imaging.outlines import Stroke, bounds_of
from engine.imaging.raster import blur, depth_in
from engine.imaging.rects import Mask, Pixels, Rect
from engine.imaging.steering import Guide
from engine.murals.filling.patches import Floats
from engine.murals.filling.ribbons import Ribbon, has_ribbon, ribbon_for, soft_edge
from engine.murals.filling.survey import Survey
from engine.murals.staleness import ReachCache

THINNEST = 0.6  # px; a line that would be thinner at a coarse level is fainter instead
DEPTH_ON_A_GUIDE = 3  # px; a line counts as this near the rim, so little texture covers it
FADE = 3  # px from the rim, over which a line's paint takes over from the model's
RIBBON_MEGABYTES = 96


class LinePaint(NamedTuple):
    """What one guide puts into a window. The paint is N×C, for the pixels of `where`."""

    where: Mask
    cover: Floats  # N×1, from 0 to 1
    srgb: Pixels
    own: Pixels  # the file's own values

    def draw(self, picture: Pixels) -> None:
        """Lay it over a float sRGB `picture` of the window."""
        picture[self.where] += self.cover * (self.srgb - picture[self.where])

    def over(self, values: Pixels, paint: Pixels, mask: Mask) -> Pixels:
        """The N×C `values` of the pixels of `mask`, under `paint`, which is `srgb` or `own`."""
        values, ours, theirs = values.astype(np.float32), mask[self.where], self.where[mask]
        values[theirs] += self.cover[ours] * (paint[ours] - values[theirs])
        return values


class Guided(NamedTuple):
    """A window's structure with the guide lines in it."""

    structure: Pixels
    depth: Floats  # counted from the lines too
    drawn: Mask
    lines: list[LinePaint]
    reaches: list[Rect]  # the parts of the wall whose marks the lines depend on


class GuidePainter:
    """Draws the guides of a survey's marks, and keeps the ribbons that all windows share."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._ribbons: ReachCache[Guide, Ribbon] = survey.cache(RIBBON_MEGABYTES)

    def draw(self, structure: Pixels, depth: Floats, window: Rect, level: int) -> Guided:
        """`structure` covers `window`, whose hole is wherever `depth` is above zero."""
        scale, drawn, hole = 2**level, np.zeros(window.shape, np.bool_), depth > 0
        fade, lines, reaches = (depth * scale / FADE).clip(0, 1), [], []
        for guide in self._survey.marks.guides:
            points = tuple((x / scale, y / scale) for x, y in guide.points)
            radius = max(guide.radius / scale, THINNEST)
            if not bounds_of(points, radius).meets(window):
                continue
            stroke = Stroke(points, radius).read(window)
            if not (line := stroke & hole).any():
                continue
            strength = guide.radius / scale / radius
            if has_ribbon(guide):
                ribbon = self._ribbons.get(guide, partial(ribbon_for, self._survey, guide))
                cover = blur(stroke.astype(np.float32), max(ribbon.softness / scale, 0.3))
                paint = _swept(ribbon, (1.25 * cover).clip(0, 1) * fade * strength, window, scale)
                paint.draw(structure := structure.copy())
                lines.append(paint)
                reaches.append(ribbon.reach)
            else:
                cover = blur(line.astype(np.float32), soft_edge(radius)) * hole * strength
                # A tint: were it a flat colour, the search would match smooth paint to it.
                tint = np.array(guide.colour, np.float32) - blur(structure, min(radius, 16) / 2)
                structure = (structure + cover[..., None] * tint).clip(0, 255)
                lines = [_without(each, line) for each in lines]
            depth = np.minimum(depth, 1.5 * depth_in(~line) + DEPTH_ON_A_GUIDE + radius / 2)
            drawn |= line
        return Guided(structure, depth, drawn, lines, reaches)


def _swept(ribbon: Ribbon, cover: Floats, window: Rect, scale: int) -> LinePaint:
    where = cover > 0
    rows, columns = np.nonzero(where)
    points = scale * (columns + window.left + 0.5 + 1j * (rows + window.top + 0.5))
    paint = ribbon.at(points, scale)
    return LinePaint(where, cover[where][:, None], paint[:, :3].clip(0, 255), paint[:, 3:])


def _without(paint: LinePaint, later: Mask) -> LinePaint:
    return paint._replace(cover=paint.cover * ~later[paint.where][:, None])
