"""Filling one tile, coarse to fine.

A tile is filled in a window round its damage. Where a loss is too wide for the model, its middle
comes from the tiles one level coarser, which all their finer tiles share.
"""

from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from engine.errors import InputError
from engine.imaging.colour import SRGB
from engine.imaging.raster import Places, blanked, depth_in, dilate, nearest_unset
from engine.imaging.rects import Mask, Pixels, Rect, paste
from engine.murals.filling.feathering import OVERLAP, Feathered
from engine.murals.filling.guides import GuidePainter, LinePaint
from engine.murals.filling.matching import INHERIT_DEPTH, Matches, Sources, doubled, match
from engine.murals.filling.patches import SIDE, STEP, Floats, Offsets
from engine.murals.filling.survey import Survey, SurveyedArea
from engine.murals.staleness import ReachCache

STRIDE = 16  # windows lie on this grid, so that a model sees a pixel alike in each
SOURCES = 64  # px round a window, in which paint is sought
HANDOVER = 16  # px of depth beyond the painter's reach, over which the coarser level takes over
REBUILT = 72  # px of depth to which a loss that is to be rebuilt needs no coarser level
FARTHEST_SOURCE = 2048  # px; it bounds the memory that a tile can need
COARSE_MEGABYTES = 180  # 48 whole tiles


class Solution(NamedTuple):
    """A filled window, and the matches that a finer level can start from."""

    window: Rect
    picture: Pixels  # float32 sRGB
    offsets: Offsets
    reach: Rect  # the part of the wall whose marks it depends on


class MatchedPaint(NamedTuple):
    """The paint that a window borrows from, and which of it goes where."""

    sources: SurveyedArea
    matches: Matches


class Layers(NamedTuple):
    """What a fill is blended from. The pictures are float32 sRGB."""

    window: Rect
    structure: Pixels
    borrowed: Pixels
    depth: Floats
    offsets: Offsets
    reach: Rect
    lines: list[LinePaint]
    matched: MatchedPaint | None = None


