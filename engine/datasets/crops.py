"""Training batches, cut from a pack: one safetensors file of 8-bit sRGB pictures."""

from collections import Counter
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import cv2
import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file
from torch import Tensor

from engine.datasets.damage import Picture, ground_colour, missed_damage, paint_damage
from engine.datasets.motifs import paint_motifs
from engine.datasets.shapes import random_mask
from engine.errors import InputError

MOTIF_SHARE = 0.15
CARELESS_SHARE = 0.25  # of crops whose mask misses some of the damage


class MuralBatch(NamedTuple):
    intact: Tensor
    damaged: Tensor
    mask: Tensor
    unmarked: Tensor


def cut(rng: Generator, picture: NDArray[np.uint8], side: int) -> Picture:
    """A square at a random place, scale, angle and flip."""
    height, width = picture.shape[:2]
    zoom = 1.0 if rng.random() < 0.35 else float(np.exp(rng.triangular(-0.6, -0.2, 0.9)))
    angle = rng.uniform(0, 360) if rng.random() < 0.3 else 90 * int(rng.integers(4))
    inset = min(side / zoom, height, width) / 2
    centre = np.round(rng.uniform(inset, [width - inset, height - inset]))
    transform: NDArray[Any] = cv2.getRotationMatrix2D(centre.tolist(), angle, zoom)
    transform[:, 2] += side // 2 - centre
    crop = cv2.warpAffine(
        picture, transform, (side, side), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT
    )
    return crop[:, :: rng.choice([1, -1])].astype(np.float32) / 255


def recolour(rng: Generator, crop: Picture) -> Picture:
    if rng.random() < 0.15:
        crop = crop[..., rng.permutation(3)]
    grey = crop.mean(axis=2, keepdims=True)
    crop = grey + (crop - grey) * rng.uniform(0.7, 1.4)
    crop = crop.mean() + (crop - crop.mean()) * rng.uniform(0.85, 1.4)
    return (crop * rng.uniform(0.75, 1.15) * rng.normal(1, 0.04, 3)).clip(0, 1).astype(np.float32)


class MuralBatches(torch.utils.data.Dataset[MuralBatch]):
    """Batch number n depends only on the seed and n, so a resumed run sees the same data.

    Each top-level folder is drawn equally often, however many pictures it holds.
    """

    def __init__(self, pack: Path, side: int, batch_size: int, seed: int) -> None:
        try:
            names, self.pictures = zip(*sorted(load_file(pack).items()), strict=True)
            if any(p.dtype != np.uint8 or p.shape[2:] != (3,) for p in self.pictures):
                raise ValueError("not pictures")
        except (SafetensorError, ValueError) as error:
            raise InputError(f"{pack.name} is not a file from `intonaco pack`.") from error
        self.side, self.batch_size, self.seed = side, batch_size, seed
        folders = [PurePosixPath(name).parent.parts[:1] for name in names]
        areas: Counter[tuple[str, ...]] = Counter()
        for folder, picture in zip(folders, self.pictures, strict=True):
            areas[folder] += picture.size
        self.chances = [
            picture.size / areas[folder] / len(areas)
            for folder, picture in zip(folders, self.pictures, strict=True)
        ]

    def __getitem__(self, number: int) -> MuralBatch:
        rng = np.random.default_rng([self.seed, number])
        samples = [self._sample(rng) for _ in range(self.batch_size)]
        stacks = (np.stack(field).astype(np.float32) for field in zip(*samples, strict=True))
        return MuralBatch(*(torch.from_numpy(stack).permute(0, 3, 1, 2) for stack in stacks))

    def _sample(self, rng: Generator) -> tuple[NDArray[np.generic], ...]:
        picture = self.pictures[rng.choice(len(self.pictures), p=self.chances)]
        intact = recolour(rng, cut(rng, picture, self.side))
        if rng.random() < MOTIF_SHARE:
            intact = paint_motifs(rng, intact)
        damaged = intact
        mask = random_mask(rng, (self.side, self.side))
        unmarked = np.zeros_like(mask)
        if rng.random() < CARELESS_SHARE:
            unmarked = missed_damage(rng, mask)
            colour = ground_colour(rng, intact)
            damaged = paint_damage(rng, intact, mask | unmarked, colour, rng.choice([0, 0.5, 0.9]))
        return intact, damaged, mask[..., None], unmarked[..., None]
