"""The mural paper's generator (Ren et al. 2024): a U-Net on ResNet-50's bottlenecks."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.networks.activations import LAYERS
from engine.networks.blocks import Conv
from engine.networks.blueprints import Blueprint
from engine.networks.cbam import Cbam
from engine.networks.inpainter import Inpainter
from engine.networks.interpolation import enlarge, push_pull

DILATION = 2


class ConvBlock(nn.Module):
    """Figure 3: a plain and a dilated 3×3 convolution side by side, at stride 1, then CBAM."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.plain = Conv(inputs, outputs // 2)
        self.dilated = Conv(inputs, outputs // 2, dilation=DILATION)
        self.attention = Cbam(outputs)

    def forward(self, features: Tensor) -> Tensor:
        return self.attention(torch.cat([self.plain(features), self.dilated(features)], dim=1))


class Bottleneck(nn.Module):
    """ResNet-50's block: narrow to a quarter, convolve, widen, and add the input."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1) -> None:
        super().__init__()
        narrow = outputs // 4
        self.path = nn.Sequential(
            Conv(inputs, narrow, kernel=1),
            Conv(narrow, narrow, stride=stride),
            Conv(narrow, outputs, kernel=1, linear=True),
        )
        keeps_shape = stride == 1 and inputs == outputs
        self.shortcut = (
            nn.Identity() if keeps_shape else Conv(inputs, outputs, 1, stride, linear=True)
        )

    def forward(self, features: Tensor) -> Tensor:
        return F.relu(self.path(features) + self.shortcut(features))


class Up(nn.Module):
    """A decoder stage: enlarge, splice with the skip connection, convolve, instance norm."""

    def __init__(self, coarse: int, skip: int, outputs: int, activation: str) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Conv2d(coarse + skip, outputs, 3, padding=1, bias=False),
            nn.GroupNorm(outputs, outputs),  # instance norm, but fast on channels-last tensors
            LAYERS[activation](),
        )

    def forward(self, coarse: Tensor, skip: Tensor) -> Tensor:
        return self.layers(torch.cat([enlarge(coarse, skip), skip], dim=1))


class Dunhuang(Inpainter):
    """As published it paints the whole picture; the compact one corrects a smooth fill."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.from_scratch, self.noisy = blueprint.from_scratch, blueprint.noisy
        channels, width = blueprint.channels, blueprint.channels[0]
        if blueprint.conv_blocks:
            stem: list[nn.Module] = [ConvBlock(inputs, width) for inputs in (4, *[width] * 3)]
        else:  # table 1
            stem = [Conv(4, width, kernel=7, stride=2), nn.MaxPool2d(3, 2, padding=1)]
        self.stem = nn.Sequential(*stem)
        # As in ResNet, the first stage does not halve what a pooling stem has already quartered.
        strides = [2 if blueprint.conv_blocks else 1, 2, 2, 2]
        self.stride = 16 if blueprint.conv_blocks else 32
        self.stages = nn.ModuleList(
            nn.Sequential(
                Bottleneck(inputs, outputs, stride),
                *(Bottleneck(outputs, outputs) for _ in range(depth - 1)),
            )
            for (inputs, outputs), depth, stride in zip(
                pairwise(channels), blueprint.depths, strides, strict=True
            )
        )
        skips = channels[-2::-1]
        decoded = [channels[-1], *(max(skip // 2, width) for skip in skips)]
        self.ups = nn.ModuleList(
            Up(coarse, skip, outputs, blueprint.activation)
            for (coarse, outputs), skip in zip(pairwise(decoded), skips, strict=True)
        )
        self.head = nn.Conv2d(width, 3, 3, padding=1)
        nn.init.zeros_(self.head.weight)

    def paint(self, picture: Tensor, hole: Tensor) -> Tensor:
        if self.from_scratch:
            masked = picture * (1 - hole)
            return masked + hole * self.u_net(masked, hole).sigmoid()
        # Instance norm forgets tone and contrast, so both are taken out here and put back after.
        smooth = push_pull(picture, 1 - hole)
        detail = smooth - enlarge(F.avg_pool2d(smooth, 8), smooth)
        contrast = (detail.square().mean((1, 2, 3), keepdim=True) + 1e-5).sqrt()
        marked = hole * (0.25 + 1.5 * self.noise(hole)) if self.noisy else hole
        return smooth + hole * contrast * self.u_net(detail / contrast, marked)

    def noise(self, like: Tensor) -> Tensor:
        """An input for the hole. From a constant one, convolutions paint only regular patterns."""
        if self.training:
            return torch.rand_like(like)
        return torch.rand(like.shape, generator=torch.Generator().manual_seed(0)).to(like.device)

    def u_net(self, picture: Tensor, hole: Tensor) -> Tensor:
        """The encoder and decoder, without the scaling round them."""
        features, skips = self.stem(torch.cat([picture, hole], dim=1)), []
        for stage in self.stages:
            skips.append(features)
            features = stage(features)
        for up in self.ups:
            features = up(features, skips.pop())
        return self.head(enlarge(features, picture))
