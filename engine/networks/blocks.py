"""Convolutional blocks that several networks share."""

from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from engine.networks.interpolation import enlarge


class Conv(nn.Module):
    """Convolution, batch norm and, unless it is `linear`, ReLU."""

    def __init__(
        self,
        inputs: int,
        outputs: int,
        kernel: int = 3,
        stride: int = 1,
        dilation: int = 1,
        linear: bool = False,
    ) -> None:
        super().__init__()
        padding = dilation * ((kernel - 1) // 2)
        self.layer = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
        self.norm: nn.Module = nn.BatchNorm2d(outputs)
        self.activation = nn.Identity() if linear else nn.ReLU(inplace=True)

    def forward(self, features: Tensor) -> Tensor:
        return self.activation(self.norm(self.layer(features)))

    def fold(self) -> None:
        """For inference: move the norm into the convolution, where it costs nothing."""
        if isinstance(self.norm, nn.BatchNorm2d):
            self.layer, self.norm = fuse_conv_bn_eval(self.layer, self.norm), nn.Identity()


class Residual(nn.Module):
    """Two convolutions, added to their input."""

    def __init__(self, width: int, dilation: int = 1) -> None:
        super().__init__()
        self.first = Conv(width, width, dilation=dilation)
        self.second = Conv(width, width, linear=True)

    def forward(self, features: Tensor) -> Tensor:
        return self.second(self.first(features)).add_(features)


class Rise(nn.Module):
    """Add coarse features to the skip connection one level up."""

    def __init__(self, coarse: int, fine: int) -> None:
        super().__init__()
        self.narrow = Conv(coarse, fine, kernel=1, linear=True)
        self.mix = Conv(fine, fine)

    def forward(self, coarse: Tensor, skip: Tensor) -> Tensor:
        merged = enlarge(self.narrow(coarse), skip).add_(skip)
        return merged + self.mix(merged)
