"""Example walls, painted by rule: ornament in mineral colours on grainy plaster, then damaged."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from engine.arguments import checked
from engine.datasets.damage import Picture, paint_damage
from engine.datasets.shapes import Size, noise, wander
from engine.errors import InputError
from engine.imaging.raster import depth_in, dilate, rounded
from engine.imaging.rects import Mask, Pixels

SIZE = (800, 1200)
OCHRE, CREAM, RED = (201, 153, 84), (226, 210, 176), (146, 62, 43)
MALACHITE, AZURITE, SOOT = (92, 146, 124), (62, 90, 130), (54, 40, 35)
PLASTER = np.array([0.86, 0.81, 0.71], np.float32)
Pigment = tuple[int, int, int]


class Example(NamedTuple):
    """A painted wall before and after its damage."""

    intact: Pixels
    damaged: Pixels
    damage: Mask


class Panel:
    """Outlined shapes, given as complex numbers."""

    def __init__(self, ground: Pigment) -> None:
        self.pixels = np.full((*SIZE, 3), ground, np.uint8)

    def shape(self, points: Pixels, pigment: Pigment) -> None:
        """Paint an outlined polygon. Points are x + iy."""
        corners = [np.rint(np.stack([points.real, points.imag], axis=1) * 16).astype(np.int32)]
        cv2.fillPoly(self.pixels, corners, pigment, cv2.LINE_AA, 4)
        cv2.polylines(self.pixels, corners, True, SOOT, 1, cv2.LINE_AA, 4)

    def band(self, top: int, bottom: int, pigment: Pigment) -> None:
        """Paint a stripe across the wall."""
        left, right = -9, SIZE[1] + 9
        self.shape(
            np.array([left, right, right, left]) + 1j * np.array([top, top, bottom, bottom]),
            pigment,
        )

    def disc(self, centre: complex, radius: float, pigment: Pigment) -> None:
        """Paint a circle."""
        self.shape(centre + radius * np.exp(1j * np.linspace(0, 2 * np.pi, 90)), pigment)

    def leaf(self, root: complex, reach: complex, pigments: list[Pigment], curl: float = 0) -> None:
        """A pointed petal in nested tones."""
        along = np.linspace(0, 1, 24)
        side = 0.27j * np.sin(np.pi * along**1.2) * (1.15 - 0.4 * along)
        outline = np.concatenate([along + side, (along - side)[::-1]])
        for ring, pigment in enumerate(pigments):
            points = outline * (1 - 0.26 * ring)
            self.shape(root + reach * points * np.exp(1j * curl * points.real), pigment)

    def lotus(self, centre: complex, radius: float, petals: int) -> None:
        """Paint a flower with three whorls of petals."""
        tones = [[CREAM, MALACHITE, SOOT], [CREAM, AZURITE, OCHRE], [CREAM, OCHRE, RED]]
        for whorl, pigments in enumerate(tones):
            for turn in np.exp(2j * np.pi * (np.arange(petals) + whorl / 2) / petals):
                size = radius * (1 - 0.26 * whorl) * turn
                self.leaf(centre + 0.25 * size, 0.75 * size, pigments)
        self.disc(centre, radius * 0.19, MALACHITE)
        self.disc(centre, radius * 0.08, OCHRE)

    def pearls(self, y: int) -> None:
        """Paint a border of beads."""
        self.band(y - 13, y + 13, SOOT)
        for x in range(12, SIZE[1], 24):
            self.disc(complex(x, y), 8, OCHRE)

    def vine(self, y: int) -> None:
        """Paint a border with a winding stem."""
        self.band(y - 56, y + 56, CREAM)
        x = np.arange(-20, SIZE[1] + 20, 4)
        stem = x + 1j * (y + 26 * np.sin(x * np.pi / 100))
        self.shape(np.concatenate([stem - 3j, stem[::-1] + 3j]), RED)
        for node in range(-1, SIZE[1] // 100 + 1):
            side = (-1) ** node
            for spread, pigment in [(0.15, AZURITE), (0.6, OCHRE), (1.05, MALACHITE)]:
                reach = (72 - 18 * spread) * np.exp(-1j * side * spread)
                self.leaf(
                    complex(100 * node + 12, y + 9 * side), reach, [pigment, CREAM], 0.25 * side
                )

    def valance(self, top: int) -> None:
        """Paint a border of hanging leaves."""
        self.band(top, top + 120, AZURITE)
        for row, pigments in [(1, [CREAM, MALACHITE, SOOT]), (0, [OCHRE, RED, CREAM])]:
            for x in range(30 * row, SIZE[1] + 60, 60):
                self.leaf(complex(x, top), (90 + 26 * row) * 1j, pigments)


def lotus_frieze() -> Panel:
    """A row of lotuses between two borders."""
    panel = Panel(RED)
    panel.vine(66)
    panel.valance(680)
    for x in range(200, SIZE[1], 400):
        panel.disc(complex(x, 402), 190, OCHRE)
        panel.disc(complex(x, 402), 178, SOOT)
        panel.lotus(complex(x, 402), 174, 12)
    for x in range(0, SIZE[1] + 1, 400):
        for y in (214, 590):
            panel.lotus(complex(x, y), 56, 6)
    panel.pearls(135)
    panel.pearls(668)
    return panel


def coffered_ceiling() -> Panel:
    """Six square coffers."""
    panel = Panel(CREAM)
    for row in range(2):
        for column in range(3):
            centre = complex(200 + 400 * column, 200 + 400 * row)
            pigments = (
                [RED, OCHRE, MALACHITE, AZURITE]
                if (row + column) % 2
                else [AZURITE, CREAM, RED, MALACHITE]
            )
            for corner, pigment in zip(
                [190 + 190j, 172 + 172j, 243, 121 + 121j], pigments, strict=True
            ):
                panel.shape(
                    centre + corner * 1j ** np.arange(4) * (0.707 if corner == 243 else 1), pigment
                )
            for turn in 1j ** np.arange(4):
                panel.leaf(centre + (165 + 165j) * turn, (-52 - 52j) * turn, [SOOT, CREAM, RED])
            panel.lotus(centre, 112, 8)
    return panel


def borders() -> Panel:
    """Ornamental bands, one above another."""
    panel = Panel(MALACHITE)
    for x in range(75, SIZE[1], 150):
        panel.lotus(complex(x, 400), 72, 8)
    for y in (230, 570):
        panel.vine(y)
    panel.valance(0)
    panel.valance(680)
    for y in (148, 300, 500, 654):
        panel.pearls(y)
    return panel


DESIGNS: dict[str, Callable[[], Panel]] = {
    "lotus-frieze": lotus_frieze,
    "coffered-ceiling": coffered_ceiling,
    "borders": borders,
}


def aged(rng: Generator, pixels: Pixels) -> Picture:
    """An unsteady hand, thinning paint, stains and the plaster's relief."""
    y, x = np.indices(SIZE, np.float32)
    x, y = (axis + 1.6 * noise(rng, SIZE, 70, 4) for axis in (x, y))
    paint = cv2.remap(pixels, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT) / np.float32(
        255
    )
    wear = (0.1 + 0.07 * noise(rng, SIZE, 180, 6) + 0.05 * noise(rng, SIZE, 4, 2)).clip(0, 1)
    paint += wear[..., None] * (PLASTER * 0.9 - paint)
    relief = np.gradient(noise(rng, SIZE, 12, 4), axis=0)
    light = 0.96 + 0.035 * noise(rng, SIZE, 260, 5) + 0.09 * relief
    return np.asarray(paint * light[..., None], np.float32).clip(0, 1)


