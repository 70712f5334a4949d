"""Convolution in 8-bit integers, which an x86 processor does at twice the speed or more."""

import cv2
import torch
from torch import Tensor, nn

from engine.networks.blocks import Conv
from engine.networks.swift import Scout

LARGEST_WEIGHT = 64  # AVX2 adds two products in 16 bits, and larger weights would overflow them
FEWEST_INPUTS = 16  # a layer with fewer sees the picture itself, whose grain 8 bits would lose


class IntegerConv(nn.Module):
    """Floats in and out. Each input is scaled by its own range, so nothing needs calibrating."""

    def __init__(self, layer: nn.Conv2d, rectified: bool) -> None:
        super().__init__()
        self.steps = layer.weight.abs().amax((1, 2, 3)).clamp_min(1e-8) / LARGEST_WEIGHT
        self.zeros, self.bias = torch.zeros_like(self.steps, dtype=torch.long), layer.bias
        self.geometry = layer.stride, layer.padding, layer.dilation, layer.groups
        self.activation = "relu" if rectified else "none"
        codes = (layer.weight / self.steps[:, None, None, None]).round().to(torch.int8)
        self.packed = torch.ops.onednn.qconv_prepack(codes, self.steps, 1.0, 0, *self.geometry)

    def forward(self, features: Tensor) -> Tensor:
        values = features.permute(0, 2, 3, 1).contiguous()
        low, high = map(float, values.aminmax())
        step = (max(high, 1e-6) - min(low, 0)) / 255
        zero = round(-min(low, 0) / step)
        # OpenCV scales, rounds and narrows in one pass, where torch takes four.
        rows = cv2.convertScaleAbs(values.flatten(2).flatten(0, 1).numpy(), None, 1 / step, zero)
        codes = torch.from_numpy(rows).view(values.shape).permute(0, 3, 1, 2)
        weights = self.packed, self.steps, self.zeros, self.bias
        output = 1.0, 0, torch.float32, self.activation, (), ""
        return torch.ops.onednn.qconv2d_pointwise(
            codes, step, zero, *weights, *self.geometry, *output
        )


def use_integers(network: nn.Module) -> None:
    """Swap the costly layers of a network whose norms are folded."""
    for name, child in list(network.named_children()):
        layer = child.layer if isinstance(child, Conv) else child
        if isinstance(layer, nn.Conv2d) and _is_costly(layer):
            rectified = isinstance(child, Conv) and isinstance(child.activation, nn.ReLU)
            setattr(network, name, IntegerConv(layer, rectified))
        elif not isinstance(child, Scout):  # or a stroke could change fills far from it
            use_integers(child)


def _is_costly(layer: nn.Conv2d) -> bool:
    return layer.in_channels >= FEWEST_INPUTS and layer.kernel_size != (1, 1)
