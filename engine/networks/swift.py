"""`swift`: a light generator that works at half resolution and below.

Its only norm is batch norm, which is fixed once trained, so a pixel's fill hardly depends on
the window that it is seen in.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.networks.blocks import Conv, Residual, Rise
from engine.networks.blueprints import Blueprint
from engine.networks.inpainter import Inpainter, Prediction
from engine.networks.interpolation import enlarge, halve, push_pull, unfold


class Scout(nn.Module):
    """Finds the damage that the brush missed: a loss's pale rim, and flakes around it."""

    sight = 26  # px; the radius of its receptive field

    def __init__(self, width: int = 16) -> None:
        super().__init__()
        self.stem = Conv(4, width, kernel=4, stride=2)
        self.context = nn.Sequential(Conv(width, 2 * width, stride=2), Residual(2 * width, 2))
        self.rise = Rise(2 * width, width)
        self.head = nn.Conv2d(width, 4, 1)

    def forward(self, picture: Tensor, mask: Tensor) -> Tensor:
        fine = self.stem(torch.cat([(picture - 0.5) * 4 * (1 - mask), mask], dim=1))
        return unfold(self.head(self.rise(self.context(fine), fine)) - 3)


class Swift(Inpainter):
    """A U-Net that predicts what a smooth interpolation of the intact paint gets wrong."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        half, quarter, eighth, sixteenth = channels = blueprint.channels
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
        unmarked = self.scout(picture, mask)
        hole = torch.maximum(mask, (unmarked > 0).to(mask.dtype))
        return Prediction(self.paint(picture, hole), unmarked)

    def paint(self, picture: Tensor, hole: Tensor) -> Tensor:
        smooth = push_pull(picture, 1 - hole)
        return smooth.addcmul(hole, self.correction(smooth, hole))

    def correction(self, smooth: Tensor, hole: Tensor) -> Tensor:
        """What to add to the smooth interpolation."""
        tone = halve(smooth, 3)
        features = self.stem(torch.cat([(smooth - enlarge(tone, smooth)) * 8, hole], dim=1))
        features = enlarge(self.tone(tone - 0.5), features).add_(features)
        skips = []
        for descent in self.descents:
            skips.append(features)
            features = descent(features)
        for rise in self.rises:
            features = rise(features, skips.pop())
        # Averaging 2×2 neighbours cancels the checker pattern that a pixel shuffle can paint.
        shuffled = F.pad(unfold(self.head(features) / 32), (1, 0, 1, 0), mode="replicate")
        rows = shuffled[..., 1:, :] + shuffled[..., :-1, :]
        return rows[..., 1:] + rows[..., :-1]
