"""Every training preset, in one table."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from engine.errors import InputError
from engine.networks.blueprints import Activation, Blueprint

Ablation = Literal["convblock", "pixel-discriminator"]
OptimiserName = Literal["adam", "muon", "rmsprop"]


@dataclass(frozen=True)
class LossWeights:
    """Equation 3 of the mural paper, at its published weights, and terms of our own."""

    adversarial: float = 1
    feature_matching: float = 1
    perceptual: float = 2
    style: float = 120
    l1: float = 1
    hole_l1: float = 0
    rms: float = 0
    scout: float = 0
    ssim: float = 0
    gate: float = 0
    tint: float = 0


@dataclass(frozen=True)
class Recipe:
    """The defaults are what both papers use."""

    generator: Blueprint
    crop: int  # px
    batch_size: int
    steps: int
    weights: LossWeights = LossWeights()
    discriminator_width: int = 64
    pixel_discriminator: bool = True
    judged: int | None = None  # crops of each batch that the discriminators and VGG see
    warm_up: int = 0  # first steps, with no discriminator or VGG
    optimiser: OptimiserName = "adam"
    learning_rate: float = 2e-4
    discriminator_optimiser: OptimiserName = "adam"
    discriminator_learning_rate: float = 2e-4
    level_rate: bool = False
    augment: bool = True  # scale, rotation and colour, beside flips
    vgg: str = "vgg16.tv_in1k"
    vgg_blocks: int = 3
    averaging: float = 0.995  # decay of the moving average of the generator's weights
    seed: int = 0

    @property
    def variant(self) -> str:
        """What a checkpoint's tensors do not reveal, but a resumed run must not change."""
        variant = f"{self.generator.architecture}, {self.generator.activation}, seed {self.seed}"
        return variant if self.pixel_discriminator else f"{variant}, no pixel discriminator"


SWIFT = Recipe(
    Blueprint("swift", (32, 56, 80, 112)),
    crop=128,
    batch_size=8,
    steps=14_000,
    weights=LossWeights(feature_matching=0.3, l1=0, hole_l1=10, rms=12, scout=6),
    discriminator_width=16,
    judged=2,
    warm_up=11_500,
    optimiser="muon",
    learning_rate=2e-3,
    discriminator_learning_rate=1e-3,
)
TEMPLES = Recipe(
    Blueprint("pix2pix", (16, 32, 64, 96, 128, 128), depths=(0, 0, 1, 1, 1, 0), side=192),
    crop=192,
    batch_size=12,
    steps=500,
    weights=LossWeights(l1=100, hole_l1=10, ssim=60, gate=10, tint=300),
    discriminator_width=16,
    judged=4,
    optimiser="muon",
    learning_rate=1e-3,
    discriminator_learning_rate=1e-3,
    averaging=0.98,
)

RECIPES = {
    "swift": SWIFT,
    "swift-polish": replace(
        SWIFT,
        batch_size=16,
        steps=11_500,
        weights=LossWeights(l1=0, hole_l1=4, rms=18, scout=6),
        warm_up=11_500,
        learning_rate=3e-3,
    ),
    "blender": Recipe(
        Blueprint("blender", (32, 48)),
        crop=100,
        batch_size=10,
        steps=6_500,
        weights=LossWeights(perceptual=1, style=0.3, rms=3.5),
        judged=4,
        optimiser="muon",
        learning_rate=5e-3,
    ),
    "dunhuang": Recipe(
        Blueprint("dunhuang", (16, 64, 96, 128, 192), depths=(1, 2, 2, 1)),
        crop=64,
        batch_size=8,
        steps=1_600,
        weights=LossWeights(l1=0, hole_l1=30, rms=30),
        discriminator_width=16,
        judged=2,
        warm_up=1_100,
        optimiser="muon",
        learning_rate=6e-3,
        discriminator_learning_rate=1e-3,
        averaging=0.98,
    ),
    "dunhuang-paper": Recipe(
        Blueprint("dunhuang", (64, 256, 512, 1024, 2048), depths=(3, 4, 6, 3), from_scratch=True),
        crop=256,
        batch_size=32,
        steps=30 * 36_000 // 32,  # 30 epochs of the paper's 18,000 crops and their flips
        level_rate=True,
        augment=False,
        vgg="vgg19.tv_in1k",
        vgg_blocks=5,
    ),
    "detector": Recipe(
        Blueprint("detector", (16, 32, 48, 64)),
        crop=112,
        batch_size=8,
        steps=15_200,
        optimiser="muon",
        learning_rate=4e-3,
    ),
    "temples": TEMPLES,
    "temples-start": replace(
        TEMPLES,
        generator=replace(TEMPLES.generator, activation="gelu"),
        steps=6_500,
        warm_up=6_500,
        learning_rate=4e-3,
        averaging=0.99,
    ),
    "temples-paper": Recipe(
        Blueprint("pix2pix", (64, 128, 256, 512, 512, 512, 512, 512), side=512, from_scratch=True),
        crop=512,
        batch_size=6,
        steps=50 * 9_720 // 6,  # the paper does not say how many epochs it ran
        weights=LossWeights(l1=100),
        level_rate=True,
        augment=False,
    ),
}


def recipe_named(
    name: str,
    *,
    activation: Activation | None = None,
    without: Ablation | None = None,
    steps: int | None = None,
    **fields: Any,
) -> Recipe:
    """A preset, with any `fields` that are not None changed. `steps` stretches its schedule."""
    if name not in RECIPES:
        raise InputError(f"There is no recipe named {name}; choose from {', '.join(RECIPES)}.")
    recipe = replace(
        RECIPES[name], **{k: value for k, value in fields.items() if value is not None}
    )
    generator = recipe.generator
    if activation:
        if generator.architecture not in ("dunhuang", "pix2pix"):
            raise InputError(f"{name} has no choice of activation.")
        generator = replace(generator, activation=activation)
    if without:
        if generator.architecture != "dunhuang":
            raise InputError("The ablations are of the dunhuang recipes.")
        generator = replace(generator, conv_blocks=without != "convblock")
        recipe = replace(recipe, pixel_discriminator=without != "pixel-discriminator")
    if steps:
        recipe = replace(recipe, steps=steps, warm_up=recipe.warm_up * steps // recipe.steps)
    return replace(recipe, generator=generator)
