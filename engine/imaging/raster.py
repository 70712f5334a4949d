"""Small operations on arrays of pixels."""

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.imaging.rects import Mask, Pixels, Rect


def depth_in(mask: Mask) -> NDArray[np.float32]:
    """Each pixel's distance from the nearest unset one."""
    return np.asarray(cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 5), np.float32)


def dilate(mask: Mask, radius: int) -> Mask:
    """`mask`, widened by a disc."""
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    disc = x * x + y * y <= radius * (radius + 1)
    return cv2.dilate(mask.view(np.uint8), disc.view(np.uint8)).view(np.bool_)


def blanked(pixels: Pixels, mask: Mask) -> Pixels:
    """A copy that is black under `mask`."""
    return cv2.copyTo(pixels, (~mask).view(np.uint8)).reshape(pixels.shape)


def shrink(pixels: Pixels, factor: int) -> Pixels:
    """The mean of each `factor` px square. The last row and column are repeated to fill theirs."""
    height, width, channels = pixels.shape
    padded = cv2.copyMakeBorder(
        pixels, 0, -height % factor, 0, -width % factor, cv2.BORDER_REPLICATE
    )
    size = padded.shape[1] // factor, padded.shape[0] // factor
    return cv2.resize(padded, size, interpolation=cv2.INTER_AREA).reshape(*size[::-1], channels)


def coverage(mask: Mask, factor: int) -> Pixels:
    """The share of each `factor` px square that is set, out of 255."""
    return shrink(mask[..., None] * np.uint8(255), factor)[..., 0]


def ramp(values: Pixels, start: float, end: float) -> Pixels:
    """float32, rising from 0 at `start` to 1 at `end`."""
    return np.asarray(((values - start) / (end - start)).clip(0, 1), np.float32)


def resampled(small: Pixels, scale: ArrayLike, rect: Rect) -> Pixels:
    """`rect` of the picture of which `small` is a copy at `scale`, or at an x and a y scale."""
    scales = np.broadcast_to(scale, 2)
    shift = (np.array([rect.left, rect.top]) + 0.5) * scales - 0.5
    return np.atleast_3d(
        cv2.warpAffine(
            small,
            np.column_stack([np.diag(scales), shift]),
            (rect.width, rect.height),
            flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
    )


def squared(pixels: Pixels, side: int) -> tuple[Pixels, Rect]:
    """Fitted into a square with its edges drawn out, and where the picture lies in that square."""
    scale = side / max(pixels.shape[:2])
    height, width = (max(round(scale * each), 1) for each in pixels.shape[:2])
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    top, left = (side - height) // 2, (side - width) // 2
    margins = top, side - height - top, left, side - width - left
    fitted = cv2.resize(pixels, (width, height), interpolation=method)
    place = Rect(0, 0, width, height).moved(left, top)
    return cv2.copyMakeBorder(fitted, *margins, cv2.BORDER_REPLICATE), place


def rounded(values: Pixels, dtype: type[np.integer] | np.dtype[np.integer]) -> Pixels:
    """The nearest values that the unsigned `dtype` can hold."""
    return np.rint(values).clip(0, np.iinfo(dtype).max).astype(dtype)


def blur(pixels: Pixels, sigma: float) -> Pixels:
    """A Gaussian blur that keeps the array's shape."""
    side = 2 * round(2.5 * sigma) + 1
    return cv2.GaussianBlur(pixels, (side, side), sigma).reshape(pixels.shape)


def blur_within(pixels: Pixels, valid: Mask, sigma: float) -> Pixels:
    """A blur to which only the `valid` pixels contribute."""
    weights = valid[..., None].astype(np.float32)
    return blur(pixels * weights, sigma) / blur(weights, sigma).clip(1e-6)


class Places:
    """The set pixels of a mask. Several times quicker than indexing with the mask itself."""

    def __init__(self, mask: Mask) -> None:
        self.index, self.width = np.flatnonzero(mask), mask.shape[1]

    def get(self, pixels: Pixels) -> Pixels:
        """N×C."""
        return pixels.reshape(len(pixels) * self.width, -1).take(self.index, axis=0)

    def put(self, pixels: Pixels, values: Pixels) -> None:
        """`pixels` must be contiguous."""
        pixels.reshape(len(pixels) * self.width, -1)[self.index] = values


def nearest_unset(mask: Mask, places: Places) -> Places:
    """For each of `places`, the nearest pixel that is not in `mask`."""
    _, labels = cv2.distanceTransformWithLabels(
        mask.view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    nearest = Places(~mask)
    nearest.index = np.append(0, nearest.index)[places.get(labels)[:, 0]]
    return nearest
