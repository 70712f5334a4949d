"""Sound ornament that resembles damage. The detector learns to leave it alone."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from engine.datasets.damage import Picture, plaster_colour
from engine.datasets.shapes import Size, noise
from engine.imaging.raster import blur, dilate
from engine.imaging.rects import Pixels

SUBPIXELS = 4  # bits of OpenCV's fixed point


def _fixed(points: Pixels) -> Pixels:
    """Points given as x + iy, as OpenCV draws them."""
    return (np.stack([points.real, points.imag], axis=-1) * 2**SUBPIXELS).astype(np.int32)


def _anywhere(rng: Generator, size: Size) -> complex:
    return complex(*rng.uniform(0, size[::-1]))


def _curve(rng: Generator, size: Size, count: int, step: float) -> Pixels:
    """Evenly spaced points on a line, an arc or a flowing curve."""
    along = np.linspace(-1, 1, count)
    bends = np.polyval(rng.normal(0, rng.choice([0, 0.7, 2]), rng.integers(1, 4)), along) * along
    points = (step * np.exp(1j * (bends + rng.uniform(0, 7)))).cumsum()
    return np.asarray(points - points[count // 2] + _anywhere(rng, size))


def pearls(rng: Generator, size: Size) -> Pixels:
    """Beads in rows, side by side, and in rosettes. The result is their cover, to 255."""
    canvas, radius = np.zeros(size, np.uint8), rng.triangular(1, 1.8, 7)
    step, squareness = radius * rng.uniform(2.3, 4), rng.choice([1, 1, 0.7])
    turns = np.exp(2j * np.pi * np.arange(10) / 10)
    bead = radius * turns / (abs(turns.real) + abs(turns.imag)) ** (1 - squareness)
    for _ in range(rng.integers(1, 6)):
        if rng.random() < 0.25:
            ring = np.exp(2j * np.pi * np.linspace(0, 1, rng.integers(4, 9))[1:]) * step * 0.9
            centres = (_curve(rng, size, 6, step * rng.uniform(3, 6))[:, None] + ring).ravel()
        else:
            row = _curve(rng, size, int(rng.uniform(50, 200) / step) + 3, step)
            rows = np.arange(rng.choice([1, 1, 2, 3]))[:, None] * rng.uniform(1, 2.5)
            centres = (row + 1j * np.gradient(row) * rows).ravel()
        centres = centres + rng.normal(0, 0.12 * radius, (len(centres), 2)) @ [1, 1j]
        beads = centres[:, None] + bead * rng.normal(1, 0.09, (len(centres), 1))
        cv2.fillPoly(canvas, list(_fixed(beads)), 255, cv2.LINE_8, SUBPIXELS)
    return canvas


def outlines(rng: Generator, size: Size) -> Pixels:
    """Haloes, ruled lines, and a draughtsman's folds."""
    canvas, width = np.zeros(size, np.uint8), int(rng.choice([1, 1, 1, 2, 2, 3, 4, 6]))
    for _ in range(rng.integers(1, 8)):
        if rng.random() < 0.3:
            turns = np.exp(1j * np.linspace(0, 2 * np.pi, 80))
            line = _anywhere(rng, size) + rng.uniform(12, 130) * turns
        else:
            line = _curve(rng, size, 50, rng.uniform(0.5, 4))
        beside = 1j * np.gradient(line) / abs(np.gradient(line)) * (width + rng.uniform(2, 9))
        lines = line + beside * np.arange(rng.choice([1, 1, 2, 4]))[:, None]
        cv2.polylines(canvas, list(_fixed(lines)), False, 255, width, cv2.LINE_AA, SUBPIXELS)
    return canvas


def inscription(rng: Generator, size: Size) -> Pixels:
    """Lines of made-up letters, written with a broad nib: upright and narrow, round, or square."""
    canvas, height = np.zeros(size, np.uint8), rng.triangular(6, 12, 40)
    width, upright = height * rng.uniform(0.35, 1), rng.uniform(0.2, 0.8)
    nib = np.linspace(0, height * rng.uniform(0.03, 0.16), 5) * np.exp(1j * rng.uniform(-1, 0))
    letters = np.arange(rng.integers(4, 18)) * width * rng.uniform(1.15, 1.5)
    lines = np.arange(rng.integers(1, 6))[:, None] * height * rng.uniform(1.3, 2)
    places = (letters + 1j * lines).ravel()
    places = places[rng.random(len(places)) < 0.9].repeat(rng.integers(2, 6)) - places.mean()
    across, down = rng.integers(0, 3, (2, len(places), 3)) / 2
    stems = rng.random(len(places)) < upright
    across[stems], down[stems] = across[stems, :1], (0, 0.5, 1)
    along = np.linspace(0, 1, 6)
    bezier = np.stack([(1 - along) ** 2, 2 * along * (1 - along), along**2])
    strokes = (width * across + 1j * height * down) @ bezier + places[:, None]
    heading = np.exp(1j * rng.normal(0, 0.06)) * rng.choice([1, 1, 1j])
    written = (strokes + nib[:, None, None]).reshape(-1, 6) * heading + _anywhere(rng, size)
    cv2.polylines(canvas, list(_fixed(written)), False, 255, 1, cv2.LINE_AA, SUBPIXELS)
    return canvas


