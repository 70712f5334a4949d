"""PSNR, SSIM and CIEDE2000, over a whole picture or a hole."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.errors import InputError
from engine.imaging.arrays import Picture, array_of, pixels_of
from engine.imaging.rects import Mask, Pixels

Map = NDArray[np.float64]
SSIM_RADIUS = 5


def _unit(pixels: Pixels) -> Map:
    return np.atleast_3d(pixels / np.iinfo(pixels.dtype).max)


def decibels(squared_error: float) -> float:
    """At most 100, so that one perfect fill does not make a mean infinite."""
    return -10 * math.log10(max(squared_error, 1e-10))


def _comparable(
    restored: Picture, intact: Picture, hole: Mask | None
) -> tuple[Pixels, Pixels, Mask | None]:
    restored, intact = pixels_of("restored", restored), pixels_of("intact", intact)
    hole = None if hole is None else array_of("hole", hole) != 0
    same = np.atleast_3d(restored).shape == np.atleast_3d(intact).shape
    if not same or (hole is not None and hole.shape != intact.shape[:2]):
        raise InputError("The two pictures, and the hole, must have one size.")
    return restored, intact, hole


def psnr(restored: Picture, intact: Picture, hole: Mask | None = None) -> float:
    """Peak signal-to-noise ratio in dB, over the picture or only its `hole`."""
    restored, intact, hole = _comparable(restored, intact, hole)
    squared = (_unit(restored) - _unit(intact)) ** 2
    return decibels((squared if hole is None else squared[hole]).mean())


def ssim(restored: Picture, intact: Picture, hole: Mask | None = None) -> float:
    """Averaged over channels, and over the `hole` or else all but the picture's border."""
    restored, intact, hole = _comparable(restored, intact, hole)
    similarity = ssim_map(restored, intact)
    return float((without_border(similarity) if hole is None else similarity[hole]).mean())


def without_border(similarity: Map) -> Map:
    """An SSIM map, less the edge at which its window leaves the picture."""
    inner = similarity[SSIM_RADIUS:-SSIM_RADIUS, SSIM_RADIUS:-SSIM_RADIUS]
    return inner if inner.size else similarity


def ssim_map(restored: Pixels, intact: Pixels) -> Map:
    """Wang et al. 2004, with their Gaussian window."""

    def local(values: Map) -> Map:
        side = 2 * SSIM_RADIUS + 1
        return np.atleast_3d(
            cv2.GaussianBlur(values, (side, side), 1.5, borderType=cv2.BORDER_REFLECT)
        )

    x, y = _unit(restored), _unit(intact)
    mean_x, mean_y = local(x), local(y)
    product, squares = mean_x * mean_y, mean_x**2 + mean_y**2
    luminance = (2 * product + 0.01**2) / (squares + 0.01**2)
    structure = (2 * (local(x * y) - product) + 0.03**2) / (
        local(x * x + y * y) - squares + 0.03**2
    )
    return luminance * structure


def drift(restored: Pixels, intact: Pixels) -> tuple[float, float]:
    """How much lighter, and how much more colourful, `restored` is on average. Both are CIELAB."""
    ours, truth = ((lab[..., 0], np.hypot(lab[..., 1], lab[..., 2])) for lab in (restored, intact))
    return float((ours[0] - truth[0]).mean()), float((ours[1] - truth[1]).mean())


def ciede2000(first: Pixels, second: Pixels) -> Map:
    """The colour difference of each pair of CIELAB values (Sharma, Wu and Dalal 2005)."""

    def saturation(chroma: Map) -> Map:
        return np.sqrt(chroma**7 / (chroma**7 + 25.0**7))

    def cosine(degrees: Map) -> Map:
        return np.cos(np.radians(degrees))

    lightness, a, b = np.moveaxis(np.stack([first, second]).astype(np.float64), -1, 0)
    a = a * (1.5 - 0.5 * saturation(np.hypot(a, b).mean(axis=0)))
    chroma, hue = np.hypot(a, b), np.degrees(np.arctan2(b, a)) % 360
    turn = (hue[1] - hue[0] + 180) % 360 - 180
    mean_hue = np.where(chroma.prod(axis=0) == 0, hue.sum(axis=0), (hue[0] + turn / 2) % 360)
    mean_chroma, from_middle = chroma.mean(axis=0), (lightness.mean(axis=0) - 50) ** 2
    hue_weight = (
        1
        - 0.17 * cosine(mean_hue - 30)
        + 0.24 * cosine(2 * mean_hue)
        + 0.32 * cosine(3 * mean_hue + 6)
        - 0.20 * cosine(4 * mean_hue - 63)
    )
    d_lightness = (lightness[1] - lightness[0]) / (
        1 + 0.015 * from_middle / np.sqrt(20 + from_middle)
    )
    d_chroma = (chroma[1] - chroma[0]) / (1 + 0.045 * mean_chroma)
    d_hue = 2 * np.sqrt(chroma.prod(axis=0)) * np.sin(np.radians(turn / 2))
    d_hue /= 1 + 0.015 * mean_chroma * hue_weight
    blue = 60 * np.exp(-(((mean_hue - 275) / 25) ** 2))
    rotation = -2 * saturation(mean_chroma) * np.sin(np.radians(blue))
    return np.asarray(
        np.sqrt(d_lightness**2 + d_chroma**2 + d_hue**2 + rotation * d_chroma * d_hue)
    )
