"""From pictures to a network's input, and back."""

import cv2
import torch
from torch import Tensor

from engine.imaging.rects import Pixels
from engine.networks.devices import best_device


def as_tensor(pixels: Pixels, stride: int, device: torch.device | None = None) -> Tensor:
    """8-bit H×W×C as a batch of one in [0, 1], mirrored out to a multiple of `stride`."""
    below, right = (-side % stride for side in pixels.shape[:2])
    padded = cv2.copyMakeBorder(pixels, 0, below, 0, right, cv2.BORDER_REFLECT)
    return torch.from_numpy(padded).to(device or best_device())[None].permute(0, 3, 1, 2) / 255


def as_array(tensor: Tensor, shape: tuple[int, ...]) -> Pixels:
    """H×W×C, cut back to the height and width in `shape`."""
    return tensor[0, :, : shape[0], : shape[1]].permute(1, 2, 0).contiguous().cpu().numpy()
