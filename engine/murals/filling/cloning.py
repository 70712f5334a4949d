"""The clone brush: the stage that lays the user's strokes of original paint over a fill."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from engine.caching import Cache
from engine.imaging.fill import Fill, FilledTile, ScratchStore
from engine.imaging.marks import Marks, meeting
from engine.imaging.origins import Origin, Origins
from engine.imaging.outlines import Stroke, bounds_of
from engine.imaging.raster import depth_in, rounded
from engine.imaging.rects import Pixels, Rect, paste
from engine.imaging.steering import Clone
from engine.imaging.wall import Wall
from engine.murals.staleness import inputs_within

FADE = 3  # px over which a stroke fades as its source nears damage


class Cloner:
    """Paints a tile again only when its fill, its strokes or the marks at their sources change."""

    def __init__(self) -> None:
        self._store = ScratchStore()
        self._tiles: Cache[Hashable, FilledTile] = Cache(megabytes=16)

    def cloned(self, fill: Fill, marks: Marks) -> Fill:
        """`fill`, with the clone strokes of `marks` painted on its pixels, in order."""
        if not marks.clones:
            return fill
        boxes = np.array([bounds_of(each.points, each.radius) for each in marks.clones])
        tiles = dict(fill.tiles)
        for frame, tile in fill.tiles.items():
            if clones := [marks.clones[i] for i in np.flatnonzero(meeting(boxes, frame))]:
                sources = {frame.moved(*each.offset).grown(FADE): None for each in clones}
                key = frame, tile, *clones, inputs_within(sources, marks)
                paint = partial(self._painted, fill, marks, frame, clones)
                tiles[frame] = self._tiles.get(key, paint)
        return Fill(fill.wall, tiles)

    def _painted(self, fill: Fill, marks: Marks, frame: Rect, clones: list[Clone]) -> FilledTile:
        tile, colour = fill.tiles[frame], fill.wall.colour
        filled, paint = tile.mask, fill.read(frame)[..., : colour.channels].astype(np.float32)
        # How much of each pixel is cloned, and the stroke that gave most of that, counted from 1.
        cover, most = np.zeros((2, *frame.shape), np.float32)
        leaders = np.zeros(frame.shape, np.int64)
        for number, clone in enumerate(clones, 1):
            part = bounds_of(clone.points, clone.radius) & frame
            at, (theirs, opacity) = part.within(frame), cloned_paint(fill.wall, marks, clone, part)
            paint[at] += (theirs - paint[at]) * opacity[..., None]
            cover[at] += (1 - cover[at]) * opacity
            most[at] *= 1 - opacity
            leaders[at][opacity > most[at]] = number
            np.maximum(most[at], opacity, out=most[at])
        values = tile.values.copy()
        values[:, : colour.channels] = rounded(paint[filled], colour.dtype)
        origins = _recorded(tile.origins, clones, leaders[filled], cover[filled])
        return FilledTile(self._store, filled, values, origins)


def cloned_paint(wall: Wall, marks: Marks, clone: Clone, rect: Rect) -> tuple[Pixels, Pixels]:
    """The paint that `clone` brings to `rect`, and its opacity, which is 0 for any damage."""
    source = rect.moved(*clone.offset)
    around, channels = source.grown(FADE) & wall.bounds, wall.colour.channels
    paint = np.zeros((*rect.shape, channels), np.float32)
    clearance = np.zeros(rect.shape, np.float32)
    if not around.empty:
        pixels = wall.read(around)
        intact = ~marks.damage(around) & ~wall.transparent(pixels)
        paste(pixels[..., :channels] * intact[..., None], around, paint, source)
        paste(depth_in(intact).clip(0, FADE) / FADE, around, clearance, source)
    depth = Stroke(clone.points, clone.radius).depth(rect)
    edge = (depth / max(clone.softness * clone.radius, 0.5)).clip(0, 1)
    return paint, edge * edge * (3 - 2 * edge) * clearance


def _recorded(below: Origins, clones: Sequence[Clone], leaders: Pixels, cover: Pixels) -> Origins:
    """A pixel that is mostly cloned is handwork. One in a soft edge keeps its basis."""

    def origin(label: int, leader: int, is_handwork: int) -> Origin:
        old, clone = below.table[label], clones[leader - 1] if leader else None
        if is_handwork:
            return Origin(old.method, finish=old.finish, basis="handwork", clone=clone)
        return replace(old, clone=clone)

    shape = len(below.table), len(clones) + 1, 2
    codes = np.ravel_multi_index((below.labels, leaders, cover >= 0.5), shape)
    used, labels = np.unique(codes, return_inverse=True)
    rows = np.column_stack(np.unravel_index(used, shape)).tolist()
    return Origins([origin(*row) for row in rows], labels.astype(np.uint32))
