"""What the loop needs to know about one kind of network."""

from abc import ABC, abstractmethod
from typing import Generic, NamedTuple, TypeVar

from torch import Tensor, nn
from torch.utils.data import Dataset

Batch = TypeVar("Batch")


class Attempt(NamedTuple):
    """The generator's answer to a batch. The pictures are those that discriminators judge."""

    real: Tensor
    fake: Tensor
    hole: Tensor  # where the two may differ
    losses: dict[str, Tensor]  # on pixels; not yet weighted


class Game(ABC, Generic[Batch]):
    """The generator comes as an argument because the loop may wrap it for several processes.

    Losses are named as in `LossWeights`. Those that it gives no weight may be left out.
    """

    batches: Dataset[Batch]
    held_out: Dataset[Batch]  # from sources that training never sees

    @abstractmethod
    def attempt(self, generator: nn.Module, batch: Batch) -> Attempt: ...

    def perceptual_losses(self, attempt: Attempt) -> dict[str, Tensor]:
        """Those that begin with the discriminators, after the warm-up."""
        return {}

    @abstractmethod
    def samples(self, generator: nn.Module, batch: Batch) -> list[Tensor]:
        """The rows of a sample sheet."""
