"""The blender: it decides, place by place, how much borrowed paint to lay over a structure."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.networks.blocks import Conv, Residual, Rise
from engine.networks.blueprints import Blueprint
from engine.networks.interpolation import enlarge, halve, unfold

DEEPEST = 32  # px; training has too few deeper pixels to learn them apart


class Blender(nn.Module):
    """It weighs the borrowed paint in three bands, sharpens the structure, and retouches both."""

    stride = 4

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        half, quarter = blueprint.channels
        self.stem = nn.Sequential(Conv(7, half, kernel=4, stride=2), Conv(half, half, kernel=1))
        self.context = nn.Sequential(Conv(half, quarter, stride=2), Residual(quarter, 2))
        self.rise = Rise(quarter, half)
        self.shares = nn.Conv2d(half, 4, 1)
        self.retouching = nn.Conv2d(half, 4, 1, bias=False)  # grey, so that it invents no colour
        nn.init.zeros_(self.shares.weight)
        nn.init.zeros_(self.retouching.weight)
        self.shares.bias = nn.Parameter(torch.tensor([1.4, 0.7, 0.2, 0]))

    def forward(self, structure: Tensor, borrowed: Tensor, depth: Tensor) -> Tensor:
        """Pictures are sRGB in [0, 1], and `depth` is in px. Only the hole's result has meaning."""
        change = borrowed - structure
        detail = structure - enlarge(halve(structure, 2), structure)
        deep = depth.clamp_max(DEEPEST).log1p_()
        fine = self.stem(torch.cat([detail * 12, change * 8, deep * 0.7], dim=1))
        features = self.rise(self.context(fine), fine)
        grain, forms, tone, sharpening = (self.shares(features) / 2).split(1, dim=1)
        soft = halve(change)
        broad = enlarge(F.avg_pool2d(halve(soft), 3, 1, 1, count_include_pad=False), soft)
        return (
            structure
            + enlarge(grain, structure) * change
            + enlarge((forms - grain) * soft + (tone - forms) * broad, structure)
            + enlarge(sharpening, structure) * detail
            + unfold(self.retouching(features) / 32)
        )
