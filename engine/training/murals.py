"""Mural inpainting as a game for the adversarial loop."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.optim import Adam, Optimizer

from engine.datasets.crops import MuralBatch, MuralBatches
from engine.networks.discriminators import Ternary
from engine.networks.vgg import VggFeatures
from engine.networks.weights import ARCHITECTURES
from engine.training import losses
from engine.training.game import Attempt
from engine.training.muon import Muon
from engine.training.recipes import Recipe


class MuralGame:
    def __init__(self, recipe: Recipe, pack: Path) -> None:
        torch.manual_seed(recipe.seed)
        self.recipe = recipe
        self.generator = ARCHITECTURES[recipe.architecture](recipe.channels)
        self.discriminator = Ternary(recipe.discriminator_width)
        self.batches = MuralBatches(pack, recipe.crop, recipe.batch_size, recipe.seed)
        self.vgg = VggFeatures(recipe.vgg, recipe.vgg_blocks)

    def optimisers(self) -> tuple[Optimizer, Optimizer]:
        rate = self.recipe.discriminator_learning_rate
        return (
            Muon(self.generator.parameters(), self.recipe.learning_rate),
            Adam(self.discriminator.parameters(), rate, betas=(0.5, 0.999)),
        )

    def attempt(self, generator: nn.Module, batch: MuralBatch) -> Attempt:
        weights, judged = self.recipe.weights, self.recipe.judged
        picture, unmarked = generator(batch.damaged, batch.mask)
        scouting = F.binary_cross_entropy_with_logits(unmarked, batch.unmarked, 1 - batch.mask)
        restored = torch.lerp(batch.intact, picture, batch.mask)
        return Attempt(
            restored[:judged],
            batch.intact[:judged],
            {
                "l1": weights.l1 * losses.hole_l1(restored, batch.intact, batch.mask),
                "rms": weights.rms * losses.hole_rms(restored, batch.intact, batch.mask),
                "scout": weights.scout * scouting,
            },
        )

    def discriminator_loss(self, discriminator: nn.Module, attempt: Attempt) -> Tensor:
        on_real = losses.adversarial(discriminator(attempt.real), real=True)
        return on_real + losses.adversarial(discriminator(attempt.fake.detach()), real=False)

    def judged_losses(self, discriminator: nn.Module, attempt: Attempt) -> dict[str, Tensor]:
        weights, vgg = self.recipe.weights, self.vgg.to(attempt.fake.device)
        verdicts, features = discriminator(attempt.fake), vgg(attempt.fake)
        true_verdicts, true_features = discriminator(attempt.real), vgg(attempt.real)
        matching = losses.feature_matching(verdicts, true_verdicts)
        return {
            "adversarial": weights.adversarial * losses.adversarial(verdicts, real=True),
            "feature_matching": weights.feature_matching * matching,
            "perceptual": weights.perceptual * losses.feature_distance(features, true_features),
            "style": weights.style * losses.style(features, true_features),
        }

    def samples(self, generator: nn.Module, batch: MuralBatch) -> list[Tensor]:
        restored = generator(batch.damaged, batch.mask).picture
        return [batch.damaged * (1 - batch.mask), restored, batch.intact]
