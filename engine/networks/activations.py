"""The activations under test (Maitin et al. 2024, equations 2 to 5)."""

from collections.abc import Callable
from functools import partial

import torch
from torch import nn

LAYERS: dict[str, Callable[[], nn.Module]] = {
    "relu": nn.ReLU,
    "leaky-relu": partial(nn.LeakyReLU, 0.2),
    "swish": nn.SiLU,  # β = 1
    "mish": nn.Mish,
    "gelu": nn.GELU,  # for starting weights that favour none of the four above
}


def curve(activation: str) -> list[list[float]]:
    """x, y pairs, to plot."""
    inputs = torch.linspace(-4, 2, 61)
    return torch.stack([inputs, LAYERS[activation]()(inputs)], dim=1).tolist()
