"""Smooth interpolation, for arrays."""

import numpy as np
import torch

from engine.imaging.rects import Mask, Pixels
from engine.networks.interpolation import push_pull


@torch.inference_mode()
def interpolate(pixels: Pixels, hole: Mask) -> Pixels:
    """float32, smooth across the hole."""
    values = torch.from_numpy(pixels.astype(np.float32))[None].permute(0, 3, 1, 2)
    known = torch.from_numpy(~hole)[None, None].float()
    return push_pull(values, known)[0].permute(1, 2, 0).contiguous().numpy()
