"""Pictures to lay over a wall, as premultiplied RGBA: its marks, its fill, its uncertainty."""

from collections.abc import Callable, Hashable

import cv2
import numpy as np
from PIL import ImageColor

from engine.imaging.fill import Fill
from engine.imaging.marks import ACCEPTED, LOCKED, REVERTED
from engine.imaging.pyramid import Layer
from engine.imaging.raster import rounded
from engine.imaging.rects import Mask, Pixels, Rect
from engine.murals.uncertainty import CONTEXT, uncertainty
from engine.projects.history import Version

REVIEW_COLOURS = {ACCEPTED: "#1fbf6b", REVERTED: "#9aa0a6", LOCKED: "#ffffff"}
ADDED = np.array([255, 0, 200, 255], np.uint8)
LEAST_CERTAIN = 40  # the uncertainty that gets the hottest colour


def marks_overlay(version: Version, waiting_for: Fill | None = None) -> Layer:
    """Every visible mark, or only the damage that is still `waiting_for` its fill."""
    marks, fill = version.marks, waiting_for
    classes = tuple(c for c in version.settings.classes if c.visible and (c.restored or not fill))

    def read(rect: Rect) -> Pixels:
        pixels = np.zeros((*rect.shape, 4), np.uint8)
        shown = marks.to_fill(rect) & ~fill.mask(rect) if fill else np.True_
        for each in classes:
            if each.id in marks.layers:
                pixels[marks.read(rect, [each.id]) & shown] = ImageColor.getcolor(
                    each.colour, "RGBA"
                )
        for layer, colour in REVIEW_COLOURS.items():
            if layer in marks.layers and not fill:
                pixels[marks.read(rect, [layer]) & _hatching(rect)] = ImageColor.getcolor(
                    colour, "RGBA"
                )
        return pixels

    def state(rect: Rect) -> Hashable:
        steps, filled = marks.near(rect), fill and tuple(fill.near(rect).values())
        return (steps, classes, marks.restored, filled) if steps else None

    return Layer(read, state)


def added_overlay(fill: Fill) -> Layer:
    """Exactly the pixels that are not original."""
    return _over_fill(fill, "added", lambda rect: fill.mask(rect)[..., None] * ADDED)


def uncertainty_overlay(fill: Fill) -> Layer:
    """From dark violet, where the fill is surest, to yellow."""

    def read(rect: Rect) -> Pixels:
        levels = rounded(uncertainty(fill, rect) * (255 / LEAST_CERTAIN), np.uint8)
        colours = cv2.cvtColor(cv2.applyColorMap(levels, cv2.COLORMAP_PLASMA), cv2.COLOR_BGR2RGBA)
        return np.asarray(colours * fill.mask(rect)[..., None])

    return _over_fill(fill, "uncertainty", read)


def straightened(premultiplied: Pixels) -> Pixels:
    """Straight alpha, raised so that hairlines stay visible from afar."""
    cover = premultiplied[..., 3:] / np.float32(255)
    return rounded(
        np.dstack([premultiplied[..., :3] / cover.clip(1e-3), 255 * np.sqrt(cover)]), np.uint8
    )


def _over_fill(fill: Fill, name: str, read: Callable[[Rect], Pixels]) -> Layer:
    def state(rect: Rect) -> Hashable:
        return (name, *fill.near(rect.grown(CONTEXT)).values()) if fill.near(rect) else None

    return Layer(read, state)


def _hatching(rect: Rect) -> Mask:
    return np.less(np.add.outer(np.arange(rect.height), np.arange(rect.width)) % 16, 9)