def weathering(rng: Generator, size: Size) -> tuple[Mask, Mask]:
    """A few long cracks, and flaking that gathers along them."""
    lines = np.ones(size, np.uint8)
    for _ in range(5):
        path = wander(rng, size, int(max(size) * rng.uniform(0.05, 0.14)) + 2, 7, 0.12)
        cv2.polylines(lines, [(path + rng.normal(0, 1.3, path.shape)).astype(np.int32)], False, 0)
    distance = depth_in(lines > 0)
    cracks = distance < 1.5 + 0.6 * noise(rng, size, 40, 3)
    nearness = 0.7 * np.exp(-distance / 25) + 0.35 * noise(rng, size, 200)
    field = 0.75 * noise(rng, size, 44, 5) + 0.22 * noise(rng, size, 7, 2) + nearness
    return cracks, field > np.quantile(field, 0.955)


def damaged(rng: Generator, intact: Picture) -> tuple[Picture, Mask]:
    """The picture with cracks and flaking painted in, and a mask that covers them."""
    cracks, flaking = weathering(rng, intact.shape[:2])
    picture = paint_damage(rng, intact, flaking, PLASTER)
    picture[flaking & ~np.roll(flaking, (2, 1), (0, 1))] *= 0.68  # the paint's edge casts a shadow
    picture = paint_damage(rng, picture, cracks, PLASTER * 0.25, softness=0.7)
    return picture, dilate(cracks | flaking, 1)


@checked
def paint_example(name: str) -> Example:
    """The example wall of that name, the same every time."""
    if name not in DESIGNS:
        raise InputError(f"There is no example named {name}; choose from {', '.join(DESIGNS)}.")
    rng = np.random.default_rng(list(name.encode()))
    intact = aged(rng, DESIGNS[name]().pixels)
    picture, damage = damaged(rng, intact)
    return Example(rounded(intact * 255, np.uint8), rounded(picture * 255, np.uint8), damage)
