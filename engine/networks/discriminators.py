"""The mural paper's three discriminators (Ren et al. 2024): global, patch and pixel."""

from collections.abc import Callable
from typing import NamedTuple

from torch import Tensor, nn


class Verdict(NamedTuple):
    logits: Tensor
    features: list[Tensor]


def stage(
    inputs: int,
    outputs: int,
    norm: Callable[[int], nn.Module] = nn.Identity,
    kernel: int = 4,
    stride: int = 2,
) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, kernel, stride, padding=(kernel - 1) // 2)
    return nn.Sequential(layer, norm(outputs), nn.LeakyReLU(0.2))


class Discriminator(nn.Module):
    def __init__(self, stages: list[nn.Module], head: nn.Module) -> None:
        super().__init__()
        self.stages = nn.ModuleList(stages)
        self.head = head

    def forward(self, picture: Tensor) -> Verdict:
        features = [picture * 2 - 1]
        for layer in self.stages:
            features.append(layer(features[-1]))
        return Verdict(self.head(features[-1]), features[1:])


def global_discriminator(width: int) -> Discriminator:
    """One score for the picture; instance norm on convolutions 1 to 4."""
    widths = [3, width, 2 * width, 4 * width, 8 * width]
    return Discriminator(
        [stage(widths[i], widths[i + 1], nn.InstanceNorm2d) for i in range(4)],
        nn.Sequential(nn.Conv2d(8 * width, 1, 3, padding=1), nn.AdaptiveAvgPool2d(1)),
    )


def patch_discriminator(
    width: int, inputs: int = 3, norm: Callable[[int], nn.Module] = nn.BatchNorm2d
) -> Discriminator:
    """N×N scores; a norm on convolutions 2 to 4. It is also pix2pix's Markovian discriminator."""
    return Discriminator(
        [
            stage(inputs, width),
            stage(width, 2 * width, norm),
            stage(2 * width, 4 * width, norm),
            stage(4 * width, 8 * width, norm, stride=1),
        ],
        nn.Conv2d(8 * width, 1, 4, padding=1),
    )


def pixel_discriminator(width: int) -> Discriminator:
    """One score for each pixel, from that pixel alone."""
    return Discriminator(
        [stage(3, width, kernel=1, stride=1), stage(width, width, kernel=1, stride=1)],
        nn.Conv2d(width, 1, 1),
    )


class Ternary(nn.ModuleDict):
    def __init__(self, width: int, with_pixel: bool = True) -> None:
        super().__init__(
            {"global": global_discriminator(width), "patch": patch_discriminator(width)}
        )
        if with_pixel:
            self["pixel"] = pixel_discriminator(width)

    def forward(self, picture: Tensor) -> dict[str, Verdict]:
        return {name: judge(picture) for name, judge in self.items()}
