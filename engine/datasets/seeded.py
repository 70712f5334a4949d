"""Batch number n depends only on the seed and n, so a resumed run sees the same data."""

from abc import abstractmethod
from collections.abc import Callable
from typing import TypeVar

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray

Batch = TypeVar("Batch")
Sample = tuple[NDArray[np.generic], ...]  # H×W×C pictures and H×W masks, in the batch's order


class SeededBatches(torch.utils.data.Dataset[Batch]):
    """An endless dataset whose items are whole batches."""

    def __init__(self, kind: Callable[..., Batch], size: int, seed: int) -> None:
        self.kind, self.size, self.seed = kind, size, seed

    @abstractmethod
    def sample(self, rng: Generator) -> Sample:
        """One example, drawn with `rng` alone."""

    def __getitem__(self, number: int) -> Batch:
        rng = np.random.default_rng([self.seed, number])
        samples = [map(np.atleast_3d, self.sample(rng)) for _ in range(self.size)]
        stacks = (np.stack(field, dtype=np.float32) for field in zip(*samples, strict=True))
        return self.kind(*(torch.from_numpy(stack).permute(0, 3, 1, 2) for stack in stacks))
