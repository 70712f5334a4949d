"""What the adversarial loop needs to know about one kind of GAN."""

from typing import NamedTuple, Protocol, TypeVar

from torch import Tensor, nn
from torch.optim import Optimizer
from torch.utils.data import Dataset

Batch = TypeVar("Batch")


class Attempt(NamedTuple):
    """The generator's answer to a batch."""

    fake: Tensor
    real: Tensor
    losses: dict[str, Tensor]  # those that need no discriminator, weighted


class Game(Protocol[Batch]):
    """The networks come back as arguments because the loop may wrap them for several processes."""

    @property
    def generator(self) -> nn.Module: ...
    @property
    def discriminator(self) -> nn.Module: ...
    @property
    def batches(self) -> Dataset[Batch]: ...

    def optimisers(self) -> tuple[Optimizer, Optimizer]:
        """The generator's and the discriminator's."""

    def attempt(self, generator: nn.Module, batch: Batch) -> Attempt: ...

    def discriminator_loss(self, discriminator: nn.Module, attempt: Attempt) -> Tensor: ...

    def judged_losses(self, discriminator: nn.Module, attempt: Attempt) -> dict[str, Tensor]:
        """The generator's weighted losses that begin after the warm-up."""

    def samples(self, generator: nn.Module, batch: Batch) -> list[Tensor]:
        """The rows of a sample sheet."""
