"""Damage as a camera sees it, for the detector to learn from."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor

from engine.datasets import breakage, shapes
from engine.datasets.crops import cut, recolour
from engine.datasets.damage import Picture, plaster_colour
from engine.datasets.decoys import decorated, laid, tessellated
from engine.datasets.motifs import paint_motifs
from engine.datasets.packs import Pack
from engine.datasets.seeded import Sample, SeededBatches
from engine.datasets.shapes import noise
from engine.imaging.raster import blur, dilate
from engine.imaging.rects import Mask, Pixels

WORN_WEIGHT = 0.3
AFAR = 240  # px; the shorter side of a picture that is seen whole
SMALL = {  # and how often each is drawn
    breakage.pits: 0.22,
    breakage.abrasion: 0.22,
    shapes.flakes: 0.08,
    breakage.fissures: 0.13,
    breakage.gashes: 0.15,
    breakage.crack_net: 0.15,
    shapes.craquelure: 0.02,
    shapes.mould: 0.03,
}
GAPS = (breakage.fissures, breakage.gashes, breakage.crack_net, shapes.craquelure, shapes.mould)


class DecayBatch(NamedTuple):
    """Damaged crops, and where their damage is."""

    picture: Tensor
    damage: Tensor
    weight: Tensor  # less where the wall may have real wear of its own, which has no label


def bare_plaster(rng: Generator, paint: Picture, other: Picture) -> Pixels:
    """Lime, mud or cement, stained and grainy. Some of its grain is that of an `other` crop."""
    size = paint.shape[:2]
    warmth = rng.uniform(0.15, 0.55) * np.array([0, rng.uniform(0.25, 0.62), 1])
    mud = (1 - warmth) * rng.uniform(0.55, 0.95)
    grey = rng.triangular(0.35, 0.85, 1.1) * rng.normal(1, 0.035, 3)
    colour = rng.choice([plaster_colour(rng), mud, grey], p=[0.3, 0.42, 0.28])
    colour += (cv2.mean(paint)[:3] - colour) * rng.triangular(0, 0, 0.45)
    stains = noise(rng, size, rng.uniform(10, 90), 5) * rng.triangular(0, 0.02, 0.09)
    grain = noise(rng, size, rng.uniform(1, 3), 2) * rng.triangular(0, 0, 0.05)
    real = other[..., 1] - blur(other[..., 1], rng.uniform(1, 6))
    shade = 1 + grain + np.tanh(8 * real) * rng.triangular(0, 0, 0.16)
    tints = rng.uniform(0.6, 1.4, 3)
    return cv2.merge(
        [float(c) * (shade + float(t) * stains) for c, t in zip(colour, tints, strict=True)]
    )


def old_fill(rng: Generator, paint: Picture, plaster: Picture) -> Picture:
    """A restorer's paint, now off in colour: a plain tone, or the picture's main forms."""
    forms = cv2.medianBlur((255 * paint.clip(0, 1)).astype(np.uint8), 5) / np.float32(255)
    mean = np.array(cv2.mean(paint)[:3], np.float32)
    drift = rng.normal(0.06, 0.07) + rng.normal([0.04, 0, -0.04], 0.04)
    tone = mean + drift.astype(np.float32) + (forms - mean) * float(rng.choice([0, 0.15, 0.5]))
    return np.asarray(tone * (plaster[..., 1:2] / plaster[..., 1].mean()), np.float32)


def lost(
    rng: Generator, picture: Picture, mask: Mask, ground: Picture, softest: float = 0.9
) -> Picture:
    """The picture with `ground` showing through `mask`, whose edge is blurred by some px."""
    cover = blur(mask.astype(np.float32), rng.uniform(0.3, softest))
    # A loss is a step down, so raking light shades one side of it.
    relief = (cover - np.roll(cover, rng.integers(-2, 3, 2), (0, 1))) * rng.choice([0, 0.1, 0.4])
    cover *= (rng.uniform(0.9, 1.4) + 0.1 * noise(rng, mask.shape, 4, 2)).clip(0.4, 1)
    return np.asarray(laid(picture, ground, cover) * cv2.merge([1 - relief.astype(np.float32)] * 3))


def with_wide_loss(rng: Generator, paint: Picture, plaster: Picture) -> tuple[Picture, Mask]:
    """Bare or filled, and sometimes with a pale rim, where only the paint has gone."""
    size = paint.shape[:2]
    mask = (breakage.lacuna if rng.random() < 0.8 else shapes.losses)(rng, size)
    ground = old_fill(rng, paint, plaster) if rng.random() < 0.25 else plaster
    if rng.random() < 0.25:
        depth = cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 3)
        rim = depth < rng.uniform(1, 4) + 1.5 * noise(rng, size, 20, 3)
        ground = laid(ground, plaster_colour(rng), blur(rim.astype(np.float32), 0.7))
    if rng.random() < 0.2:  # thick plaster casts a shadow into it
        shadow = np.roll(blur(1 - mask.astype(np.float32), rng.uniform(1, 3)), 1, rng.integers(2))
        ground = laid(ground, 0.4 * ground, shadow)
    return lost(rng, paint, mask, ground, softest=rng.choice([0.9, 0.9, 2.2])), mask


def with_small_damage(rng: Generator, paint: Picture, plaster: Picture) -> tuple[Picture, Mask]:
    """Flakes or cracks. Only what can be seen is labelled."""
    maker = list(SMALL)[rng.choice(len(SMALL), p=list(SMALL.values()))]
    mask, ground = maker(rng, paint.shape[:2]), plaster
    if maker in GAPS and rng.random() < 0.55:
        ground = (plaster if rng.random() < 0.5 else paint) * rng.uniform(0.05, 0.45)
    elif rng.random() < 0.25:  # worn thin, or retouched
        ground = laid(paint, plaster, np.full(mask.shape, rng.uniform(0.3, 0.7)))
    picture = lost(rng, paint, mask, ground)
    change = cv2.absdiff(picture, paint) > 0.07
    return picture, mask & dilate(change[..., 0] | change[..., 1] | change[..., 2], 2)


def photographed(rng: Generator, picture: Picture) -> Picture:
    """Dim, uneven or tinted light, blur, noise and JPEG, over paint and damage alike."""
    size = picture.shape[:2]
    light = rng.triangular(0.45, 1, 1.25) * (1 + rng.uniform(0, 0.1) * noise(rng, size, 160))
    grain = noise(rng, size, 1) * rng.uniform(0, 0.012)
    channels = cv2.split(blur(picture, rng.triangular(0.2, 0.2, 1.1)))
    shot = cv2.merge([each * light * rng.normal(1, 0.05) + grain for each in channels])
    if rng.random() < 0.07:  # infrared, or an old print
        shot = cv2.merge([shot[..., 0]] * 3)
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 101))]
    _, jpeg = cv2.imencode(".jpg", (255 * shot.clip(0, 1)).astype(np.uint8), quality)
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.float32) / 255


def _from_afar(picture: Pixels) -> Pixels:
    scale = min(AFAR / min(picture.shape[:2]), 1)
    return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


class DecayBatches(SeededBatches[DecayBatch]):
    """Crops with painted-in damage, and with sound ornament that resembles it.

    Some show most of a picture, which is how the detector is shown a wide loss.
    """

    def __init__(self, pack: Pack, side: int, size: int, seed: int) -> None:
        super().__init__(DecayBatch, size, seed)
        self.pack, self.side = pack, side
        self.afar = Pack({name: _from_afar(each) for name, each in pack.pictures.items()}, [])

    def sample(self, rng: Generator) -> Sample:
        is_afar = rng.random() < 0.45
        crop = cut(rng, (self.afar if is_afar else self.pack).draw(rng), self.side)[..., :3]
        picture, worn = self._sound(rng, recolour(rng, crop))
        plaster = bare_plaster(rng, picture, crop[::-1])
        picture, damage = decorated(rng, picture, plaster), np.zeros_like(worn)
        small = rng.choice(3, p=[0.6, 0.35, 0.05] if is_afar else [0.2, 0.55, 0.25])
        wide = rng.random() < (0.8 if is_afar else 0.3)
        spoilers = [with_small_damage] * small + [with_wide_loss] * wide
        for spoil in spoilers[:: rng.choice([1, -1])]:  # a fill can crack too
            picture, mask = spoil(rng, picture, plaster)
            damage |= mask
        return photographed(rng, picture), damage, np.where(worn & ~damage, WORN_WEIGHT, 1)

    def _sound(self, rng: Generator, paint: Picture) -> tuple[Picture, Mask]:
        """Paint to damage, and where it may be worn already."""
        # Old walls are speckled with real flakes. Insisting that those are sound would teach the
        # network to find only synthetic ones.
        cleaned = cv2.medianBlur((255 * paint).astype(np.uint8), 5) / np.float32(255)
        worn, kind = dilate(paint[..., 1] - cleaned[..., 1] > 0.07, 1), rng.random()
        if kind < 0.2:
            paint = cleaned
        elif kind < 0.26:
            paint = tessellated(rng, cleaned)
        elif kind < 0.3:  # a sheet to draw on
            paint = bare_plaster(rng, paint, paint)
        if rng.random() < 0.12:
            paint = paint_motifs(rng, paint).astype(np.float32)
        return paint, worn & (kind >= 0.3)
