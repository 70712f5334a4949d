"""Reconstructing a ruin, as an objective for the loop (Maitin et al. 2024, section 2.2.5)."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.datasets.packs import read_pack
from engine.datasets.pairs import TempleBatch, TempleBatches, split_by_temple
from engine.networks.compute import DEFAULT_COMPUTE, Compute
from engine.training import losses
from engine.training.objective import GeneratorOutput, Objective
from engine.training.recipes import Recipe


class TempleObjective(Objective[TempleBatch]):
    """Turn a ruin into its complete temple."""

    def __init__(self, recipe: Recipe, pack: Path, compute: Compute = DEFAULT_COMPUTE) -> None:
        self.recipe = recipe
        self.batches, self.held_out = (
            TempleBatches(part, recipe.crop, recipe.batch_size, recipe.seed, recipe.augment)
            for part in split_by_temple(read_pack(pack, dimensions=4))
        )

    def generate(self, generator: nn.Module, batch: TempleBatch) -> GeneratorOutput:
        addition = generator(batch.ruin)
        ruin, complete, changed = (each.contiguous() for each in batch)
        rebuilt = addition.over(ruin)
        terms = {"l1": F.l1_loss(rebuilt, complete) * 2}  # on [−1, 1]
        if not self.recipe.generator.from_scratch:
            painting = (F.l1_loss(addition.paint, complete, reduction="none") * changed).sum()
            terms |= {
                "hole_l1": painting / (3 * changed.sum() + 1),
                "ssim": losses.dissimilarity(rebuilt, complete),
                "tint": losses.tint(rebuilt, complete),
                "gate": F.binary_cross_entropy_with_logits(addition.gate, changed),
            }
        judged = slice(self.recipe.judged)
        real, fake = (torch.cat([ruin[judged], y[judged]], dim=1) for y in (complete, rebuilt))
        return GeneratorOutput(real, fake, changed[judged], terms)

    def samples(self, generator: nn.Module, batch: TempleBatch) -> list[Tensor]:
        return [batch.ruin, generator(batch.ruin).over(batch.ruin), batch.complete]