def panel(rng: Generator, size: Size) -> Pixels:
    """A plain band or disc, with a ruled edge."""
    canvas = np.zeros(size, np.uint8)
    corners = int(rng.choice([4, 4, 60]))
    shape = np.exp(2j * np.pi * (np.arange(corners) + 0.5) / corners) * rng.uniform(8, 50)
    if corners == 4:
        shape = shape.real * 40 + 1j * shape.imag
    shape = shape * np.exp(1j * rng.normal(0, 0.04)) * rng.choice([1, 1j]) + _anywhere(rng, size)
    cv2.fillPoly(canvas, [_fixed(shape)], 255, cv2.LINE_AA, SUBPIXELS)
    return canvas


DECOYS: dict[Callable[[Generator, Size], Pixels], float] = {  # and the share of crops with each
    panel: 0.1,
    outlines: 0.35,
    pearls: 0.3,
    inscription: 0.22,
}


def decorated(rng: Generator, paint: Picture, plaster: Picture) -> Picture:
    """The crop with some decoys. Many are made of `plaster`, so that only their shape tells."""
    size = paint.shape[:2]
    for draw, share in DECOYS.items():
        if rng.random() >= share:
            continue
        cover = _by_hand(rng, draw(rng, size))
        dark = (rng.uniform(0, 0.35) * np.array([1, 0.7, 0.6])).astype(np.float32)
        is_pale = rng.random() < (0.5 if draw in (outlines, inscription) else 0.9)
        if is_pale and rng.random() < (0.8 if draw is panel else 0.35):
            edge = dilate(cover > 0.4, int(rng.integers(1, 3))).astype(np.float32)
            paint = laid(paint, dark, blur(edge, 0.5) * rng.uniform(0.4, 1))
        pale = plaster if rng.random() < 0.7 else plaster_colour(rng)
        paint = laid(paint, pale if is_pale else dark, cover)
    return paint


def tessellated(rng: Generator, paint: Picture) -> Picture:
    """The crop as a mosaic, whose joints are no cracks."""
    size, side = paint.shape[:2], rng.uniform(3, 11)
    y, x = (axis + 3 * noise(rng, size, 50, 2) for axis in np.indices(size, np.float32))
    row = np.floor(y / side)
    x += rng.uniform(0, side, 64).astype(np.float32)[row.astype(int) % 64]
    across, down = x % side - side / 2, y % side - side / 2
    rows, columns = np.indices(size, np.float32)
    tiles: Pixels = cv2.remap(
        paint, columns - across, rows - down, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE
    )
    shades = rng.normal(1, 0.06, 997).astype(np.float32)
    tiles *= shades[(row * 61 + x // side).astype(int) % 997, None]
    joints = (np.maximum(abs(across), abs(down)) - side / 2 + 1).clip(0, 1)
    return laid(tiles, plaster_colour(rng) * rng.uniform(0.2, 1), joints * rng.uniform(0.4, 1))


def laid(under: Picture, over: Picture, cover: Pixels) -> Pixels:
    """A picture or a colour over another, as far as an H×W `cover` from 0 to 1 lets it."""
    cover = cover.astype(np.float32)
    layer = np.ascontiguousarray(np.broadcast_to(over, under.shape), np.float32)
    return cv2.blendLinear(layer, under.astype(np.float32, copy=False), cover, 1 - cover)


def _by_hand(rng: Generator, drawn: Pixels) -> Pixels:
    """With a brush's slight waver and uneven cover. A perfect decoy would be too easy."""
    size, waver = drawn.shape[:2], rng.uniform(0, 0.9)
    y, x = (axis + waver * noise(rng, size, 16, 2) for axis in np.indices(size, np.float32))
    cover = blur(cv2.remap(drawn, x, y, cv2.INTER_LINEAR) / np.float32(255), rng.uniform(0.3, 0.7))
    strength = rng.triangular(0.4, 1, 1.1) + rng.uniform(0, 0.2) * noise(rng, size, 8, 2)
    return np.asarray(cover * strength.clip(0, 1))
