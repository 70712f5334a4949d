"""Comparing two photographs whose exposure or white balance differs."""

import numpy as np

from engine.imaging.raster import rounded
from engine.imaging.rects import Mask, Pixels


def toned_like(srgb: Pixels, other: Pixels, mask: Mask) -> Pixels:
    """`srgb` through the rising curve, one a channel, that brings it nearest to `other`.

    The pixels under `mask` weigh as much as all the rest, so the curve must suit both.
    """
    from scipy.optimize import isotonic_regression  # slow to load, and training needs no scipy

    weights = np.where(mask, 1 / max(mask.sum(), 1), 1 / max((~mask).sum(), 1)).ravel()
    toned = np.empty_like(srgb)
    for channel in range(srgb.shape[2]):
        levels, wanted = srgb[..., channel], other[..., channel].ravel()
        totals = np.bincount(levels.ravel(), weights, 256)
        sums, used = np.bincount(levels.ravel(), weights * wanted, 256), totals > 0
        sums[used] = isotonic_regression(sums[used] / totals[used], weights=totals[used]).x
        toned[..., channel] = rounded(sums, np.uint8)[levels]
    return toned
