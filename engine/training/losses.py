"""The mural paper's losses (Ren et al. 2024) that need no discriminator, and ours."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F


def feature_distance(restored: Sequence[Tensor], intact: Sequence[Tensor]) -> Tensor:
    """Equation 5 on VGG features, and equation 4 on a discriminator's."""
    pairs = zip(restored, intact, strict=True)
    return torch.stack([F.l1_loss(ours, truth.detach()) for ours, truth in pairs]).sum()


def cosine_distance(restored: Sequence[Tensor], intact: Sequence[Tensor]) -> Tensor:
    """Not in the paper. A blur minimises equation 5, but not this angle between features."""
    pairs = zip(restored, intact, strict=True)
    return torch.stack([1 - _cosine(ours, truth).mean() for ours, truth in pairs]).sum()


def gram(features: Tensor) -> Tensor:
    """In fp32 even under autocast: its sums overflow fp16."""
    with torch.autocast(features.device.type, enabled=False):
        rows = features.flatten(2).float()
        return rows @ rows.mT / rows[0].numel()


def style(restored: Sequence[Tensor], intact: Sequence[Tensor]) -> Tensor:
    """Equation 6."""
    return feature_distance([gram(f) for f in restored], [gram(f) for f in intact])


def hole_l1(restored: Tensor, intact: Tensor, hole: Tensor) -> Tensor:
    """Equation 7 over each picture's hole alone, so that a hairline counts like a wide loss."""
    error = ((restored - intact).abs() * hole).mean((1, 2, 3))
    return (error / _share(hole)).mean()


def hole_rms(restored: Tensor, intact: Tensor, hole: Tensor) -> Tensor:
    """Not in the paper. Where an edge is uncertain, L1 picks one side; this takes the mean."""
    squared = ((restored - intact).square() * hole).mean((1, 2, 3))
    return (squared / _share(hole) + 1e-6).sqrt().mean()


def activity_distance(restored: Sequence[Tensor], intact: Sequence[Tensor]) -> Tensor:
    """Not in the paper. How far each VGG feature is from being as active as in the truth."""
    means = (torch.cat([f.mean((2, 3)) for f in each[:4]], dim=1) for each in (restored, intact))
    ours, truth = means
    return ((ours - truth).abs() / (ours + truth + 0.2)).mean()


def tint(first: Tensor, second: Tensor) -> Tensor:
    """The error in colour alone. It is small beside the error in tone, but the eye finds it."""
    error = F.avg_pool2d(first - second, 2)
    return (error - error.mean(1, keepdim=True)).abs().mean()


def dissimilarity(first: Tensor, second: Tensor) -> Tensor:
    """1 − SSIM of the grey pictures, over 6 px windows that overlap by half."""
    x, y = first.mean(1, keepdim=True).float(), second.mean(1, keepdim=True).float()
    moments = (F.avg_pool2d(F.avg_pool2d(m, 3), 2, 1) for m in (x, y, x * y, x * x + y * y))
    mean_x, mean_y, cross, energy = moments
    product, squares = mean_x * mean_y, mean_x**2 + mean_y**2
    luminance = (2 * product + 0.01**2) / (squares + 0.01**2)
    structure = (2 * (cross - product) + 0.03**2) / (energy - squares + 0.03**2)
    return 1 - (luminance * structure).mean()


def _cosine(first: Tensor, second: Tensor) -> Tensor:
    lengths = [torch.linalg.vector_norm(x, dim=1, dtype=torch.float32) for x in (first, second)]
    first = first / (lengths[0][:, None] + 1e-3).to(first.dtype)  # or the products overflow fp16
    return (first * second).sum(1, dtype=torch.float32) / (lengths[1] + 1e-3)


def _share(hole: Tensor) -> Tensor:
    return hole.mean((1, 2, 3)).clamp_min(1e-3)
