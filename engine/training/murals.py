"""Mural inpainting as an objective for the adversarial loop."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.datasets.crops import MuralBatch, MuralBatches
from engine.datasets.packs import read_pack
from engine.networks.compute import DEFAULT_COMPUTE, Compute
from engine.networks.devices import best_device
from engine.networks.vgg import VggFeatures
from engine.training import losses
from engine.training.objective import GeneratorOutput, Objective
from engine.training.recipes import Recipe

JITTER = 8  # px
VGG_LOSSES = {
    "perceptual": losses.feature_distance,
    "style": losses.style,
    "cosine": losses.cosine_distance,
    "activity": losses.activity_distance,
}


def judged_part(recipe: Recipe, real: Tensor, fake: Tensor, hole: Tensor) -> tuple[Tensor, ...]:
    """The crops that VGG and the discriminators see, cut at a random offset.

    With a fixed offset the generator would learn their strides, and paint a grid of blocks.
    """
    real, fake, hole = (each[: recipe.judged] for each in (real, fake, hole))
    parts = real, torch.lerp(real, fake, hole), hole
    if recipe.generator.from_scratch:
        return parts
    kept = torch.arange(recipe.crop - JITTER, device=real.device)
    rows, columns = kept + torch.randint(JITTER + 1, (2, 1), device=real.device)
    cuts = (part.index_select(2, rows).index_select(3, columns) for part in parts)
    return tuple(cut.contiguous(memory_format=torch.channels_last) for cut in cuts)


class MuralObjective(Objective[MuralBatch]):
    """Fill hidden paint, by pixel error and VGG features."""

    def __init__(self, recipe: Recipe, pack: Path, compute: Compute = DEFAULT_COMPUTE) -> None:
        self.recipe = recipe
        careless = recipe.weights.scout > 0
        self.batches, self.held_out = (
            MuralBatches(
                part, recipe.crop, recipe.batch_size, recipe.seed, recipe.augment, careless
            )
            for part in read_pack(pack).split()
        )
        self.vgg = VggFeatures(recipe.vgg, recipe.vgg_blocks).to(best_device(compute))

    def generate(self, generator: nn.Module, batch: MuralBatch) -> GeneratorOutput:
        picture, unmarked = generator(batch.damaged, batch.mask)
        restored = torch.lerp(batch.intact, picture, batch.scored)
        terms = {
            "l1": F.l1_loss(restored, batch.intact),
            "hole_l1": losses.hole_l1(restored, batch.intact, batch.scored),
            "rms": losses.hole_rms(restored, batch.intact, batch.scored),
        }
        if unmarked is not None:
            visible = 1 - batch.mask
            terms["scout"] = F.binary_cross_entropy_with_logits(unmarked, batch.unmarked, visible)
        real, fake, hole = judged_part(self.recipe, batch.intact, restored, batch.textured)
        return GeneratorOutput(real, fake, hole, terms)

    def perceptual_losses(self, output: GeneratorOutput) -> dict[str, Tensor]:
        ours, truth, weights = self.vgg(output.fake), self.vgg(output.real), self.recipe.weights
        return {n: loss(ours, truth) for n, loss in VGG_LOSSES.items() if getattr(weights, n)}

    def samples(self, generator: nn.Module, batch: MuralBatch) -> list[Tensor]:
        restored = generator(batch.damaged, batch.mask).picture
        return [batch.damaged * (1 - batch.mask), restored, batch.intact]
