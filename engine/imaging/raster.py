"""Small operations on arrays of pixels."""

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.imaging.rects import Mask, Pixels


def depth_in(mask: Mask) -> NDArray[np.float32]:
    """Each pixel's distance from the nearest unset one."""
    return np.asarray(cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 5), np.float32)


def dilate(mask: Mask, radius: int) -> Mask:
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    disc = x * x + y * y <= radius * (radius + 1)
    return cv2.dilate(mask.view(np.uint8), disc.view(np.uint8)).view(np.bool_)


def shrink(pixels: Pixels, factor: int) -> Pixels:
    """The mean of each `factor` px square. The last row and column are repeated to fill theirs."""
    height, width, channels = pixels.shape
    padded = cv2.copyMakeBorder(
        pixels, 0, -height % factor, 0, -width % factor, cv2.BORDER_REPLICATE
    )
    size = padded.shape[1] // factor, padded.shape[0] // factor
    return cv2.resize(padded, size, interpolation=cv2.INTER_AREA).reshape(*size[::-1], channels)


def rounded(values: Pixels, dtype: type[np.integer] | np.dtype[np.integer]) -> Pixels:
    return np.rint(values).clip(0, np.iinfo(dtype).max).astype(dtype)
