"""Training batches for the blender: what the solver hands it while filling crops of a pack."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import get_worker_info

from engine.datasets.crops import MuralBatches
from engine.datasets.packs import Pack
from engine.datasets.seeded import Sample, SeededBatches
from engine.imaging.marks import Mark, Marks
from engine.imaging.outlines import Bitmap
from engine.imaging.raster import rounded
from engine.imaging.wall import Wall
from engine.murals.filling.painters import painter_for
from engine.murals.filling.solver import Solver
from engine.murals.filling.survey import Survey
from engine.networks.compute import Compute


class BlendingBatch(NamedTuple):
    """The blender's inputs, the truth, and the masks that `MuralBatch` describes."""

    intact: Tensor
    structure: Tensor
    borrowed: Tensor
    depth: Tensor
    scored: Tensor
    textured: Tensor


class BlendingBatches(SeededBatches[BlendingBatch]):
    """`model` paints the structure."""

    def __init__(
        self, pack: Pack, side: int, size: int, seed: int, model: str, compute: Compute
    ) -> None:
        super().__init__(BlendingBatch, size, seed)
        self.model, self.compute = model, compute
        self.crops = MuralBatches(pack, side, size, seed, augment=True, careless=False)

    def sample(self, rng: Generator) -> Sample:
        intact, _, mask, scored, _, textured = self.crops.sample(rng)
        wall = Wall.from_array(rounded(intact * 255, np.uint8))
        # A loader's worker is forked, so it cannot use the GPU.
        compute = replace(self.compute, device="cpu") if get_worker_info() else self.compute
        survey = Survey(wall, painter_for(self.model, compute))
        survey.marks = Marks((Mark(Bitmap.from_array(mask.astype(np.bool_))),))
        layers = Solver(survey).layers(0, wall.bounds)
        return intact, layers.structure / 255, layers.borrowed / 255, layers.depth, scored, textured
