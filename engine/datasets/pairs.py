"""Training batches for the temple generators: a ruin, and the same view of the complete temple."""

from pathlib import PurePosixPath
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from torch import Tensor

from engine.datasets.packs import Pack
from engine.datasets.seeded import Sample, SeededBatches
from engine.datasets.shapes import noise
from engine.datasets.views import changed
from engine.imaging.rects import Pixels

HELD_OUT_PLAN = "amphiprostyle"
WHOLE_SHARE = 0.1  # of samples in which nothing is missing, and nothing must be added
PHOTOGRAPHED_SHARE = 0.2


class TempleBatch(NamedTuple):
    """Ruins, their complete temples, and where the two differ."""

    ruin: Tensor
    complete: Tensor
    changed: Tensor


def split_by_temple(pack: Pack) -> tuple[Pack, Pack]:
    """Temples of the held-out plan are not trained on, unless there are no others."""

    def temple(name: str) -> str:
        return PurePosixPath(name).parts[0]

    kept = {n: view for n, view in pack.pictures.items() if not temple(n).endswith(HELD_OUT_PLAN)}
    return Pack(kept or pack.pictures, []).split(temple)


def reframed(rng: Generator, pair: list[Pixels], zoom: float) -> list[Pixels]:
    """Both pictures, zoomed and shifted alike."""
    side = len(pair[0])
    shift = side * (1 - zoom) / 2 + side * rng.uniform(-1, 1, 2) * (0.03 + abs(1 - zoom) / 3)
    transform = np.column_stack([np.eye(2) * zoom, shift.round()])
    return [
        cv2.warpAffine(p, transform, (side, side), borderMode=cv2.BORDER_REPLICATE) for p in pair
    ]


def regraded(rng: Generator, pair: list[Pixels]) -> list[Pixels]:
    """Another white balance, saturation and tone curve."""
    saturation = rng.uniform(0.7, 1.5)
    mixing = (np.eye(3) * saturation + (1 - saturation) / 3) * rng.normal(1, 0.04, (3, 1))
    levels = np.linspace(0, 1, 256) ** rng.uniform(0.8, 1.4) * rng.uniform(0.9, 1.25)
    curve = (255 * levels.clip(0, 1)).astype(np.uint8)
    return [cv2.LUT(cv2.transform(picture, mixing), curve) for picture in pair]


def photographed(rng: Generator, pair: list[Pixels]) -> list[Pixels]:
    """With undergrowth in front, a lens's blur or a camera's sharpening, and a sensor's noise."""
    size = pair[0].shape[:2]
    leaves = noise(rng, size, rng.uniform(2, 6), 2) * 0.35 + noise(rng, size, 24, 2) * 0.4
    green = rng.uniform((40, 50, 10), (130, 120, 70))
    undergrowth = np.exp(leaves * rng.uniform(0.6, 1.4))[..., None] * green
    margins = np.linspace(-0.5, 1, size[0])[:, None] * 2 + np.linspace(-1, 1, size[1]) ** 2
    hidden = noise(rng, size, 50, 5) * 0.5 + margins > rng.uniform(0.6, 3.2)
    softness, grain = rng.uniform(-1.2, 1), noise(rng, size, 1)[..., None] * rng.uniform(0, 6)
    shots = (
        np.where(hidden[..., None], undergrowth, picture).astype(np.float32) for picture in pair
    )
    return [
        (shot + softness * (cv2.GaussianBlur(shot, (0, 0), 0.8) - shot) + grain)
        .clip(0, 255)
        .astype(np.uint8)
        for shot in shots
    ]


class TempleBatches(SeededBatches[TempleBatch]):
    """Pairs from a pack of views, varied if they are to `augment`."""

    def __init__(self, pack: Pack, side: int, size: int, seed: int, augment: bool) -> None:
        super().__init__(TempleBatch, size, seed)
        self.pack, self.side, self.augment = pack, side, augment

    def sample(self, rng: Generator) -> Sample:
        view = self.pack.draw(rng)
        whole = self.augment and rng.random() < WHOLE_SHARE
        pair = [view[0 if whole else rng.integers(1, len(view))], view[0]]
        pair = [cv2.resize(p, (self.side, self.side), interpolation=cv2.INTER_AREA) for p in pair]
        if self.augment:
            if rng.random() < 0.5:
                pair = [cv2.flip(picture, 1) for picture in pair]
            if rng.random() < (0.6 if whole else PHOTOGRAPHED_SHARE):
                pair = photographed(
                    rng, reframed(rng, pair, rng.uniform(0.4 if whole else 0.65, 1.1))
                )
            else:
                pair = reframed(rng, pair, 1)
            pair = regraded(rng, pair)
        ruin, complete = pair
        return ruin / np.float32(255), complete / np.float32(255), changed(ruin, complete)
