"""Every training preset, in one table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LossWeights:
    """Equation 3 of the mural paper, at its published weights, and two terms of swift's own."""

    adversarial: float = 1
    feature_matching: float = 1
    perceptual: float = 2
    style: float = 120
    l1: float = 1
    rms: float = 0
    scout: float = 1


@dataclass(frozen=True)
class Recipe:
    architecture: str
    channels: tuple[int, ...]
    discriminator_width: int
    crop: int  # px
    batch_size: int
    judged: int  # crops of each batch that the discriminators and VGG see; they cost the most
    steps: int
    warm_up: int  # first steps, with no discriminator or VGG
    learning_rate: float
    discriminator_learning_rate: float
    weights: LossWeights
    vgg: str = "vgg16.tv_in1k"
    vgg_blocks: int = 3
    averaging: float = 0.995  # decay of the moving average of the generator's weights
    seed: int = 0


RECIPES = {
    "swift": Recipe(
        architecture="swift",
        channels=(32, 56, 80, 112),
        discriminator_width=16,
        crop=128,
        batch_size=8,
        judged=2,
        steps=14_000,
        warm_up=11_500,
        learning_rate=2e-3,
        discriminator_learning_rate=1e-3,
        weights=LossWeights(feature_matching=0.3, l1=10, rms=12, scout=6),
    ),
}
