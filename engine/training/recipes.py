"""Every training preset, in one table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LossWeights:
    """Equation 3 of the mural paper, at its published weights, and one term for swift's scout."""

    adversarial: float = 1
    feature_matching: float = 1
    perceptual: float = 2
    style: float = 120
    l1: float = 1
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
    warm_up: int  # first steps, with no discriminator or VGG; the learning rate decays after them
    learning_rate: float
    weights: LossWeights
    discriminator_learning_rate: float = 2e-4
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
        steps=30_000,
        warm_up=24_000,
        learning_rate=2e-3,
        weights=LossWeights(
            adversarial=0.01, feature_matching=0.01, perceptual=0.02, style=1.2, l1=1, scout=0.3
        ),
    ),
}
