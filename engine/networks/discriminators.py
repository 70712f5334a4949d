"""The mural paper's three discriminators (Ren et al. 2024): global, patch and pixel."""

from collections.abc import Callable

from torch import Tensor, nn

NormLayer = Callable[[int], nn.Module]


def stage(
    inputs: int, outputs: int, norm: NormLayer = nn.Identity, kernel: int = 4, stride: int = 2
) -> nn.Sequential:
    """Convolution, norm and leaky ReLU."""
    layer = nn.Conv2d(inputs, outputs, kernel, stride, padding=(kernel - 1) // 2)
    return nn.Sequential(layer, norm(outputs), nn.LeakyReLU(0.2))


class Discriminator(nn.Module):
    """Stages and a head, whose features are all returned for feature matching."""

    def __init__(self, stages: list[nn.Module], head: nn.Module) -> None:
        super().__init__()
        self.stages = nn.ModuleList(stages)
        self.head = head

    def forward(self, inputs: Tensor) -> list[Tensor]:
        """Each stage's features, and last a map of logits that the picture is real."""
        features = [inputs]
        for layer in (*self.stages, self.head):
            features.append(layer(features[-1]))
        return features[1:]


def global_discriminator(width: int, inputs: int, norm: NormLayer) -> Discriminator:
    """Its map is averaged into one score for the picture; a norm on convolutions 1 to 4."""
    widths = [inputs, width, 2 * width, 4 * width, 8 * width]
    return Discriminator(
        [stage(widths[i], widths[i + 1], norm) for i in range(4)],
        nn.Sequential(nn.Conv2d(8 * width, 1, 3, padding=1)),
    )


def patch_discriminator(width: int, inputs: int, norm: NormLayer) -> Discriminator:
    """N×N scores; a norm on convolutions 2 to 4. It is also pix2pix's Markovian discriminator."""
    return Discriminator(
        [
            stage(inputs, width),
            stage(width, 2 * width, norm),
            stage(2 * width, 4 * width, norm),
            stage(4 * width, 8 * width, norm, stride=1),
        ],
        nn.Conv2d(8 * width, 1, 4, padding=1),
    )


def pixel_discriminator(width: int, inputs: int) -> Discriminator:
    """One score for each pixel, from that pixel alone."""
    return Discriminator(
        [stage(inputs, width, kernel=1, stride=1), stage(width, width, kernel=1, stride=1)],
        nn.Conv2d(width, 1, 1),
    )
