"""Source areas: a loss takes the paint that the user points to, aligned and matched in tone."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from engine.caching import Cache
from engine.imaging.fill import Fill, FilledTile, ScratchStore
from engine.imaging.marks import Marks
from engine.imaging.outlines import Stroke, bounds_of
from engine.imaging.raster import blur_within, depth_in, rounded
from engine.imaging.rects import Mask, Pixels, Rect, paste
from engine.imaging.regions import region_at
from engine.imaging.steering import Source
from engine.murals.cache_keys import inputs_within
from engine.murals.smoothing import interpolate

REACH = 1024  # px from the point in the loss; beyond it the model's fill stays
RIM = 2  # px round the marks that may still be pale
BLEND = 3  # px of depth, over which the model's fill gives way
WIDEST_RING, FARTHEST_SHIFT = 48, 96
FLIPS = {"none": (1, 1), "left-right": (-1, 1), "top-bottom": (1, -1)}


class Grafter:
    """Grafts again only when the fill or the marks near a source have changed."""

    def __init__(self) -> None:
        self._store = ScratchStore()
        self._grafts: Cache[Hashable, dict[Rect, FilledTile]] = Cache(megabytes=8)

    def graft(self, fill: Fill, marks: Marks) -> Fill:
        """`fill`, with each source area's paint copied into its loss."""
        for source in marks.sources:
            near = [
                bounds_of([p], REACH + WIDEST_RING + FARTHEST_SHIFT)
                for p in (source.loss, source.paint)
            ]
            key = source, marks.guides, inputs_within(fill, marks, *near)
            tiles = self._grafts.get(key, partial(self._grafted, fill, marks, source))
            fill = Fill(fill.wall, {**fill.tiles, **tiles})
        return fill

    def _grafted(self, fill: Fill, marks: Marks, source: Source) -> dict[Rect, FilledTile]:
        bounds, channels = fill.wall.bounds, fill.wall.colour.channels
        reach = bounds_of([source.loss], REACH) & bounds
        region = region_at(marks.damage, reach, bounds_of([source.loss], 0.75))
        if not region.tiles:
            return {}
        extent = Rect.of_marked(region.read(reach), reach)
        width = int(np.clip(max(extent.shape) / 5, 8, WIDEST_RING))
        frame = extent.grown(width) & bounds
        loss, ours = region.read(frame), fill.read(frame)[..., :channels].astype(np.float32)
        ring = (depth_in(~loss) <= width) & (depth_in(~marks.damage(frame)) > RIM)
        theirs, there = _aligned(fill, source, frame, ours, ring, min(2 * width, FARTHEST_SHIFT))
        theirs += _tone_difference(ours - theirs, ring & there, width)
        for guide in marks.guides:  # a line that was drawn outranks the source
            there = there & ~Stroke(guide.points, guide.radius).read(frame)
        share = (depth_in(loss & there) / BLEND).clip(0, 1)[..., None]
        grafted, tiles = rounded(ours + share * (theirs - ours), fill.wall.colour.dtype), {}
        for tile, filled in fill.near(frame).items():
            pixels = fill.read(tile)[..., :channels]
            paste(grafted, frame, pixels, tile)
            copied = np.zeros(tile.shape, np.bool_)
            paste(loss & there, frame, copied, tile)
            origins = filled.origins.changed(partial(replace, source=source), copied[filled.mask])
            tiles[tile] = FilledTile(self._store, filled.mask, pixels[filled.mask], origins)
        return tiles


def _aligned(
    fill: Fill, source: Source, frame: Rect, ours: Pixels, ring: Mask, slack: int
) -> tuple[Pixels, Mask]:
    """The source's paint, laid over `frame` where it best meets the ring; and where it exists."""
    wall, flips, search = fill.wall, FLIPS[source.mirror], frame.grown(slack)
    corners = (
        np.floor(source.paint)
        + (np.reshape(search, (2, 2)) - np.floor(source.loss) - [[0], [1]]) * flips
    )
    rect = bounds_of(corners.tolist())
    paint, there = (
        np.zeros((*rect.shape, ours.shape[2]), np.float32),
        np.zeros(rect.shape, np.bool_),
    )
    if not (inside := rect & wall.bounds).empty:
        pixels = fill.read(inside)
        paste(pixels[..., : ours.shape[2]], inside, paint, rect)
        paste(~wall.transparent(pixels), inside, there, rect)
    mirrored = np.s_[:: flips[1], :: flips[0]]
    paint, there = paint[mirrored].copy(), there[mirrored]
    likeness = cv2.matchTemplate(
        paint / wall.colour.peak,
        ours / wall.colour.peak,
        cv2.TM_CCOEFF_NORMED,
        mask=ring.view(np.uint8),
    )
    # Along a plain band every shift fits alike, so the user's own aim breaks the tie.
    strays = np.hypot(*np.indices(likeness.shape) - slack) / slack
    best = np.argmax(np.where(np.abs(likeness) <= 1.01, likeness, 0) - 0.05 * strays)
    top, left = divmod(int(best), likeness.shape[1])
    place = slice(top, top + frame.height), slice(left, left + frame.width)
    return paint[place], there[place]


def _tone_difference(difference: Pixels, ring: Mask, width: int) -> Pixels:
    """The ring's difference, carried smoothly across. Where the drawing differs it is cut short."""
    if not ring.any():
        return np.zeros_like(difference)
    middle = np.median(difference[ring], axis=0)
    spread = 2 * np.median(np.abs(difference[ring] - middle), axis=0)
    tamed = difference.clip(middle - spread, middle + spread)
    return interpolate(blur_within(tamed, ring, width / 3), ~ring)
