"""One connected region of a mask, followed across tiles."""

from collections.abc import Callable

import cv2
import numpy as np

from engine.imaging.outlines import Bitmap, pack, unpack
from engine.imaging.rects import Mask, Rect, paste


def region_at(read: Callable[[Rect], Mask], bounds: Rect, seed: Rect) -> Bitmap:
    """All that is connected to the marked pixels within `seed`."""
    found: dict[Rect, bytes] = {}
    pending = list((seed & bounds).tiles())
    while pending:
        tile = pending.pop()
        frame = tile.grown(1) & bounds
        seeds = Bitmap(found).read(frame)
        if seed.meets(frame):
            seeds[(seed & frame).within(frame)] = True
        marked = read(frame)
        _, labels = cv2.connectedComponents(marked.view(np.uint8))
        reached = np.isin(labels, np.unique(labels[seeds & marked]))
        mask = np.zeros(tile.shape, np.bool_)
        paste(reached, frame, mask, tile)
        if mask.any() and (tile not in found or (mask != unpack(found[tile], tile.shape)).any()):
            found[tile] = pack(mask)
            beside = (near for near in frame.tiles() if near != tile)
            pending += [near for near in beside if reached[(near & frame).within(frame)].any()]
    return Bitmap(found)
