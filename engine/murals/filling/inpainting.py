"""The first part of a fill: a model proposes the structure in one window."""

from collections.abc import Callable
from functools import partial
from itertools import product
from math import ceil
from pkgutil import resolve_name

import cv2
import numpy as np
import torch

from engine.imaging.rects import Mask, Pixels
from engine.murals.smoothing import interpolate
from engine.networks.loading import LoadedNetwork
from engine.networks.models import Model
from engine.networks.tensors import as_array

# From 8-bit sRGB and a hole, to the picture with the hole filled: float32, from 0 to 255.
Inpaint = Callable[[Pixels, Mask], Pixels]
FLIPS = [[], [2], [3], [2, 3]]
NEIGHBOURS = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]], np.float32) / 4
RELAXATIONS = 12


def inpainter_for(model: Model, network: LoadedNetwork | None) -> Inpaint:
    """A function that takes a window of any size."""
    inpaint: Inpaint = _relaxed
    if network:
        inpaint = partial(_by_network, network, model.flips)
    elif model.loader:
        inpaint = resolve_name(model.loader)
    side, overlap = model.size.side, model.size.context
    return partial(_in_squares, inpaint, side, overlap) if side else inpaint


def _relaxed(srgb: Pixels, hole: Mask) -> Pixels:
    """A smooth interpolation, eased toward Laplace's equation so that it meets the rim."""
    picture = interpolate(srgb, hole)
    for _ in range(RELAXATIONS):
        cv2.copyTo(cv2.filter2D(picture, -1, NEIGHBOURS), hole.view(np.uint8), picture)
    return picture


def _by_network(network: LoadedNetwork, flips: bool, srgb: Pixels, hole: Mask) -> Pixels:
    with network.running():
        paint = network.module.paint
        picture, mask = network.tensor(srgb), network.tensor(hole * np.uint8(255))
        if flips:
            fills = [paint(picture.flip(axes), mask.flip(axes)).flip(axes) for axes in FLIPS]
            painted = torch.stack(fills).mean(0)
        else:
            painted = paint(picture, mask)
        if _is_grey(srgb):  # an infrared or black-and-white photograph must gain no colour
            painted = painted.mean(1, keepdim=True).repeat(1, 3, 1, 1)
        return as_array(painted.clamp_(0, 1).mul_(255), hole.shape)


def _is_grey(srgb: Pixels) -> bool:
    return all(np.array_equal(srgb[..., 0], srgb[..., channel]) for channel in (1, 2))


def _in_squares(inpaint: Inpaint, side: int, overlap: int, srgb: Pixels, hole: Mask) -> Pixels:
    """For a model of one size. Nothing is resampled, so the fill keeps the wall's own scale.

    A small window is mirrored out. A large one is covered by squares that fade into each other.
    """
    height, width = hole.shape
    padding = [(0, max(side - length, 0)) for length in hole.shape]
    srgb, hole = np.pad(srgb, [*padding, (0, 0)], "symmetric"), np.pad(hole, padding, "symmetric")
    sums, weights = np.zeros(srgb.shape, np.float32), np.zeros((*hole.shape, 1), np.float32)
    ramp = np.minimum(np.arange(side) + 1, side - np.arange(side)).astype(np.float32) ** 2
    weight = np.outer(ramp, ramp)[..., None]
    for top, left in product(*(_starts(length, side, overlap) for length in hole.shape)):
        square = np.s_[top : top + side, left : left + side]
        painted = inpaint(srgb[square], hole[square]) if hole[square].any() else srgb[square]
        sums[square] += weight * painted
        weights[square] += weight
    return (sums / weights)[:height, :width]


def _starts(length: int, side: int, overlap: int) -> list[int]:
    count = 1 + ceil((length - side) / (side - overlap))
    return np.linspace(0, length - side, count).round().astype(int).tolist()