class Solver:
    """Fills windows of a survey, and keeps the coarser levels that they share."""

    def __init__(self, survey: Survey) -> None:
        self.survey, self._guides = survey, GuidePainter(survey)
        self._coarse: ReachCache[tuple[int, Rect], Solution] = survey.cache(COARSE_MEGABYTES)

    def fill(self, frame: Rect, damage: Mask) -> tuple[Pixels, Rect]:
        """The file's own values for `damage`, which covers `frame`, and the solution's reach."""
        solution, layers = self._solve(0, Rect.of_marked(damage, frame))
        colour, mask = self.survey.wall.colour, np.zeros(solution.window.shape, np.bool_)
        paste(damage, frame, mask, solution.window)
        chosen = Places(mask)
        srgb = chosen.get(solution.picture)
        if colour == SRGB:
            return srgb, solution.reach
        # Start from real paint in the file's own values, so that only the change to it passes
        # through sRGB.
        view = self.survey.read(0, solution.window)
        nearest = nearest_unset(_hole(view), chosen)
        own, carrier = nearest.get(view.own), nearest.get(view.srgb)
        if matched := layers.matched:
            own = matched.matches.vote(matched.sources.own, chosen, own)
            carrier = matched.matches.vote(matched.sources.srgb, chosen, carrier)
        for line in layers.lines:
            own = line.over(own, line.own, mask)
            carrier = line.over(carrier, line.srgb, mask)
        return colour.shifted(own, carrier, srgb), solution.reach

    def _solve(self, level: int, core: Rect) -> tuple[Solution, Layers]:
        layers = self.layers(level, core)
        window, picture, borrowed, depth, offsets, reach, lines, matched = layers
        if matched and (texture := self.survey.painter.texture):
            picture = texture.blend(picture, borrowed, depth, level)
            for line in lines:
                line.draw(picture)
        return Solution(window, picture, offsets, reach), layers

    def layers(self, level: int, core: Rect) -> Layers:
        """The structure and the borrowed paint for a window round `core`, not yet blended."""
        survey, painter, bounds = self.survey, self.survey.painter, self.survey.bounds(level)
        shallow = painter.model.size.context
        window = core.grown(shallow).snapped(STRIDE) & bounds
        view = survey.read(level, window)
        hole = _hole(view)
        depth, at_top = (
            depth_in(hole).clip(0, 2 * (shallow + HANDOVER)),
            max(bounds.shape) <= shallow,
        )
        if at_top and hole.all():
            raise InputError("The mask leaves no intact paint to work from.")
        picture = np.zeros((*window.shape, 3), np.float32)
        if not hole.all():
            picture = painter.inpaint(blanked(view.srgb, hole), hole)
        offsets, reach = _unmatched(window), survey.reach(level, window)
        if not at_top and depth[core.within(window)].max() > (
            REBUILT if painter.model.analogy else shallow
        ):
            coarse = self._from_above(level, window)
            picture += ((depth - shallow) / HANDOVER).clip(0, 1)[..., None] * (
                coarse.picture - picture
            )
            offsets, reach = coarse.offsets, Rect.around([reach, coarse.reach])
        picture, depth, drawn, lines, reaches = self._guides.draw(picture, depth, window, level)
        reach = Rect.around([reach, *reaches])
        # The middle of a very wide loss is about to be rebuilt, so it needs no texture.
        is_spared = painter.model.analogy and (level > 0 or hole.all())
        if painter.texture is None or is_spared or not hole.any():
            return Layers(window, picture, picture, depth, offsets, reach, lines)
        frame = _source_frame(window, offsets, depth) & bounds
        sources = survey.read(level, frame)
        matches = match(
            Sources(frame, sources.srgb, sources.unfit),
            window,
            picture,
            depth,
            hole & ~drawn,
            offsets,
        )
        # Voting a little beyond the rim shows how far the borrowed paint is from the wall's.
        borrowed, covered = picture.copy(), Places(dilate(depth > 0, 2))
        covered.put(borrowed, matches.vote(sources.srgb, covered, covered.get(picture)))
        reach = Rect.around([reach, survey.reach(level, frame)])
        matched = MatchedPaint(sources, matches)
        return Layers(window, picture, borrowed, depth, matches.offsets, reach, lines, matched)

    def _from_above(self, level: int, window: Rect) -> Solution:
        """The next level's fill and matches, enlarged to cover `window`."""
        bounds = self.survey.bounds(level + 1)
        frame = window.reduced(2).grown(STEP) & bounds
        blend, offsets, reaches = Feathered(frame, 3), _unmatched(frame), []
        for tile in (frame.grown(OVERLAP) & bounds).tiles():
            solution = self._coarse.get(
                (level + 1, tile), partial(self._solve_coarse, level + 1, tile)
            )
            everywhere = np.ones(solution.window.shape, np.bool_)
            blend.add(tile, solution.window, everywhere, solution.picture.reshape(-1, 3))
            paste(solution.offsets, solution.window.reduced(STEP), offsets, frame.reduced(STEP))
            reaches.append(solution.reach)
        picture = blend.over(self.survey.read(level + 1, frame).srgb)
        picture = cv2.resize(picture, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC).clip(0, 255)
        offsets = doubled(offsets)[window.reduced(STEP).within(frame.enlarged(2).reduced(STEP))]
        offsets *= np.abs(offsets).max(axis=2, keepdims=True) <= FARTHEST_SOURCE
        return Solution(
            window, picture[window.within(frame.enlarged(2))], offsets, Rect.around(reaches)
        )

    def _solve_coarse(self, level: int, tile: Rect) -> Solution:
        frame = tile.grown(OVERLAP) & self.survey.bounds(level)
        reach, damage = self.survey.reach(level, frame), self.survey.damage_bounds(level, frame)
        if damage is None:
            nothing = Rect(*frame[:2], *frame[:2])
            return Solution(nothing, np.zeros((0, 0, 3), np.float32), _unmatched(nothing), reach)
        window, picture, offsets, needed = self._solve(level, damage)[0]
        kept = window & frame
        offsets = offsets[kept.reduced(STEP).within(window.reduced(STEP))]
        picture = picture[kept.within(window)]
        # Copies, or the cache would hold the whole window.
        return Solution(kept, picture.copy(), offsets.copy(), Rect.around([reach, needed]))


def _hole(view: SurveyedArea) -> Mask:
    """What to fill. If the scout distrusts all the paint in the window, it is overruled."""
    return view.bare if view.hole.all() else view.hole


def _unmatched(rect: Rect) -> Offsets:
    return np.zeros((*rect.reduced(STEP).shape, 2), np.int32)


def _source_frame(window: Rect, inherited: Offsets, depth: Floats) -> Rect:
    """The paint near the window, and any that the inherited matches point to."""
    deep = np.argwhere(depth[::STEP, ::STEP] > INHERIT_DEPTH)
    frames = [window.grown(SOURCES)]
    if len(deep):
        places = deep * STEP + inherited[deep[:, 0], deep[:, 1]] + (window.top, window.left)
        (top, left), (bottom, right) = places.min(axis=0).tolist(), places.max(axis=0).tolist()
        frames.append(Rect(left, top, right, bottom).grown(SIDE))
    return Rect.around(frames).snapped(STRIDE)
