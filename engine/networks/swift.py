"""`swift`: a light generator that works at half resolution and below.

It has no normalisation layers, so a pixel's fill does not depend on the window it is seen in.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.networks.interpolation import enlarge, push_pull

STRIDE = 16  # the sides of an input are multiples of this


class Prediction(NamedTuple):
    picture: Tensor  # intact paint as it was, every hole filled
    unmarked: Tensor  # the scout's logits


def conv(inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, 3, stride, padding=dilation, dilation=dilation)
    return nn.Sequential(layer, nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, width: int, dilation: int = 1) -> None:
        super().__init__()
        self.first = conv(width, width, dilation=dilation)
        self.second = nn.Conv2d(width, width, 3, padding=1)

    def forward(self, features: Tensor) -> Tensor:
        return features + self.second(self.first(features))


class Rise(nn.Module):
    """Add coarse features to the skip connection one level up."""

    def __init__(self, coarse: int, fine: int) -> None:
        super().__init__()
        self.narrow = nn.Conv2d(coarse, fine, 1)
        self.mix = conv(fine, fine)

    def forward(self, coarse: Tensor, skip: Tensor) -> Tensor:
        merged = skip + enlarge(self.narrow(coarse), skip)
        return merged + self.mix(merged)


class Scout(nn.Module):
    """Finds the damage that the brush missed: a loss's pale rim, and flakes around it."""

    def __init__(self, width: int = 16) -> None:
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(4, width, 4, 2, padding=1), nn.ReLU(inplace=True))
        self.context = nn.Sequential(conv(width, 2 * width, stride=2), Residual(2 * width, 2))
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
        self.stem = nn.Sequential(nn.Conv2d(4, half, 6, 2, padding=2), nn.ReLU(inplace=True))
        self.tone = nn.Conv2d(3, half, 1)
        self.descents = nn.ModuleList(
            [
                nn.Sequential(conv(half, quarter, stride=2), Residual(quarter)),
                nn.Sequential(conv(quarter, eighth, stride=2), Residual(eighth)),
                nn.Sequential(
                    conv(eighth, sixteenth, stride=2), Residual(sixteenth), Residual(sixteenth)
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
        features = features + self.tone(enlarge(tone - 0.5, features))
        skips = []
        for descent in self.descents:
            skips.append(features)
            features = descent(features)
        for rise in self.rises:
            features = rise(features, skips.pop())
        # Averaging 2×2 neighbours cancels the checker pattern that a pixel shuffle can paint.
        shuffled = F.pad(F.pixel_shuffle(self.head(features), 2), (1, 0, 1, 0), mode="replicate")
        return F.avg_pool2d(shuffled, 2, stride=1) / 8
