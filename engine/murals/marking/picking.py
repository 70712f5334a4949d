"""One click takes one loss."""

from collections.abc import Iterator

import numpy as np

from engine.errors import InputError
from engine.imaging.outlines import Bitmap, Point, bounds_of
from engine.imaging.pyramid import top_level
from engine.imaging.raster import dilate
from engine.imaging.rects import Mask, Rect
from engine.murals.marking.dabs import Dabs
from engine.murals.marking.finding import RIM
from engine.murals.marking.floods import SURROUND, FloodedLoss, Flooder
from engine.murals.marking.photographs import Photograph, pixel_under

REACH = 512  # px that a flood may travel; a wider loss is found at a higher level


def loss_at(photograph: Photograph, spot: Point, dabs: Dabs) -> Bitmap:
    """The connected loss under `spot`, with its pale rim. It stops at paint that was dabbed."""
    bounds = photograph.bounds(0)
    pixel_under(spot, bounds)
    if dabs.layer.read(bounds_of([spot]))[..., 1].any():  # the user has thought again
        dabs = Dabs()

    def barred(level: int, rect: Rect) -> Mask:
        is_sound = photograph.pyramid.read(dabs.layer, level, rect)[..., 1] > 0
        return is_sound | ~photograph.painted(level, rect)

    def candidates() -> Iterator[tuple[float, FloodedLoss]]:
        for level in range(top_level(bounds, REACH - SURROUND) + 1):
            here, whole = (spot[0] / 2**level, spot[1] / 2**level), photograph.bounds(level)
            window, seen = bounds_of([here], REACH) & whole, bounds_of([here], REACH / 2)
            flooder = Flooder(photograph.srgb(level, window), barred(level, window), window, whole)
            for flood in flooder.floods(here):
                if level == 0 or flood.frame & seen != flood.frame:
                    yield flood.merit, FloodedLoss(flooder, flood, np.full(2, 2.0**-level))

    if not (best := max(candidates(), key=lambda each: each[0], default=None)):
        raise InputError("No loss with an edge was found there.")

    def read(rect: Rect) -> Mask:
        frame = rect.grown(RIM) & bounds
        return dilate(best[1].read(photograph, 0, frame), RIM)[rect.within(frame)] & ~barred(
            0, rect
        )

    return Bitmap.collect(bounds, read, (best[1].bounds & bounds).tiles())
