"""Finding damage, for the same loop. It has no adversary."""

from pathlib import Path

from torch import Tensor, nn
from torch.nn import functional as F

from engine.datasets.decay import DecayBatch, DecayBatches
from engine.datasets.packs import read_pack
from engine.networks.compute import DEFAULT_COMPUTE, Compute
from engine.training.objective import GeneratorOutput, Objective
from engine.training.recipes import Recipe

SLACK = 100  # px of overlap given to every crop, since some have no damage


class DetectionObjective(Objective[DecayBatch]):
    """Find painted-in damage, by cross-entropy and overlap."""

    def __init__(self, recipe: Recipe, pack: Path, compute: Compute = DEFAULT_COMPUTE) -> None:
        self.batches, self.held_out = (
            DecayBatches(part, recipe.crop, recipe.batch_size, recipe.seed)
            for part in read_pack(pack).split()
        )

    def generate(self, generator: nn.Module, batch: DecayBatch) -> GeneratorOutput:
        logits = generator(batch.picture).float()
        chances = logits.sigmoid() * batch.weight
        # Crop by crop, so that a crack counts for as much as a wide loss.
        both, either = (
            each.sum((1, 2, 3)) for each in (chances * batch.damage, chances + batch.damage)
        )
        overlap = ((2 * both + SLACK) / (either + SLACK)).mean()
        entropy = F.binary_cross_entropy_with_logits(logits, batch.damage, batch.weight)
        terms = {"entropy": entropy, "dice": 1 - overlap}
        return GeneratorOutput(batch.damage, chances, batch.weight, terms)

    def samples(self, generator: nn.Module, batch: DecayBatch) -> list[Tensor]:
        masks = generator(batch.picture).sigmoid(), batch.damage
        return [batch.picture, *(mask.expand_as(batch.picture) for mask in masks)]
