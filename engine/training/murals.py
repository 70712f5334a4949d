"""Mural inpainting as a game for the adversarial loop."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.datasets.crops import MuralBatch, MuralBatches
from engine.datasets.packs import read_pack
from engine.networks.discriminators import Ternary
from engine.networks.vgg import VggFeatures
from engine.training import losses
from engine.training.game import AdversarialGame, Attempt
from engine.training.recipes import Recipe


class MuralGame(AdversarialGame[MuralBatch]):
    def __init__(self, recipe: Recipe, pack: Path) -> None:
        self.recipe = recipe
        careless = recipe.weights.scout > 0
        self.batches, self.held_out = (
            MuralBatches(
                part, recipe.crop, recipe.batch_size, recipe.seed, recipe.augment, careless
            )
            for part in read_pack(pack).split()
        )
        self.vgg = VggFeatures(recipe.vgg, recipe.vgg_blocks)

    def new_discriminator(self) -> nn.Module:
        return Ternary(self.recipe.discriminator_width, self.recipe.pixel_discriminator)

    def attempt(self, generator: nn.Module, batch: MuralBatch) -> Attempt:
        weights, judged = self.recipe.weights, self.recipe.judged
        picture, unmarked = generator(batch.damaged, batch.mask)
        restored = torch.lerp(batch.intact, picture, batch.scored)
        terms = {
            "l1": weights.l1 * F.l1_loss(restored, batch.intact),
            "hole_l1": weights.hole_l1 * losses.hole_l1(restored, batch.intact, batch.scored),
            "rms": weights.rms * losses.hole_rms(restored, batch.intact, batch.scored),
        }
        if unmarked is not None:
            scouting = F.binary_cross_entropy_with_logits(unmarked, batch.unmarked, 1 - batch.mask)
            terms["scout"] = weights.scout * scouting
        used = {name: term for name, term in terms.items() if getattr(weights, name)}
        return Attempt(restored[:judged], batch.intact[:judged], used)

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
