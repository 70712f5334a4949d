"""Blending structure with borrowed paint, as an objective for the loop."""

from pathlib import Path

import torch
from torch import Tensor, nn

from engine.datasets.packs import read_pack
from engine.evaluation.lpips import Lpips
from engine.networks.compute import DEFAULT_COMPUTE, Compute
from engine.training import losses
from engine.training.murals import judged_part
from engine.training.objective import GeneratorOutput, Objective
from engine.training.recipes import Recipe
from engine.training.scenes import BlendingBatch, BlendingBatches


def _fidelity(depth: Tensor) -> Tensor:
    """The weight of a pixel's error. It rises with the depth to about 14 px, and then falls.

    Deep in a hole the fill with the least error is a blur, which must not be rewarded.
    """
    return (depth / 3).clamp_max(4) / (1 + (depth / 20) ** 4)


class BlendingObjective(Objective[BlendingBatch]):
    """Blend the solver's layers into what the intact paint looks like."""

    def __init__(self, recipe: Recipe, pack: Path, compute: Compute = DEFAULT_COMPUTE) -> None:
        self.recipe, self.lpips = recipe, Lpips.pretrained(compute)
        self.batches, self.held_out = (
            BlendingBatches(
                part, recipe.crop, recipe.batch_size, recipe.seed, recipe.follows, compute
            )
            for part in read_pack(pack).split()
        )

    def generate(self, generator: nn.Module, batch: BlendingBatch) -> GeneratorOutput:
        blended = generator(batch.structure, batch.borrowed, batch.depth)
        restored = torch.lerp(batch.intact, blended.float(), batch.scored)
        squared = ((restored - batch.intact).square() * _fidelity(batch.depth)).mean((1, 2, 3))
        real, fake, hole = judged_part(self.recipe, batch.intact, restored, batch.textured)
        return GeneratorOutput(real, fake, hole, {"rms": (squared + 1e-7).sqrt().mean()})

    def perceptual_losses(self, output: GeneratorOutput) -> dict[str, Tensor]:
        ours, truth = map(self.lpips.backbone, (output.fake, output.real))
        distances = torch.stack([each.mean() for each in self.lpips.distances(ours, truth)])
        return {"lpips": distances.sum(), "activity": losses.activity_distance(ours, truth)}

    def samples(self, generator: nn.Module, batch: BlendingBatch) -> list[Tensor]:
        blended = generator(batch.structure, batch.borrowed, batch.depth)
        restored = torch.lerp(batch.intact, blended, batch.scored)
        return [batch.structure, batch.borrowed, restored, batch.intact]
