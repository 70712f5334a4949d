"""The models: each proposes the structure of a fill in one window, in sRGB."""

from abc import ABC, abstractmethod
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor

from engine.imaging.rects import Mask, Pixels
from engine.murals.filling.patches import Floats
from engine.murals.filling.texture import Borrowing
from engine.murals.smoothing import interpolate
from engine.networks.blender import Blender
from engine.networks.blueprints import is_ours
from engine.networks.catalogue import BEST_MODEL, BLENDER, weights_of
from engine.networks.devices import gpu_memory
from engine.networks.inpainter import Inpainter
from engine.networks.lama import Lama
from engine.networks.swift import Swift
from engine.networks.tensors import as_array, as_tensor
from engine.networks.weights import network_named

FLIPS = [[], [2], [3], [2, 3]]


class Painter(ABC):
    """Pictures are sRGB: 8-bit and black wherever they are masked, or float32 from 0 to 255."""

    context = Inpainter.context  # how far it sees round a hole and paints into one, in px
    borrowing: Borrowing | None = None  # how much texture to take from the wall, if any
    light = True  # quickest with a core to each window, not with all of them on one

    def suspicion(self, srgb: Pixels, mask: Mask) -> Pixels:
        """For each pixel, the chance that it is damage which the mask has missed."""
        return np.zeros(mask.shape, np.float32)

    @abstractmethod
    def paint(self, srgb: Pixels, hole: Mask) -> Pixels:
        """The picture with the hole filled, as float32."""

    def blend(self, structure: Pixels, borrowed: Pixels, depth: Floats, level: int) -> Pixels:
        """`structure` with the wall's texture laid over its hole."""
        return self.borrowing.blend(structure, borrowed, depth) if self.borrowing else structure


class Telea(Painter):
    def paint(self, srgb: Pixels, hole: Mask) -> Pixels:
        # OpenCV mishandles a hole that touches the border, so the border is moved out.
        padded, padded_hole = (
            cv2.copyMakeBorder(each, 2, 2, 2, 2, cv2.BORDER_REPLICATE)
            for each in (srgb, hole.view(np.uint8))
        )
        painted = cv2.inpaint(padded, padded_hole, 3, cv2.INPAINT_TELEA)
        return painted[2:-2, 2:-2].astype(np.float32)


class Patch(Painter):
    borrowing = Borrowing(grain_at_rim=0.7, forms_at_rim=0.6, tone_at_rim=0.4, takeover=4)

    def paint(self, srgb: Pixels, hole: Mask) -> Pixels:
        return interpolate(srgb, hole)


class Network(Painter):
    """A generator's own output, with no texture stage."""

    light = False

    def __init__(self, generator: Inpainter) -> None:
        self.generator, self.context = generator, generator.context

    @gpu_memory()
    @torch.inference_mode()
    def paint(self, srgb: Pixels, hole: Mask) -> Pixels:
        painted = self._paint(*self._tensors(srgb, hole))
        if _is_grey(srgb):  # an infrared or black-and-white photograph must gain no colour
            painted = painted.mean(1, keepdim=True).repeat(1, 3, 1, 1)
        return as_array(painted.clamp_(0, 1).mul_(255), hole.shape)

    def _paint(self, picture: Tensor, hole: Tensor) -> Tensor:
        return self.generator.paint(picture, hole)

    def _tensors(self, srgb: Pixels, mask: Mask) -> tuple[Tensor, Tensor]:
        stride = self.generator.stride
        return as_tensor(srgb, stride), as_tensor(mask * np.uint8(255), stride)


class Scouting(Network):
    """`swift`: it doubts what looks like missed damage, and its texture is the wall's."""

    borrowing = Borrowing(grain_at_rim=0.35, forms_at_rim=0.1, tone_at_rim=0, takeover=9)
    light = True
    generator: Swift

    @gpu_memory()
    @torch.inference_mode()
    def suspicion(self, srgb: Pixels, mask: Mask) -> Pixels:
        logits = self.generator.scout(*self._tensors(srgb, mask))
        return as_array(logits.sigmoid(), mask.shape)[..., 0]

    def blend(self, structure: Pixels, borrowed: Pixels, depth: Floats, level: int) -> Pixels:
        if level:  # the rule borrows boldly, which is what a finer level needs from a coarser one
            return super().blend(structure, borrowed, depth, level)
        return self._blend(network_named(BLENDER, Blender), structure, borrowed, depth)

    @gpu_memory()
    @torch.inference_mode()
    def _blend(
        self, blender: Blender, structure: Pixels, borrowed: Pixels, depth: Floats
    ) -> Pixels:
        under, over, deep = (
            as_tensor(each, blender.stride) for each in (structure, borrowed, depth)
        )
        blended = blender(under, over, deep * 255).clamp_(0, 1).mul_(255)
        return cv2.copyTo(
            as_array(blended, depth.shape), (depth > 0).view(np.uint8), structure.copy()
        )


class Deliberate(Scouting):
    """`swift-best`: the mean of what `swift` paints with the window flipped every way."""

    def _paint(self, picture: Tensor, hole: Tensor) -> Tensor:
        paint = self.generator.paint
        fills = [paint(picture.flip(axes), hole.flip(axes)).flip(axes) for axes in FLIPS]
        return torch.stack(fills).mean(0)


def _is_grey(srgb: Pixels) -> bool:
    return all(np.array_equal(srgb[..., 0], srgb[..., channel]) for channel in (1, 2))


@lru_cache(maxsize=1)
@gpu_memory()
def _lama(weights: Path, modified: int) -> Lama:
    return Lama(weights)


def painter_for(model: str | Path) -> Painter:
    """`model` is anything that the catalogue knows."""
    weights = weights_of(model)
    if weights is None:
        return Telea() if model == "telea" else Patch()
    if not is_ours(weights):
        return Network(_lama(weights.resolve(), weights.stat().st_mtime_ns))
    generator = network_named(weights, Inpainter)  # type: ignore[type-abstract]
    if not isinstance(generator, Swift):
        return Network(generator)
    return Deliberate(generator) if model == BEST_MODEL else Scouting(generator)
