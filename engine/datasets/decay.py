"""Damage as a camera sees it, for the detector to learn from."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor

from engine.datasets import shapes
from engine.datasets.crops import cut, recolour
from engine.datasets.damage import Picture, plaster_colour
from engine.datasets.motifs import paint_lines, paint_motifs
from engine.datasets.packs import Pack
from engine.datasets.seeded import Sample, SeededBatches
from engine.datasets.shapes import Size, noise
from engine.imaging.raster import blur, dilate
from engine.imaging.rects import Mask

WORN_WEIGHT = 0.5


class DecayBatch(NamedTuple):
    """Damaged crops, and where their damage is."""

    picture: Tensor
    damage: Tensor
    weight: Tensor  # less where the wall may have real wear of its own, which has no label


def pits(rng: Generator, size: Size) -> Mask:
    """Separate chips of many sizes, with broken edges."""
    canvas = np.zeros(size, np.uint8)
    typical = rng.uniform(1.5, 9)
    for _ in range(1 + int(rng.uniform(0.02, 0.14) * size[0] * size[1] / (4 * typical**2 + 20))):
        turns = np.sort(rng.uniform(0, 2 * np.pi, 14))
        outline = np.exp(1j * turns + rng.normal(0, 0.22, 14)) * typical * rng.lognormal(0, 0.5)
        outline = (outline.real + 1j * outline.imag * rng.uniform(0.4, 1)) * np.exp(
            7j * rng.random()
        )
        corners = np.stack([outline.real, outline.imag], axis=1) + rng.uniform(0, size[::-1])
        cv2.fillPoly(canvas, [corners.astype(np.int32)], 1)
    return canvas > 0


def fissures(rng: Generator, size: Size) -> Mask:
    """Cracks that jerk from side to side, as no brush does."""
    distance = np.ones(size, np.uint8)
    for _ in range(rng.integers(1, 4)):
        path = shapes.wander(rng, size, int(rng.integers(10, 50)), 4, rng.uniform(0.1, 0.35))
        jerks = rng.normal(0, rng.uniform(0.6, 1.3), path.shape)
        cv2.polylines(distance, [(path + jerks + jerks.cumsum(0) / 2).astype(np.int32)], False, 0)
    half_width = rng.uniform(0.6, 2.4) * np.exp(0.55 * noise(rng, size, 10, 3))
    return np.less(cv2.distanceTransform(distance, cv2.DIST_L2, 3), half_width)


def gashes(rng: Generator, size: Size) -> Mask:
    """Scratches and open cracks. They run straight, but swell, pinch and break off."""
    distance, turn = np.ones(size, np.uint8), rng.uniform(0.02, 0.15)
    for _ in range(rng.integers(1, 6)):
        cv2.polylines(
            distance, [shapes.wander(rng, size, int(rng.integers(5, 40)), 5, turn)], False, 0
        )
    half_width = rng.lognormal(0.7, 0.5) * np.exp(0.4 * noise(rng, size, 30, 2))
    ragged = rng.uniform(0.2, 0.8) * noise(rng, size, 4, 2)
    return np.less(cv2.distanceTransform(distance, cv2.DIST_L2, 3) + ragged, half_width)


SHAPES = {
    pits: 0.2,
    shapes.flakes: 0.14,
    shapes.losses: 0.18,
    fissures: 0.12,
    gashes: 0.24,
    shapes.cracks: 0.06,
    shapes.craquelure: 0.03,
    shapes.mould: 0.03,
}
GAPS = (fissures, gashes, shapes.craquelure, shapes.mould)  # as often dark as pale


def _ground(rng: Generator, size: Size, paint: Picture, dark: bool) -> Picture:
    """Lime plaster or mud, stained and grainy; or the dark of a gap."""
    mud = np.array([0.78, 0.66, 0.46]) * rng.uniform(0.75, 1.15)
    grey = rng.uniform(0.55, 1.1) * rng.normal(1, 0.025, 3)
    colour = rng.choice([plaster_colour(rng), mud, grey], p=[0.4, 0.25, 0.35])
    colour += (paint.mean(axis=(0, 1)) - colour) * rng.triangular(0, 0, 0.35)
    if dark:
        colour *= rng.uniform(0.05, 0.3)
    stains = noise(rng, size, rng.uniform(4, 30), 4) * rng.uniform(0, 0.08)
    grain = noise(rng, size, rng.uniform(1, 3), 2) * rng.uniform(0, 0.05)
    return np.asarray(colour * (1 + stains + grain)[..., None], np.float32)


def decayed(rng: Generator, paint: Picture) -> tuple[Picture, Mask]:
    """One or two kinds of damage. Only what can be seen is labelled."""
    size, makers = paint.shape[:2], list(SHAPES)
    picture, damage = paint, np.zeros(size, np.bool_)
    plaster = _ground(rng, size, paint, dark=False)
    for kind in rng.choice(len(makers), rng.integers(1, 3), p=list(SHAPES.values())):
        mask = makers[kind](rng, size)
        ground = (
            _ground(rng, size, paint, True)
            if makers[kind] in GAPS and rng.random() < 0.4
            else plaster
        )
        cover = blur(mask.astype(np.float32), rng.uniform(0.3, 0.9))
        # A loss is a step down, so raking light shades one side of it.
        relief = (cover - np.roll(cover, rng.integers(-2, 3, 2), (0, 1))) * rng.choice(
            [0, 0.1, 0.4]
        )
        cover *= (rng.uniform(0.9, 1.4) + 0.12 * noise(rng, size, 4, 2)).clip(0.4, 1)
        picture = (picture + cover[..., None] * (ground - picture)) * (1 - relief[..., None])
        damage |= mask
    return picture.clip(0, 1), damage & dilate(np.abs(picture - paint).max(axis=2) > 0.09, 2)


def by_hand(rng: Generator, ground: Picture, drawn: Picture) -> Picture:
    """A decoy with a brush's slight waver and uneven cover. A perfect one would be too easy."""
    size, waver = ground.shape[:2], rng.uniform(0, 1)
    y, x = (axis + waver * noise(rng, size, 16, 2) for axis in np.indices(size, np.float32))
    added = cv2.remap((drawn - ground).astype(np.float32), x, y, cv2.INTER_LINEAR)
    cover = 0.92 + rng.uniform(0, 0.1) * noise(rng, size, 6, 2)
    return (ground + added * cover[..., None]).clip(0, 1)


