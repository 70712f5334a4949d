"""What every mural generator offers."""

from abc import abstractmethod
from typing import NamedTuple

from torch import Tensor, nn


class Prediction(NamedTuple):
    """What a generator returns in training."""

    picture: Tensor  # intact paint as it was, every hole filled
    unmarked: Tensor | None = None  # logits of the damage that the mask has missed


class Inpainter(nn.Module):
    """Pictures are sRGB in [0, 1]. A hole is 1 on damage, whose pixels are never used."""

    stride = 16  # the sides of an input are multiples of this

    @abstractmethod
    def paint(self, picture: Tensor, hole: Tensor) -> Tensor:
        """The picture with its hole filled."""

    def forward(self, picture: Tensor, mask: Tensor) -> Prediction:
        return Prediction(self.paint(picture, mask))
