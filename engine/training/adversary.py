"""A recipe's discriminators: what they are shown, and how their answers are scored."""

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.networks import discriminators
from engine.networks.models import Task
from engine.networks.pix2pix import NORMS
from engine.training.losses import feature_distance
from engine.training.recipes import Recipe

HINTS = 4  # channels that a compact recipe adds: the picture's fine detail, and the hole
DETAIL_GAIN = 12  # brings fine detail to about the range of the colours
MURAL_SHARES = {"global": 0.2, "patch": 0.4, "pixel": 0.4}  # equation 2


class DiscriminatorOutput(NamedTuple):
    """One discriminator's logits and features for a real and a generated batch."""

    real: Tensor  # logits
    fake: Tensor
    weight: Tensor  # of each logit; the mean is 1
    real_features: list[Tensor]
    fake_features: list[Tensor]

    def discriminator_loss(self) -> Tensor:
        """Equation 1: −log D(real) − log(1 − D(fake))."""
        return ((F.softplus(-self.real) + F.softplus(self.fake)) * self.weight).mean()

    def generator_loss(self) -> Tensor:
        """−log D(fake)."""
        return (F.softplus(-self.fake) * self.weight).mean()

    def accuracy(self) -> Tensor:
        """The share of right answers. Chance is a half."""
        return (((self.real > 0).float() + (self.fake <= 0)) * self.weight).mean() / 2


class Adversary(nn.ModuleDict):
    """The discriminators of a recipe, by name.

    As published, they judge the whole picture and see real and fake in turn. In a compact recipe
    they judge only the hole, are given hints, and see both in one batch, so that a norm cannot
    take away the difference between them.
    """

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        blueprint, width = recipe.generator, recipe.discriminator_width
        self.as_published = blueprint.from_scratch
        hints = 0 if self.as_published else HINTS
        if recipe.task is Task.RECONSTRUCTION:  # it sees the ruin beside the temple
            norm = NORMS[blueprint.norm]
            self["patch"] = discriminators.patch_discriminator(width, 6 + hints, norm)
            self.shares = {"patch": 1.0}
            return
        norm = nn.InstanceNorm2d if self.as_published else nn.Identity
        self["global"] = discriminators.global_discriminator(width, 3 + hints, norm)
        self["patch"] = discriminators.patch_discriminator(width, 3 + hints, nn.BatchNorm2d)
        if recipe.pixel_discriminator:
            self["pixel"] = discriminators.pixel_discriminator(width, 3 + hints)
        self.shares = MURAL_SHARES

    def forward(self, real: Tensor, fake: Tensor, hole: Tensor) -> dict[str, DiscriminatorOutput]:
        if self.as_published:
            batches, hole = [real * 2 - 1, fake * 2 - 1], torch.ones_like(hole)
        else:
            batches = [_with_hints(torch.cat([real, fake]), torch.cat([hole, hole]))]
        verdicts = {}
        for name, discriminator in self.items():
            answers = [discriminator(batch) for batch in batches]
            if not self.as_published:
                answers = list(zip(*(each.chunk(2) for each in answers[0]), strict=True))
            (*real_features, on_real), (*fake_features, on_fake) = answers
            weight = F.adaptive_avg_pool2d(hole, on_real.shape[2:])
            if name == "global":
                on_real, on_fake = (_mean_in(weight, logits) for logits in (on_real, on_fake))
                weight = weight.mean((2, 3), keepdim=True)
            weight = weight / weight.mean().clamp_min(1e-6)
            verdicts[name] = DiscriminatorOutput(
                on_real, on_fake, weight, real_features, fake_features
            )
        return verdicts

    def combined(self, losses: Mapping[str, Tensor]) -> Tensor:
        """Equation 2."""
        return torch.stack([self.shares[name] * loss for name, loss in losses.items()]).sum()


def feature_matching(verdicts: Mapping[str, DiscriminatorOutput]) -> Tensor:
    """Equation 4, over the global and pixel discriminators."""
    matched = (verdict for name, verdict in verdicts.items() if name != "patch")
    return torch.stack([feature_distance(v.fake_features, v.real_features) for v in matched]).sum()


def _with_hints(pictures: Tensor, hole: Tensor) -> Tensor:
    """The picture under judgement is the last three channels."""
    judged = pictures[:, -3:]
    detail = judged - F.avg_pool2d(judged, 5, 1, 2, count_include_pad=False)
    inputs = torch.cat([pictures * 2 - 1, detail * DETAIL_GAIN, hole], dim=1)
    return inputs.contiguous(memory_format=torch.channels_last)


def _mean_in(weight: Tensor, logits: Tensor) -> Tensor:
    total = weight.sum((2, 3), keepdim=True).clamp_min(1e-6)
    return (logits * weight).sum((2, 3), keepdim=True) / total
