"""Pictures to lay over a wall, as premultiplied RGBA: its marks, its fill, its uncertainty."""

from collections.abc import Callable, Hashable
from functools import cache, partial

import cv2
import numpy as np
from numpy.typing import ArrayLike
from PIL import ImageColor

from engine.imaging.fill import Fill
from engine.imaging.marks import ACCEPTED, LOCKED, REVERTED, SOUND, dab_layer
from engine.imaging.origins import Basis, Origin
from engine.imaging.pyramid import Layer, Pyramid
from engine.imaging.raster import rounded
from engine.imaging.rects import TILE, Mask, Pixels, Rect
from engine.murals.filling.uncertainty import CONTEXT, uncertainty
from engine.projects.finding import Waiting
from engine.projects.versions import Version

REVIEW_COLOURS = {ACCEPTED: "#1fbf6b", REVERTED: "#9aa0a6", LOCKED: "#ffffff"}
ADDED = np.array([255, 0, 200, 255], np.uint8)
RECOLOURED = np.array([0, 200, 255, 255], np.uint8)
PROPOSAL = np.array([0, 255, 120, 255], np.uint8)
SOUND_COLOUR = "#ffffff"
FIRST_LOOK_LEVEL = 2  # a tile of it spans sixteen at full size
CHEQUER = 3  # px of a tile, at any level
RAISED = rounded(np.sqrt(255 * np.arange(256)), np.uint8)
LARGEST_DIFFERENCE = 64  # of 255; it gets the hottest colour
LEAST_CERTAIN = 40  # the uncertainty that gets the full colour
PALEST = 0.45  # the share of white where the fill is surest
# Each basis's label and colour. The colours stay apart for the colour-blind.
BASES: dict[Basis | None, tuple[str, str]] = {
    "rim": ("Continued from the rim", "#0072b2"),
    "analogy": ("Rebuilt by analogy", "#009e73"),
    "conjecture": ("Conjecture", "#e65c00"),
    "handwork": ("Cloned by hand", "#b0309a"),
    None: ("Basis not recorded", "#555555"),
}


def marks_overlay(version: Version, waiting_for: Fill | None = None) -> Layer:
    """Every visible mark; or, given a fill, only the damage that it does not cover yet."""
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


def proposal_overlay(waiting: Waiting, pyramid: Pyramid, level: int) -> Layer:
    """The proposal under its dabs. From afar it is a first look, until all of it is known."""
    found, dabs = waiting.found, _dabs_overlay(waiting.version)

    def drawn(proposed: Mask, rect: Rect, level: int) -> Pixels:
        pixels = _coloured(proposed, PROPOSAL)
        if dabs.state(rect.enlarged(2**level)) is None:
            return pixels
        over = pyramid.read(dabs, level, rect)
        return cv2.copyTo(over, np.ascontiguousarray(over[..., 3]), pixels)

    def read(rect: Rect) -> Pixels:
        return drawn(waiting.read(rect), rect, 0)

    if found is None or waiting.is_whole or level < FIRST_LOOK_LEVEL:
        return Layer(read, lambda rect: waiting.token)
    return Layer(
        read,
        lambda rect: (waiting.token, "first look"),
        lambda rect, level: drawn(found.read(rect, level), rect, level),
    )


def _dabs_overlay(version: Version) -> Layer:
    """Paint in one colour, and damage in that of its class."""
    colours = {dab_layer(each.id): each.colour for each in version.settings.classes}
    marks, dabbed = version.marks, version.dab_layers
    layers = tuple(row for row in (*colours.items(), (SOUND, SOUND_COLOUR)) if row[0] in dabbed)

    def read(rect: Rect) -> Pixels:
        pixels = np.zeros((*rect.shape, 4), np.uint8)
        for layer, colour in layers:
            pixels |= _coloured(marks.read(rect, [layer]), ImageColor.getcolor(colour, "RGBA"))
        return pixels

    def state(rect: Rect) -> Hashable:
        return (steps, layers) if (steps := marks.near(rect, dabbed)) else None

    return Layer(read, state)


