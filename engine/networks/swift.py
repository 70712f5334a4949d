"""`swift`: a light generator that works at half resolution and below.

Its only norm is batch norm, which is fixed once trained, so a pixel's fill does not depend on
the window that it is seen in.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils import fuse_conv_bn_eval

from engine.networks.interpolation import enlarge, push_pull

STRIDE = 16  # the sides of an input are multiples of this


class Prediction(NamedTuple):
    picture: Tensor  # intact paint as it was, every hole filled
    unmarked: Tensor  # the scout's logits


class Conv(nn.Module):
    """Convolution, batch norm and, unless it is `linear`, ReLU."""

    def __init__(
        self,
        inputs: int,
        outputs: int,
        kernel: int = 3,
        stride: int = 1,
        dilation: int = 1,
        linear: bool = False,
    ) -> None:
        super().__init__()
        padding = dilation * ((kernel - 1) // 2)
        self.layer = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
        self.norm: nn.Module = nn.BatchNorm2d(outputs)
        self.activation = nn.Identity() if linear else nn.ReLU(inplace=True)

    def forward(self, features: Tensor) -> Tensor:
        return self.activation(self.norm(self.layer(features)))

    def fold(self) -> None:
        """For inference: move the norm into the convolution, where it costs nothing."""
        if isinstance(self.norm, nn.BatchNorm2d):
            self.layer, self.norm = fuse_conv_bn_eval(self.layer, self.norm), nn.Identity()


class Residual(nn.Module):
    def __init__(self, width: int, dilation: int = 1) -> None:
        super().__init__()
        self.first = Conv(width, width, dilation=dilation)
        self.second = Conv(width, width, linear=True)

    def forward(self, features: Tensor) -> Tensor:
        return self.second(self.first(features)).add_(features)


class Rise(nn.Module):
    """Add coarse features to the skip connection one level up."""

    def __init__(self, coarse: int, fine: int) -> None:
        super().__init__()
        self.narrow = Conv(coarse, fine, kernel=1, linear=True)
        self.mix = Conv(fine, fine)

    def forward(self, coarse: Tensor, skip: Tensor) -> Tensor:
        merged = enlarge(self.narrow(coarse), skip).add_(skip)
        return merged + self.mix(merged)


class Scout(nn.Module):
    """Finds the damage that the brush missed: a loss's pale rim, and flakes around it."""

    def __init__(self, width: int = 16) -> None:
        super().__init__()
        self.stem = Conv(4, width, kernel=4, stride=2)
        self.context = nn.Sequential(Conv(width, 2 * width, stride=2), Residual(2 * width, 2))
        self.rise = Rise(2 * width, width)
        self.head = nn.Conv2d(width, 4, 1)

    def forward(self, picture: Tensor, mask: Tensor) -> Tensor:
        fine = self.stem(torch.cat([(picture - 0.5) * 4 * (1 - mask), mask], dim=1))
        return F.pixel_shuffle(self.head(self.rise(self.context(fine), fine)), 2) - 3


class Swift(nn.Module):
    """A U-Net that predicts what a smooth interpolation of the intact paint gets wrong."""

    def __init__(self, channels: Sequence[int]) -> None:
        super().__init__()
        half, quarter, eighth, sixteenth = channels
        self.scout = Scout()
        self.stem = Conv(4, half, kernel=6, stride=2)
        self.tone = nn.Conv2d(3, half, 1)
        self.descents = nn.ModuleList(
            [
                nn.Sequential(Conv(half, quarter, stride=2), Residual(quarter)),
                nn.Sequential(Conv(quarter, eighth, stride=2), Residual(eighth)),
                nn.Sequential(
                    Conv(eighth, sixteenth, stride=2), Residual(sixteenth), Residual(sixteenth)
                ),
            ]
        )
        self.rises = nn.ModuleList(Rise(*widths) for widths in pairwise(reversed(channels)))
        self.head = nn.Conv2d(half, 12, 3, padding=1)
        nn.init.zeros_(self.head.weight)

    def forward(self, picture: Tensor, mask: Tensor) -> Prediction:
        """`picture` is sRGB in [0, 1] and `mask` is 1 on damage, whose pixels are never used."""
        unmarked = self.scout(picture, mask)
        hole = torch.maximum(mask, (unmarked > 0).to(mask.dtype))
        return Prediction(self.paint(picture, hole), unmarked)

    def paint(self, picture: Tensor, hole: Tensor) -> Tensor:
        smooth = push_pull(picture, 1 - hole)
        return smooth + hole * self.correction(smooth, hole)

    def correction(self, smooth: Tensor, hole: Tensor) -> Tensor:
        tone = F.avg_pool2d(smooth, 8)
        features = self.stem(torch.cat([(smooth - enlarge(tone, smooth)) * 8, hole], dim=1))
        features = enlarge(self.tone(tone - 0.5), features).add_(features)
        skips = []
        for descent in self.descents:
            skips.append(features)
            features = descent(features)
        for rise in self.rises:
            features = rise(features, skips.pop())
        # Averaging 2×2 neighbours cancels the checker pattern that a pixel shuffle can paint.
        shuffled = F.pad(
            F.pixel_shuffle(self.head(features) / 32, 2), (1, 0, 1, 0), mode="replicate"
        )
        rows = shuffled[..., 1:, :] + shuffled[..., :-1, :]
        return rows[..., 1:] + rows[..., :-1]
