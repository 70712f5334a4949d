"""Training batches for the mural generators, cut from a pack."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor

from engine.datasets.damage import Picture, ground_colour, missed_damage, paint_damage
from engine.datasets.motifs import paint_motifs
from engine.datasets.packs import Pack
from engine.datasets.seeded import Sample, SeededBatches
from engine.datasets.shapes import random_mask, specks
from engine.imaging.rects import Mask

MOTIF_SHARE = 0.15
SPECKLED_SHARE = 0.06  # of crops with specks alone; as many have them beside other damage
CARELESS_SHARE = 0.25  # of crops whose mask misses some of the damage


class MuralBatch(NamedTuple):
    """Crops with their masks, as N×C×H×W tensors from 0 to 1."""

    intact: Tensor
    damaged: Tensor
    mask: Tensor
    scored: Tensor  # the mask, less the wall's real damage, where the truth is not known
    unmarked: Tensor
    textured: Tensor  # scored, less specks, in which texture only adds error


def cut(rng: Generator, picture: NDArray[np.uint8], side: int, augment: bool = True) -> Picture:
    """A square at a random place and flip and, to `augment`, at a random scale and angle."""
    height, width = picture.shape[:2]
    zoom = 1.0 if rng.random() < 0.35 else float(np.exp(rng.triangular(-0.6, -0.2, 0.9)))
    angle = rng.uniform(0, 360) if rng.random() < 0.3 else 90 * int(rng.integers(4))
    if not augment:
        zoom, angle = 1, 0
    inset = min(side / zoom, height, width) / 2
    centre = np.round(rng.uniform(inset, [width - inset, height - inset]))
    transform: NDArray[Any] = cv2.getRotationMatrix2D(centre.tolist(), angle, zoom)
    transform[:, 2] += side // 2 - centre
    crop = cv2.warpAffine(
        picture, transform, (side, side), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT
    )
    return crop[:, :: rng.choice([1, -1])].astype(np.float32) / 255


def recolour(rng: Generator, crop: Picture) -> Picture:
    """The crop with a random saturation, contrast and cast."""
    if rng.random() < 0.15:
        crop = crop[..., rng.permutation(3)]
    grey = crop.mean(axis=2, keepdims=True)
    crop = grey + (crop - grey) * rng.uniform(0.7, 1.4)
    crop = crop.mean() + (crop - crop.mean()) * rng.uniform(0.85, 1.4)
    return (crop * rng.uniform(0.75, 1.15) * rng.normal(1, 0.04, 3)).clip(0, 1).astype(np.float32)


def vary_grain(rng: Generator, crop: Picture) -> Picture:
    """Now and then flat, grey or noisy, so that a network adds only the grain that is there."""
    if rng.random() < 0.04:
        mean = crop.mean(axis=(0, 1)) if rng.random() < 0.6 else rng.uniform(-0.3, 1.3)
        crop = mean + (crop - crop.mean(axis=(0, 1))) * max(rng.uniform(-0.15, 0.2), 0)
    if rng.random() < 0.04:
        crop = crop.mean(axis=2, keepdims=True).repeat(3, axis=2)
    if rng.random() < 0.08:
        crop = crop + rng.normal(0, rng.exponential(0.025), (*crop.shape[:2], 1))
    return crop.clip(0, 1).astype(np.float32)


class MuralBatches(SeededBatches[MuralBatch]):
    """Without `augment`, flips are the only variation. Only `careless` masks miss any damage."""

    def __init__(
        self, pack: Pack, side: int, size: int, seed: int, augment: bool, careless: bool
    ) -> None:
        super().__init__(MuralBatch, size, seed)
        self.pack, self.side, self.augment, self.careless = pack, side, augment, careless

    def sample(self, rng: Generator) -> Sample:
        crop = cut(rng, self.pack.draw(rng), self.side, self.augment)
        intact, real_damage = crop[..., :3], np.asarray((crop[..., 3:] > 0).any(axis=2))
        if self.augment:
            intact = recolour(rng, intact)
            if rng.random() < MOTIF_SHARE:
                intact = paint_motifs(rng, intact)
            intact = vary_grain(rng, intact)
        damaged, mask = intact, self._mask(rng) | real_damage
        speckling = rng.random() if self.augment else 1
        unmarked = np.zeros_like(mask)
        if speckling < SPECKLED_SHARE:
            mask = real_damage
        elif self.careless and rng.random() < CARELESS_SHARE:
            unmarked = missed_damage(rng, mask)
            colour = ground_colour(rng, intact)
            damaged = paint_damage(rng, intact, mask | unmarked, colour, rng.choice([0, 0.5, 0.9]))
        textured = mask & ~real_damage
        if speckling < 2 * SPECKLED_SHARE:
            mask = mask | specks(rng, mask.shape)
        return intact, damaged, mask, mask & ~real_damage, unmarked, textured

    def _mask(self, rng: Generator) -> Mask:
        if not self.pack.masks:
            return random_mask(rng, (self.side, self.side))
        shapes = self.pack.masks[rng.integers(len(self.pack.masks))]
        pieces = [cut(rng, shapes, self.side) > 0.5 for _ in range(4)]
        return min(pieces, key=lambda piece: abs(piece.mean() - 0.25))
