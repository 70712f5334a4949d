"""Training batches for the blender: what the solver hands it while filling crops of a pack."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from torch import Tensor

from engine.caching import Recent
from engine.datasets.crops import MuralBatches
from engine.datasets.packs import Pack
from engine.datasets.seeded import Sample, SeededBatches
from engine.imaging.marks import Mark, Marks
from engine.imaging.outlines import Bitmap
from engine.imaging.raster import rounded
from engine.imaging.rects import Pixels
from engine.imaging.wall import Wall
from engine.murals.painters import painter_for
from engine.murals.solver import Solver
from engine.murals.survey import Survey
from engine.networks.catalogue import DEFAULT_MODEL

SCENE = 256  # px; room enough for a wide loss, and for paint to borrow
SCENES_IN_USE = 64  # each batch brings one more in, and lets the oldest go
HOLE_SHARE = 0.4  # crops near it waste the least of the perceptual loss


class BlendingBatch(NamedTuple):
    intact: Tensor
    structure: Tensor
    borrowed: Tensor
    depth: Tensor
    scored: Tensor


def _photographed(rng: Generator, picture: Pixels) -> Pixels:
    """Now and then flat, grey or noisy, so that the blender adds only the grain that is there."""
    if rng.random() < 0.06:
        mean = picture.mean(axis=(0, 1))
        picture = mean + (picture - mean) * rng.uniform(-0.05, 0.2)
    if rng.random() < 0.06:
        picture = picture.mean(axis=2, keepdims=True).repeat(3, axis=2)
    if rng.random() < 0.1:
        picture = picture + rng.normal(0, rng.uniform(0, 0.03), (*picture.shape[:2], 1))
    return picture.clip(0, 1)


class BlendingBatches(SeededBatches[BlendingBatch]):
    def __init__(self, pack: Pack, side: int, size: int, seed: int) -> None:
        super().__init__(BlendingBatch, size, seed)
        self.side, self.oldest = side, 0
        self.crops = MuralBatches(pack, SCENE, size, seed, augment=True, careless=False)
        self.scenes: Recent[int, Pixels] = Recent(2 * SCENES_IN_USE)

    def __getitem__(self, number: int) -> BlendingBatch:
        self.oldest = number
        return super().__getitem__(number)

    def sample(self, rng: Generator) -> Sample:
        number = self.oldest + int(rng.integers(SCENES_IN_USE))
        scene = self.scenes.get(number, partial(self._scene, number))
        corners = rng.integers(SCENE - self.side + 1, size=(3, 2))
        crops = (scene[y : y + self.side, x : x + self.side] for y, x in corners)
        crop = min(crops, key=lambda crop: abs(crop[..., -1].mean() - HOLE_SHARE))
        turned = np.rot90(crop, int(rng.integers(4)))[:, :: rng.choice([1, -1])]
        return tuple(np.split(turned, [3, 6, 9, 10], axis=2))

    def _scene(self, number: int) -> Pixels:
        """The fields of a batch, as the channels of one picture."""
        rng = np.random.default_rng([self.seed, number])
        intact, _, mask, scored, _ = self.crops.sample(rng)
        intact = _photographed(rng, intact)
        wall = Wall.from_array(rounded(intact * 255, np.uint8))
        survey = Survey(wall, painter_for(DEFAULT_MODEL))
        survey.marks = Marks((Mark(Bitmap.from_array(mask.astype(np.bool_))),))
        layers = Solver(survey).layers(0, wall.bounds)
        return np.dstack(
            [intact, layers.structure / 255, layers.borrowed / 255, layers.depth, scored]
        ).astype(np.float32)
