"""Inpainting by fast marching (Telea 2004), from OpenCV."""

import cv2
import numpy as np

from engine.imaging.rects import Mask, Pixels


def telea(srgb: Pixels, hole: Mask) -> Pixels:
    """The picture with its hole filled, as float32."""
    # OpenCV mishandles a hole that touches the border, so the border is moved out.
    padded, padded_hole = (
        cv2.copyMakeBorder(each, 2, 2, 2, 2, cv2.BORDER_REPLICATE)
        for each in (srgb, hole.view(np.uint8))
    )
    painted = cv2.inpaint(padded, padded_hole, 3, cv2.INPAINT_TELEA)
    return painted[2:-2, 2:-2].astype(np.float32)
