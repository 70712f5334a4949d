"""Convolution in 8-bit integers, which an x86 processor does at twice the speed or more."""

import logging
from collections.abc import Iterator
from functools import cache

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
    """Swap the costly layers of a network whose norms are folded, if this torch lets them work."""
    swaps = list(_swaps(network))
    if swaps and not _works(swaps[0][2]):
        _say_floats_are_used()
        return
    for parent, name, layer, rectified in swaps:
        setattr(parent, name, IntegerConv(layer, rectified))


def _swaps(network: nn.Module) -> Iterator[tuple[nn.Module, str, nn.Conv2d, bool]]:
    for name, child in network.named_children():
        layer = child.layer if isinstance(child, Conv) else child
        if isinstance(layer, nn.Conv2d) and _is_costly(layer):
            rectified = isinstance(child, Conv) and isinstance(child.activation, nn.ReLU)
            yield network, name, layer, rectified
        elif not isinstance(child, Scout):  # an input's range would widen its receptive field
            yield from _swaps(child)


@torch.inference_mode()
def _works(layer: nn.Conv2d) -> bool:
    """The operators are private to torch, so any release may drop or change them."""
    features = torch.arange(layer.in_channels * 64.0).square().sin().view(1, -1, 8, 8)
    plain = layer(features)
    try:
        errors = (
            IntegerConv(layer, r)(features) - (plain.relu() if r else plain) for r in (False, True)
        )
        return all(error.norm() <= 0.1 * plain.norm() for error in errors)
    except (AttributeError, RuntimeError, TypeError, ValueError):
        return False


@cache  # once
def _say_floats_are_used() -> None:
    logging.getLogger(__name__).warning(
        "This torch's integer operators are missing or have changed, so floats are used: "
        "fills are slower."
    )


def _is_costly(layer: nn.Conv2d) -> bool:
    return layer.in_channels >= FEWEST_INPUTS and layer.kernel_size != (1, 1)
