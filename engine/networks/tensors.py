"""From pictures to a network's input, and back."""

import cv2
import numpy as np
import torch
from torch import Tensor

from engine.imaging.rects import Pixels


def as_tensor(pixels: Pixels, stride: int, device: torch.device | str = "cpu") -> Tensor:
    """H×W×C from 0 to 255, as a batch of one in [0, 1], mirrored out to a multiple of `stride`."""
    below, right = (-side % stride for side in pixels.shape[:2])
    padded = np.atleast_3d(cv2.copyMakeBorder(pixels, 0, below, 0, right, cv2.BORDER_REFLECT))
    return torch.from_numpy(padded).to(device)[None].permute(0, 3, 1, 2) / 255


def as_array(tensor: Tensor, shape: tuple[int, ...]) -> Pixels:
    """H×W×C, cut back to the height and width in `shape`."""
    return tensor[0, :, : shape[0], : shape[1]].permute(1, 2, 0).contiguous().cpu().numpy()
