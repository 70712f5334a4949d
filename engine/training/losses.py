"""The mural paper's losses (Ren et al. 2024), by equation."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from engine.networks.discriminators import Verdict

DISCRIMINATOR_WEIGHTS = {"global": 0.2, "patch": 0.4, "pixel": 0.4}


def adversarial(verdicts: Mapping[str, Verdict], real: bool) -> Tensor:
    """Equations 1 and 2: how far the discriminators are from calling the picture `real`."""
    sign = -1 if real else 1
    return torch.stack(
        [
            DISCRIMINATOR_WEIGHTS[name] * F.softplus(sign * verdict.logits).mean()
            for name, verdict in verdicts.items()
        ]
    ).sum()


def feature_distance(restored: Sequence[Tensor], intact: Sequence[Tensor]) -> Tensor:
    """Equation 5 on VGG features, and equation 4 on a discriminator's."""
    pairs = zip(restored, intact, strict=True)
    return torch.stack([F.l1_loss(ours, truth.detach()) for ours, truth in pairs]).sum()


def feature_matching(restored: Mapping[str, Verdict], intact: Mapping[str, Verdict]) -> Tensor:
    """Equation 4, over the global and pixel discriminators."""
    return torch.stack(
        [feature_distance(restored[n].features, intact[n].features) for n in ("global", "pixel")]
    ).sum()


def gram(features: Tensor) -> Tensor:
    rows = features.flatten(2).float()
    return rows @ rows.mT / rows[0].numel()


def style(restored: Sequence[Tensor], intact: Sequence[Tensor]) -> Tensor:
    """Equation 6."""
    return feature_distance([gram(f) for f in restored], [gram(f) for f in intact])


def hole_l1(restored: Tensor, intact: Tensor, hole: Tensor) -> Tensor:
    """Equation 7, averaged over each picture's hole, so that a hairline counts like a wide loss."""
    error = ((restored - intact).abs() * hole).mean((1, 2, 3))
    return (error / hole.mean((1, 2, 3))).mean()


def hole_rms(restored: Tensor, intact: Tensor, hole: Tensor) -> Tensor:
    """Not in the paper. L1 alone bets on one side of an edge where it should hedge."""
    squared = ((restored - intact).square() * hole).mean((1, 2, 3))
    return (squared / hole.mean((1, 2, 3)) + 1e-6).sqrt().mean()
