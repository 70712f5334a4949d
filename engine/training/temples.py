"""Reconstructing a ruin as a game for the adversarial loop (Maitin et al. 2024, section 2.2.5)."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.datasets.packs import read_pack
from engine.datasets.pairs import TempleBatch, TempleBatches, split_by_temple
from engine.networks.discriminators import patch_discriminator
from engine.networks.pix2pix import NORMS
from engine.training import losses
from engine.training.game import AdversarialGame, Attempt
from engine.training.recipes import Recipe


class TempleGame(AdversarialGame[TempleBatch]):
    def __init__(self, recipe: Recipe, pack: Path) -> None:
        self.recipe = recipe
        self.batches, self.held_out = (
            TempleBatches(part, recipe.crop, recipe.batch_size, recipe.seed, recipe.augment)
            for part in split_by_temple(read_pack(pack, dimensions=4))
        )

    def new_discriminator(self) -> nn.Module:
        """It sees the ruin beside the temple that it judges."""
        norm = NORMS[self.recipe.generator.norm]
        return patch_discriminator(self.recipe.discriminator_width, inputs=6, norm=norm)

    def attempt(self, generator: nn.Module, batch: TempleBatch) -> Attempt:
        weights, addition = self.recipe.weights, generator(batch.ruin)
        ruin, complete, changed = (each.contiguous() for each in batch)
        rebuilt = addition.over(ruin)
        terms = {"l1": weights.l1 * F.l1_loss(rebuilt, complete) * 2}  # on [−1, 1]
        if not self.recipe.generator.from_scratch:
            painting = (F.l1_loss(addition.paint, complete, reduction="none") * changed).sum()
            terms |= {
                "hole_l1": weights.hole_l1 * painting / (3 * changed.sum() + 1),
                "ssim": weights.ssim * losses.dissimilarity(rebuilt, complete),
                "tint": weights.tint * losses.tint(rebuilt, complete),
                "gate": weights.gate * F.binary_cross_entropy_with_logits(addition.gate, changed),
            }
        judged = slice(self.recipe.judged)
        fake, real = (torch.cat([ruin[judged], y[judged]], dim=1) for y in (rebuilt, complete))
        return Attempt(fake, real, terms)

    def discriminator_loss(self, discriminator: nn.Module, attempt: Attempt) -> Tensor:
        """Equation 7."""
        on_real = losses.disbelief(discriminator(attempt.real), real=True)
        return (on_real + losses.disbelief(discriminator(attempt.fake.detach()), real=False)) / 2

    def judged_losses(self, discriminator: nn.Module, attempt: Attempt) -> dict[str, Tensor]:
        """The first term of equation 6."""
        doubt = losses.disbelief(discriminator(attempt.fake), real=True)
        return {"adversarial": self.recipe.weights.adversarial * doubt}

    def samples(self, generator: nn.Module, batch: TempleBatch) -> list[Tensor]:
        return [batch.ruin, generator(batch.ruin).over(batch.ruin), batch.complete]
