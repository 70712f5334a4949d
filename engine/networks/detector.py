"""A small U-Net that tells damage from paint."""

from itertools import pairwise

from torch import Tensor, nn

from engine.networks.blocks import Conv, Residual, Rise
from engine.networks.blueprints import Blueprint
from engine.networks.interpolation import unfold


class Detector(nn.Module):
    """From a picture to each pixel's logit of being damage."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        channels = blueprint.channels
        self.stride = 2 ** len(channels)
        self.stem = nn.Sequential(
            Conv(3, channels[0], kernel=4, stride=2), Conv(channels[0], channels[0])
        )
        self.descents = nn.ModuleList(
            nn.Sequential(Conv(fine, coarse, stride=2), Residual(coarse))
            for fine, coarse in pairwise(channels)
        )
        self.rises = nn.ModuleList(Rise(*widths) for widths in pairwise(reversed(channels)))
        self.head = nn.Conv2d(channels[0], 4, 1)

    def forward(self, picture: Tensor) -> Tensor:
        """Logits of damage. The logarithm makes an edge look the same in dim light."""
        features, skips = self.stem(1.7 * (picture + 0.3).log() + 0.55), []
        for descent in self.descents:
            skips.append(features)
            features = descent(features)
        for rise in self.rises:
            features = rise(features, skips.pop())
        return unfold(self.head(features) - 2)
