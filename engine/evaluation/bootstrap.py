"""Whether a difference between two models is more than the luck of the test set."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 2000


class Interval(NamedTuple):
    """A mean, and its 95% confidence interval."""

    mean: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        """Whether the difference is significant."""
        return self.low > 0 or self.high < 0

    def __format__(self, spec: str) -> str:
        return f"{self.mean:+{spec}} ({self.low:+{spec}} to {self.high:+{spec}})"


def interval(values: ArrayLike, groups: Sequence[Hashable] | None = None) -> Interval:
    """Values of one group, such as the views of a temple, are resampled together."""
    values = np.asarray(values, np.float64)
    labels = (
        np.arange(len(values))
        if groups is None
        else np.unique(np.array(groups), return_inverse=True)[1]
    )
    sums, counts = np.bincount(labels, values), np.bincount(labels)
    draws = np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))
    low, high = np.quantile(sums[draws].sum(axis=1) / counts[draws].sum(axis=1), [0.025, 0.975])
    return Interval(float(values.mean()), float(low), float(high))
