"""Changes of scale, and smooth interpolation across holes."""

import cv2
import torch
from torch import Tensor
from torch.nn import functional as F


def enlarge(features: Tensor, like: Tensor) -> Tensor:
    """Bilinearly, to the height and width of `like`."""
    batch, channels = features.shape[:2]
    if features.is_inference() and features.is_cpu and batch == 1 and channels <= 4:
        # The same values, in a fifth of the time: torch is quick only with many channels.
        pixels = cv2.resize(features[0].permute(1, 2, 0).numpy(), (like.shape[3], like.shape[2]))
        return torch.from_numpy(pixels).view(1, *like.shape[2:], channels).permute(0, 3, 1, 2)
    return F.interpolate(features, size=like.shape[-2:], mode="bilinear")


def halve(picture: Tensor, times: int = 1) -> Tensor:
    """The mean of each 2×2 square. With few channels, resampling is far quicker than pooling."""
    for _ in range(times):
        if any(side % 2 for side in picture.shape[-2:]):
            picture = F.avg_pool2d(picture, 2, ceil_mode=True)
        else:
            picture = F.interpolate(picture, scale_factor=0.5, mode="bilinear")
    return picture


def unfold(features: Tensor) -> Tensor:
    """A pixel shuffle by 2, at a third of the time that torch's takes."""
    squares = features.unflatten(1, (-1, 2, 2)).permute(0, 1, 4, 2, 5, 3)
    return squares.flatten(4).flatten(2, 3)


def push_pull(values: Tensor, known: Tensor) -> Tensor:
    """Keep `values` where `known` is 1, and fill the rest from ever coarser averages of them."""
    kept = values * known
    return kept.addcmul(enlarge(_pull(halve(kept), halve(known)), kept), 1 - known)


def _pull(weighted: Tensor, weight: Tensor) -> Tensor:
    mean = weighted / weight.clamp_min(1e-12)
    if max(weight.shape[-2:]) == 1:
        return mean
    coarse = _pull(halve(weighted), halve(weight))
    return torch.lerp(enlarge(coarse, mean), mean, (2 * weight).clamp_max(1).to(mean.dtype))
