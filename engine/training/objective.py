"""What the loop needs to know about one task."""

from abc import ABC, abstractmethod
from typing import Generic, NamedTuple, TypeVar

from torch import Tensor, nn
from torch.utils.data import Dataset

Batch = TypeVar("Batch")


class GeneratorOutput(NamedTuple):
    """The generator's answer to a batch. The pictures are those that discriminators judge."""

    real: Tensor
    fake: Tensor
    hole: Tensor  # where the two may differ
    losses: dict[str, Tensor]  # on pixels; not yet weighted


class Objective(ABC, Generic[Batch]):
    """The batches and losses of one task. It is built from a recipe, a pack and a `Compute`.

    The generator comes as an argument because the loop may wrap it for several processes.
    Losses are named as in `LossWeights`. Those that it gives no weight may be left out.
    """

    batches: Dataset[Batch]
    held_out: Dataset[Batch]  # from sources that training never sees

    @abstractmethod
    def generate(self, generator: nn.Module, batch: Batch) -> GeneratorOutput:
        """Run the generator on a batch, and score its pixels."""

    def perceptual_losses(self, output: GeneratorOutput) -> dict[str, Tensor]:
        """Those that begin with the discriminators, after the warm-up."""
        return {}

    @abstractmethod
    def samples(self, generator: nn.Module, batch: Batch) -> list[Tensor]:
        """The rows of a sample sheet."""
