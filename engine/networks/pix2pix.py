"""The temple paper's generator (Maitin et al. 2024, section 2.3): pix2pix's U-Net.

The compact recipe adds residual blocks, and a gate that keeps the ruin where nothing is missing.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn

from engine.networks.activations import LAYERS
from engine.networks.blueprints import Blueprint

NORMS: dict[str, Callable[[int], nn.Module]] = {
    "batch": nn.BatchNorm2d,
    "instance": partial(nn.InstanceNorm2d, affine=True),
}
DROPOUT, DROPPING_BLOCKS = 0.5, 3


class Addition(NamedTuple):
    """What the generator adds to a ruin."""

    paint: Tensor  # sRGB in [0, 1]
    gate: Tensor  # logits of the paint's opacity over the ruin

    def over(self, ruin: Tensor) -> Tensor:
        """The ruin with the paint laid over it."""
        return ruin + self.gate.sigmoid() * (self.paint - ruin)


class Refinement(nn.Module):
    """A residual block."""

    def __init__(self, width: int, norm: str, activation: str) -> None:
        super().__init__()
        self.path = nn.Sequential(
            nn.Conv2d(width, width, 3, padding=1, bias=False),
            NORMS[norm](width),
            LAYERS[activation](),
            nn.Conv2d(width, width, 3, padding=1, bias=False),
            NORMS[norm](width),
        )

    def forward(self, features: Tensor) -> Tensor:
        return features + self.path(features)


class Pix2Pix(nn.Module):
    """From a square picture of a ruin to an `Addition`."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.side, self.gated = blueprint.side, not blueprint.from_scratch
        channels, norm, activation = blueprint.channels, blueprint.norm, blueprint.activation
        depths = blueprint.depths or [0] * len(channels)
        self.encoder = nn.ModuleList(
            nn.Sequential(
                nn.Conv2d(inputs, outputs, 4, 2, padding=1),
                NORMS[norm](outputs) if level else nn.Identity(),
                nn.LeakyReLU(0.2),
                *(Refinement(outputs, norm, "leaky-relu") for _ in range(depths[level])),
            )
            for level, (inputs, outputs) in enumerate(zip((3, *channels), channels, strict=False))
        )
        self.decoder, inputs = nn.ModuleList(), channels[-1]
        for block, level in enumerate(reversed(range(len(channels) - 1))):
            outputs, drops = channels[level], blueprint.from_scratch and block < DROPPING_BLOCKS
            self.decoder.append(
                nn.Sequential(
                    nn.ConvTranspose2d(inputs, outputs, 4, 2, padding=1, bias=False),
                    NORMS[norm](outputs),
                    nn.Dropout(DROPOUT) if drops else nn.Identity(),
                    LAYERS[activation](),
                    *(Refinement(outputs, norm, activation) for _ in range(depths[level])),
                )
            )
            inputs = 2 * outputs  # with its skip connection
        self.head = nn.ConvTranspose2d(inputs, 3 + self.gated, 4, 2, padding=1)

    def forward(self, ruin: Tensor) -> Addition:
        features, skips = ruin * 2 - 1, []
        for block in self.encoder:
            skips.append(features)
            features = block(features)
        for block in self.decoder:
            features = torch.cat([block(features), skips.pop()], dim=1)
        outputs = self.head(features).contiguous()
        paint = (outputs[:, :3].tanh() + 1) / 2
        wide_open = torch.full_like(paint[:, :1], torch.inf)
        return Addition(paint, outputs[:, 3:] * 2 if self.gated else wide_open)
