"""Smooth interpolation across holes."""

import torch
from torch import Tensor
from torch.nn import functional as F


def enlarge(features: Tensor, like: Tensor) -> Tensor:
    return F.interpolate(features, size=like.shape[-2:], mode="bilinear")


def push_pull(values: Tensor, known: Tensor) -> Tensor:
    """Keep `values` where `known` is 1, and fill the rest from ever coarser averages of them."""
    return _pull(torch.cat([values * known, known], dim=1))


def _pull(weighted: Tensor, trust: float = 1.0) -> Tensor:
    weight = weighted[:, -1:]
    mean = weighted[:, :-1] / weight.clamp_min(1e-12)
    if max(weighted.shape[-2:]) == 1:
        return mean
    coarse = _pull(F.avg_pool2d(weighted, 2, ceil_mode=True), trust=2.0)
    return torch.lerp(enlarge(coarse, mean), mean, (weight * trust).clamp_max(1).to(mean.dtype))