def _coloured(mask: Mask, colour: ArrayLike) -> Pixels:
    """Four bytes at a time, which is several times as quick as one."""
    return (mask * np.array(colour, np.uint8).view(np.uint32))[..., None].view(np.uint8)


def added_overlay(mimetic: Fill, finished: Fill) -> Layer:
    """Exactly the pixels that are not original: those filled, and those only recoloured."""

    def read(rect: Rect) -> Pixels:
        filled, altered = (each.mask(rect)[..., None] for each in (mimetic, finished))
        return np.where(filled, ADDED, altered * RECOLOURED)

    return _over_fills("added", read, mimetic, finished)


def uncertainty_overlay(fill: Fill) -> Layer:
    """Each basis in its own colour, which is paler where the fill is surer."""

    def read(rect: Rect) -> Pixels:
        colours = np.zeros((*rect.shape, 4), np.float32)
        for basis, (_, colour) in BASES.items():
            colours[fill.where(partial(_rests_on, basis), rect)] = ImageColor.getcolor(
                colour, "RGBA"
            )
        paleness = PALEST * (1 - uncertainty(fill, rect) / LEAST_CERTAIN).clip(0)[..., None]
        return rounded(colours + (255 - colours) * paleness, np.uint8) * fill.mask(rect)[..., None]

    return _over_fills("uncertainty", read, fill)


def _rests_on(basis: Basis | None, origin: Origin) -> bool:
    return origin.basis == basis


def difference_overlay(first: Fill, second: Fill) -> Layer:
    """From dark violet, where two pictures differ least, to yellow; clear where they are equal."""

    def read(rect: Rect) -> Pixels:
        pictures = (each.wall.colour.to_srgb(each.read(rect)) for each in (first, second))
        difference = cv2.absdiff(*pictures).max(axis=2)
        return _heat(difference / LARGEST_DIFFERENCE) * (difference > 0)[..., None]

    layers = Layer.of(first), Layer.of(second)
    return Layer(read, lambda rect: ("difference", *(layer.state(rect) for layer in layers)))


def _heat(shares: Pixels) -> Pixels:
    colours = cv2.applyColorMap(rounded(shares * 255, np.uint8), cv2.COLORMAP_PLASMA)
    return cv2.cvtColor(colours, cv2.COLOR_BGR2RGBA)


def straightened(premultiplied: Pixels) -> Pixels:
    """Straight alpha, raised so that hairlines stay visible from afar."""
    straight = cv2.cvtColor(premultiplied, cv2.COLOR_mRGBA2RGBA)
    straight[..., 3] = cv2.LUT(straight[..., 3], RAISED)
    return straight


def outlined(tile: Pixels) -> Pixels:
    """Only the edges of a straightened tile's colours, so that the paint within shows."""
    change = cv2.morphologyEx(tile, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
    return tile * (change.max(axis=2, keepdims=True) > 0)


def chequered(tile: Pixels) -> Pixels:
    """A straightened tile with every other square of the proposal black, as no class can be."""
    is_black = _chequers()[: tile.shape[0], : tile.shape[1]] & (tile[..., 0] == PROPOSAL[0])
    return tile & ~_coloured(is_black, (255, 255, 255, 0))


@cache
def _chequers() -> Mask:
    rows, columns = np.indices((TILE, TILE), sparse=True)
    return np.asarray((rows // CHEQUER + columns // CHEQUER) % 2 == 1)


def _over_fills(name: str, read: Callable[[Rect], Pixels], *fills: Fill) -> Layer:
    def state(rect: Rect) -> Hashable:
        tiles = (tuple(fill.near(rect.grown(CONTEXT)).values()) for fill in fills)
        return (name, *tiles) if any(fill.near(rect) for fill in fills) else None

    return Layer(read, state)


def _hatching(rect: Rect) -> Mask:
    return np.less(np.add.outer(np.arange(rect.height), np.arange(rect.width)) % 16, 9)
