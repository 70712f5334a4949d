"""Arithmetic on small pictures that have a channel for each candidate: H×W×K, or H×W×K×4."""

from functools import lru_cache

import numpy as np
import torch

from engine.imaging.rects import Pixels


def product(first: Pixels, second: Pixels) -> Pixels:
    """A matrix product in float32. NumPy's own would start threads that fight with the workers."""
    left, right = (
        torch.from_numpy(each.astype(np.float32, copy=False)) for each in (first, second)
    )
    return (left @ right).numpy()


def length(differences: Pixels) -> Pixels:
    """The size of each difference in features, with a floor for noise."""
    return np.sqrt(np.einsum("...c,...c->...", differences, differences) + 4)


def picked(values: Pixels, labels: Pixels) -> Pixels:
    """Each pixel's value under its label."""
    return values[(*np.indices(labels.shape, sparse=True), labels)]


def smooth(values: Pixels, sigma: float) -> Pixels:
    """A Gaussian blur. On so small a picture, matrices are quickest."""
    down, across = (_gaussian(side, sigma) for side in values.shape[:2])
    return product(
        across[None], product(down, values.reshape(len(values), -1)).reshape(values.shape)
    )


def spread(values: Pixels, weights: Pixels, sigma: float) -> Pixels:
    """A weighted local mean, which widens until it has something to go on."""
    both = np.dstack([values * weights, weights])
    sums = smooth(both, sigma) + 0.02 * smooth(both, 2.5 * sigma) + 1e-4 * both.mean(axis=(0, 1))
    return sums[..., :-1] / (sums[..., -1:] + 1e-12)


@lru_cache(256)
def _gaussian(side: int, sigma: float) -> Pixels:
    places = np.arange(side, dtype=np.float32) / np.float32(sigma)
    weights = np.exp(-(np.subtract.outer(places, places) ** 2 / 2).clip(0, 20))
    return weights / weights.sum(axis=1, keepdims=True)
