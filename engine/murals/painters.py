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
from engine.networks.catalogue import weights_of
from engine.networks.swift import STRIDE
from engine.networks.weights import best_device, load_generator


class Painter(Protocol):
    """Pictures are 8-bit sRGB, black wherever they are masked."""

    @property
    def borrowing(self) -> Borrowing | None:
        """How much texture to take from the wall, if any."""

    def suspicion(self, srgb: Pixels, mask: Mask) -> Pixels:
        """For each pixel, the chance that it is damage which the mask has missed."""

    def paint(self, srgb: Pixels, hole: Mask) -> Pixels:
        """The picture with the hole filled, as float32 from 0 to 255."""


class Unlearned:
    def suspicion(self, srgb: Pixels, mask: Mask) -> Pixels:
        return np.zeros(mask.shape, np.float32)


class Telea(Unlearned):
    borrowing = None

    def paint(self, srgb: Pixels, hole: Mask) -> Pixels:
        # OpenCV mishandles a hole that touches the border, so the border is moved out.
        padded, padded_hole = (
            cv2.copyMakeBorder(each, 2, 2, 2, 2, cv2.BORDER_REPLICATE)
            for each in (srgb, hole.view(np.uint8))
        )
        painted = cv2.inpaint(padded, padded_hole, 3, cv2.INPAINT_TELEA)
        return painted[2:-2, 2:-2].astype(np.float32)


class Patch(Unlearned):
    borrowing = Borrowing(grain_at_rim=0.7, forms_at_rim=0.6, tone_at_rim=0.4, takeover=4)

    def paint(self, srgb: Pixels, hole: Mask) -> Pixels:
        return interpolate(srgb, hole)


class Network:
    borrowing = Borrowing(grain_at_rim=0.35, forms_at_rim=0.1, tone_at_rim=0, takeover=9)

    def __init__(self, weights: Path) -> None:
        self.device = best_device()
        self.generator = load_generator(weights).to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]

    @torch.inference_mode()
    def suspicion(self, srgb: Pixels, mask: Mask) -> Pixels:
        logits = self.generator.scout(*self._tensors(srgb, mask))
        return self._array(logits.sigmoid(), mask)[..., 0]

    @torch.inference_mode()
    def paint(self, srgb: Pixels, hole: Mask) -> Pixels:
        return self._array(self.generator.paint(*self._tensors(srgb, hole)).clamp(0, 1) * 255, hole)

    def _tensors(self, srgb: Pixels, mask: Mask) -> tuple[Tensor, Tensor]:
        stacked = cv2.cvtColor(srgb, cv2.COLOR_RGB2RGBA)
        stacked[..., 3] = mask * np.uint8(255)
        below, right = (-side % STRIDE for side in mask.shape)
        padded = cv2.copyMakeBorder(stacked, 0, below, 0, right, cv2.BORDER_REFLECT)
        tensor = torch.from_numpy(padded).to(self.device)[None].permute(0, 3, 1, 2) / 255
        return tensor[:, :3], tensor[:, 3:]

    def _array(self, tensor: Tensor, like: Mask) -> Pixels:
        return (
            tensor[0, :, : like.shape[0], : like.shape[1]]
            .permute(1, 2, 0)
            .contiguous()
            .cpu()
            .numpy()
        )


@lru_cache(maxsize=4)
def _network(weights: Path, modified: int) -> Network:
    return Network(weights)


def painter_for(model: str | Path) -> Painter:
    """A model by name, or a path to weights from `intonaco train`."""
    weights = weights_of(model)
    if weights is None:
        return Telea() if model == "telea" else Patch()
    return _network(weights.resolve(), weights.stat().st_mtime_ns)
