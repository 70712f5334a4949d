"""The wall as the search sees it: reduced, with its narrow losses already filled."""

from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from engine.caching import Cache
from engine.imaging.fill import Fill
from engine.imaging.raster import blanked, blur, blur_within, coverage, depth_in, rounded, shrink
from engine.imaging.rects import Mask, Pixels, Rect, paste
from engine.murals.staleness import inputs_within

CHROMA, ROUGHNESS = 2.5, 2.0  # their weights beside lightness
TO_FEATURES = np.array([[0.299, 0.587, 0.114], [0.5, -0.419, -0.081], [-0.169, -0.331, 0.5]])
TO_FEATURES[1:] *= CHROMA
PALE = 8  # levels
FROM_FEATURES = np.linalg.inv(TO_FEATURES)


class ReducedView(NamedTuple):
    """`frame` of the reduced wall."""

    frame: Rect
    srgb: Pixels
    features: Pixels  # 8-bit lightness, two of chroma, and roughness
    missing: Pixels  # the share that is filled or transparent, out of 255
    lost: Mask  # missing, and too wide for the model's fill to be trusted


class ReducedWall:
    """Keeps each tile at each size, for as long as its fill stays the same."""

    def __init__(self) -> None:
        self._tiles: Cache[Hashable, Pixels] = Cache(megabytes=64)

    def read(self, fill: Fill, factor: int, frame: Rect) -> ReducedView:
        """`frame` of the wall that is `factor` times smaller."""
        layers = np.zeros((*frame.shape, 5), np.uint8)
        for tile in frame.enlarged(factor).tiles():
            paste(
                self.tile(fill, factor, tile),
                (tile & fill.wall.bounds).reduced(factor),
                layers,
                frame,
            )
        srgb = np.ascontiguousarray(layers[..., :3])
        colours = cv2.transform(srgb, np.column_stack([TO_FEATURES, [0, 128, 128]]))
        roughness = cv2.convertScaleAbs(blur(layers[..., 3].copy(), 1), alpha=ROUGHNESS)
        missing, square = layers[..., 4], np.ones((3, 3), np.uint8)
        lost = cv2.morphologyEx((missing > 200).view(np.uint8), cv2.MORPH_OPEN, square)
        features = np.dstack([colours, roughness])
        return ReducedView(frame, srgb, features, missing, lost.view(np.bool_))

    def tile(self, fill: Fill, factor: int, tile: Rect) -> Pixels:
        """A grid square of the wall, reduced: sRGB, roughness, and the share that is not paint."""
        tile &= fill.wall.bounds
        key = factor, inputs_within([tile], fill)
        return self._tiles.get(key, partial(_reduced, fill, factor, tile))


def without_pale_rim(view: ReducedView, hole: Mask) -> ReducedView:
    """`view`, with any bare plaster that the marks have left round `hole` painted out."""
    outward, layers = depth_in(~hole) - depth_in(hole), np.dstack([view.features, view.srgb])
    beside = blur_within(layers, (outward < -1.5) | (outward > 2.5), 2)
    excess = layers[..., :1] - beside[..., :1]
    for nearest, farthest in ((-1.5, 0), (0, 1.5), (1.5, 2.5)):
        ring = (outward >= nearest) & (outward <= farthest)
        # Plaster is paler all along the rim, where a line of paint only crosses it.
        share = blur_within((excess > PALE).astype(np.float32), ring, 12)[..., 0]
        pale = ring & (share > 0.75)
        layers[pale] = rounded(beside[pale], np.uint8)
    return view._replace(features=layers[..., :4].copy(), srgb=layers[..., 4:].copy())


def _reduced(fill: Fill, factor: int, tile: Rect) -> Pixels:
    pixels, step = fill.read(tile), min(factor, 2)
    empty = fill.wall.transparent(pixels)
    missing = coverage(fill.mask(tile) | empty, factor)
    finer = fill.wall.colour.to_srgb(
        shrink(blanked(pixels, empty) if empty.any() else pixels, factor // step)
    )
    grey = cv2.cvtColor(finer, cv2.COLOR_RGB2GRAY)
    roughness = cv2.absdiff(grey, blur(grey, 1))[..., None]
    return np.dstack([shrink(finer, step), shrink(roughness, step), missing])
