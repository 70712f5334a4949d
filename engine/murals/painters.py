"""The models: each proposes the structure of a fill in one window, in sRGB."""

from functools import lru_cache
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np
import torch
from torch import Tensor

from engine.imaging.rects import Mask, Pixels
from engine.murals.smoothing import interpolate
from engine.murals.texture import Borrowing
from engine.networks.blueprints import is_ours
from engine.networks.catalogue import weights_of
from engine.networks.devices import gpu_memory
from engine.networks.inpainter import Inpainter
from engine.networks.lama import Lama
from engine.networks.swift import Swift
from engine.networks.tensors import as_array, as_tensor
from engine.networks.weights import load_generator


class Painter(Protocol):
    """Pictures are 8-bit sRGB, black wherever they are masked."""

    @property
    def context(self) -> int:
        """How far it sees round a hole and paints into one, in px."""

    @property
    def borrowing(self) -> Borrowing | None:
        """How much texture to take from the wall, if any."""

    def suspicion(self, srgb: Pixels, mask: Mask) -> Pixels:
        """For each pixel, the chance that it is damage which the mask has missed."""

    def paint(self, srgb: Pixels, hole: Mask) -> Pixels:
        """The picture with the hole filled, as float32 from 0 to 255."""


class Trusting:
    context = Inpainter.context

    def suspicion(self, srgb: Pixels, mask: Mask) -> Pixels:
        return np.zeros(mask.shape, np.float32)


class Telea(Trusting):
    borrowing = None

    def paint(self, srgb: Pixels, hole: Mask) -> Pixels:
        # OpenCV mishandles a hole that touches the border, so the border is moved out.
        padded, padded_hole = (
            cv2.copyMakeBorder(each, 2, 2, 2, 2, cv2.BORDER_REPLICATE)
            for each in (srgb, hole.view(np.uint8))
        )
        painted = cv2.inpaint(padded, padded_hole, 3, cv2.INPAINT_TELEA)
        return painted[2:-2, 2:-2].astype(np.float32)


class Patch(Trusting):
    borrowing = Borrowing(grain_at_rim=0.7, forms_at_rim=0.6, tone_at_rim=0.4, takeover=4)

    def paint(self, srgb: Pixels, hole: Mask) -> Pixels:
        return interpolate(srgb, hole)


class Network(Trusting):
    """A generator's own output, with no texture stage."""

    borrowing: Borrowing | None = None

    def __init__(self, generator: Inpainter) -> None:
        self.generator, self.context = generator, generator.context

    @gpu_memory()
    @torch.inference_mode()
    def paint(self, srgb: Pixels, hole: Mask) -> Pixels:
        painted = self.generator.paint(*self._tensors(srgb, hole))
        return as_array(painted.clamp(0, 1) * 255, hole.shape)

    def _tensors(self, srgb: Pixels, mask: Mask) -> tuple[Tensor, Tensor]:
        stacked = cv2.cvtColor(srgb, cv2.COLOR_RGB2RGBA)
        stacked[..., 3] = mask * np.uint8(255)
        tensor = as_tensor(stacked, self.generator.stride)
        return tensor[:, :3], tensor[:, 3:]


class Scouting(Network):
    """`swift`: it doubts what looks like missed damage, and its texture is the wall's."""

    borrowing = Borrowing(grain_at_rim=0.35, forms_at_rim=0.1, tone_at_rim=0, takeover=9)
    generator: Swift

    @gpu_memory()
    @torch.inference_mode()
    def suspicion(self, srgb: Pixels, mask: Mask) -> Pixels:
        logits = self.generator.scout(*self._tensors(srgb, mask))
        return as_array(logits.sigmoid(), mask.shape)[..., 0]


@lru_cache(maxsize=8)
def _network(weights: Path, modified: int) -> Network:
    if not is_ours(weights):
        return Network(Lama(weights))
    generator = load_generator(weights, Inpainter)  # type: ignore[type-abstract]
    return Scouting(generator) if isinstance(generator, Swift) else Network(generator)


def painter_for(model: str | Path) -> Painter:
    """`model` is anything that the catalogue knows."""
    weights = weights_of(model)
    if weights is None:
        return Telea() if model == "telea" else Patch()
    return _network(weights.resolve(), weights.stat().st_mtime_ns)
