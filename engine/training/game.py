"""What the loop needs to know about one kind of network."""

from abc import ABC, abstractmethod
from typing import Generic, NamedTuple, TypeVar

from torch import Tensor, nn
from torch.utils.data import Dataset

Batch = TypeVar("Batch")


class Attempt(NamedTuple):
    """The generator's answer to a batch."""

    fake: Tensor
    real: Tensor
    losses: dict[str, Tensor]  # those that need no discriminator, weighted


class Game(ABC, Generic[Batch]):
    """The networks come as arguments because the loop may wrap them for several processes."""

    batches: Dataset[Batch]
    held_out: Dataset[Batch]  # from sources that training never sees

    @abstractmethod
    def attempt(self, generator: nn.Module, batch: Batch) -> Attempt: ...

    @abstractmethod
    def samples(self, generator: nn.Module, batch: Batch) -> list[Tensor]:
        """The rows of a sample sheet."""


class AdversarialGame(Game[Batch]):
    @abstractmethod
    def new_discriminator(self) -> nn.Module: ...

    @abstractmethod
    def discriminator_loss(self, discriminator: nn.Module, attempt: Attempt) -> Tensor: ...

    @abstractmethod
    def judged_losses(self, discriminator: nn.Module, attempt: Attempt) -> dict[str, Tensor]:
        """The generator's weighted losses that begin after the warm-up."""