def photographed(rng: Generator, picture: Picture) -> Picture:
    """Dim or tinted light, blur, noise and JPEG, over paint and damage alike."""
    light = rng.triangular(0.45, 1, 1.25) * rng.normal(1, 0.05, 3)
    shot = blur(picture.astype(np.float32), rng.triangular(0.2, 0.2, 1.2)) * light
    shot += noise(rng, picture.shape[:2], 1)[..., None] * rng.uniform(0, 0.012)
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 101))]
    _, jpeg = cv2.imencode(".jpg", (255 * shot.clip(0, 1)).astype(np.uint8), quality)
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.float32) / 255


class DecayBatches(SeededBatches[DecayBatch]):
    """Crops with painted-in damage, and with sound motifs that resemble it."""

    def __init__(self, pack: Pack, side: int, size: int, seed: int) -> None:
        super().__init__(DecayBatch, size, seed)
        self.pack, self.side = pack, side

    def sample(self, rng: Generator) -> Sample:
        paint = recolour(rng, cut(rng, self.pack.draw(rng), self.side)[..., :3])
        # Old walls are speckled with real flakes. Insisting that those are sound would teach the
        # network to find only synthetic ones.
        cleaned = np.asarray(cv2.medianBlur(paint, 5), np.float32)
        worn = dilate((paint - cleaned).mean(axis=2) > 0.07, 1)
        if rng.random() < 0.3:
            paint, worn = cleaned, np.zeros_like(worn)
        if rng.random() < 0.1:  # a drawing on paper
            paint, worn = plaster_colour(rng) ** rng.random() + 0 * paint, np.zeros_like(worn)
            paint = by_hand(rng, paint, paint_lines(rng, paint, pale_share=0))
        if rng.random() < 0.3:
            paint = by_hand(rng, paint, paint_motifs(rng, paint))
        if rng.random() < 0.4:
            paint = by_hand(rng, paint, paint_lines(rng, paint, pale_share=0.5))
        picture, damage = (
            decayed(rng, paint) if rng.random() < 0.85 else (paint, np.zeros_like(worn))
        )
        return photographed(rng, picture), damage, np.where(worn & ~damage, WORN_WEIGHT, 1)
