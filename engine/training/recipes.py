"""Every training preset, in one table."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from engine.arguments import checked
from engine.errors import InputError
from engine.networks.blueprints import Activation, Blueprint
from engine.networks.catalogue import DEFAULT_MODEL
from engine.networks.models import Task, architecture_named

Ablation = Literal["convblock", "pixel-discriminator"]
OptimiserName = Literal["adam", "muon", "rmsprop"]


@dataclass(frozen=True)
class LossWeights:
    """The terms of the mural paper's equation 3, then our own."""

    adversarial: float = 0
    feature_matching: float = 0
    perceptual: float = 0
    style: float = 0
    l1: float = 0
    hole_l1: float = 0
    rms: float = 0
    cosine: float = 0
    lpips: float = 0
    activity: float = 0
    scout: float = 0
    ssim: float = 0
    gate: float = 0
    tint: float = 0
    entropy: float = 0
    dice: float = 0
    log_error: float = 0
    likeness: float = 0


@dataclass(frozen=True)
class Recipe:
    """The defaults are what the compact recipes share."""

    generator: Blueprint
    crop: int  # px
    batch_size: int
    steps: int
    weights: LossWeights
    learning_rate: float
    gpu_crop: int | None = None  # these two take the others' place on CUDA
    gpu_batch_size: int | None = None
    judged_share: float = 0.5  # of each batch, that the discriminators and VGG see
    warm_up: int = 0  # first steps, with no discriminator or VGG
    polish_share: float = 0  # of the steps, at the end, that are without them again
    optimiser: OptimiserName = "muon"
    discriminator_width: int = 32
    discriminator_optimiser: OptimiserName = "adam"
    discriminator_learning_rate: float = 1e-3
    pixel_discriminator: bool = True
    level_rate: bool = False
    augment: bool = True  # scale, rotation, colour and specks, beside flips
    vgg: str = "vgg16.tv_in1k"
    vgg_blocks: int = 5
    averaging: float = 0.995  # decay of the moving average of the generator's weights
    follows: str = DEFAULT_MODEL  # the model whose fills a blender learns from
    activation_named: bool = False  # if not, starting weights bring their own
    ablations: tuple[Ablation, ...] = ()  # the parts that it can be trained `without`
    seed: int = 0

    @property
    def task(self) -> Task:
        """What its generator is for."""
        return architecture_named(self.generator.architecture).task

    @property
    def judged(self) -> int:
        """How many pictures of a batch the discriminators and VGG see."""
        return math.ceil(self.batch_size * self.judged_share)

    def on_gpu(self) -> "Recipe":
        """With the GPU's crop and batch in place of the CPU's."""
        crop = self.gpu_crop or self.crop
        generator = replace(self.generator, side=crop if self.generator.side else 0)
        batch_size = self.gpu_batch_size or self.batch_size
        return replace(self, generator=generator, crop=crop, batch_size=batch_size)

    @property
    def variant(self) -> str:
        """What a checkpoint's tensors do not reveal, but a resumed run must not change."""
        variant = f"{self.generator.architecture}, {self.generator.activation}, seed {self.seed}"
        return variant if self.pixel_discriminator else f"{variant}, no pixel discriminator"


AS_PUBLISHED: dict[str, Any] = {
    "learning_rate": 2e-4,
    "judged_share": 1,
    "optimiser": "adam",
    "discriminator_width": 64,
    "discriminator_learning_rate": 2e-4,
    "level_rate": True,
    "augment": False,
}
SWIFT = Recipe(
    Blueprint("swift", (32, 56, 80, 112)),
    crop=128,
    gpu_crop=160,
    batch_size=8,
    gpu_batch_size=48,
    judged_share=0.25,
    steps=48_000,
    warm_up=24_000,
    polish_share=0.25,
    weights=LossWeights(adversarial=0.04, hole_l1=4, rms=28, cosine=1.75, scout=6),
    learning_rate=2e-3,
)
TEMPLES = Recipe(
    Blueprint("pix2pix", (16, 32, 64, 96, 128, 128), depths=(0, 0, 1, 1, 1, 0), side=192),
    crop=192,
    gpu_crop=256,
    batch_size=12,
    gpu_batch_size=32,
    judged_share=0.25,
    steps=7_000,
    warm_up=3_500,
    weights=LossWeights(adversarial=0.15, l1=100, hole_l1=10, ssim=60, gate=10, tint=300),
    learning_rate=4e-3,
)

RECIPES = {
    "swift": SWIFT,
    "swift-polish": replace(
        SWIFT,
        batch_size=16,
        steps=2_400,
        weights=LossWeights(hole_l1=4, rms=18, scout=6),
        learning_rate=8e-4,
    ),
    "blender": Recipe(
        Blueprint("blender", (32, 48)),
        crop=176,
        gpu_crop=224,
        batch_size=2,
        gpu_batch_size=8,
        judged_share=1,
        steps=9_000,
        weights=LossWeights(adversarial=0.03, rms=50, lpips=10, activity=2),
        learning_rate=4e-3,
    ),
    "judge": Recipe(
        Blueprint("judge", (16,)),
        crop=72,
        batch_size=4,
        steps=3_000,
        weights=LossWeights(log_error=1, likeness=2),
        learning_rate=1e-2,
        averaging=0.99,
    ),
    "dunhuang": Recipe(
        Blueprint("dunhuang", (16, 64, 96, 128, 192), depths=(1, 2, 2, 1), noisy=True),
        crop=112,
        gpu_crop=160,
        batch_size=4,
        gpu_batch_size=16,
        steps=9_000,
        warm_up=3_000,
        weights=LossWeights(
            adversarial=0.06, feature_matching=0.3, hole_l1=4, rms=12, cosine=1.75, activity=3
        ),
        learning_rate=5e-3,
        averaging=0.99,
        ablations=get_args(Ablation),
    ),
    "dunhuang-paper": Recipe(
        Blueprint("dunhuang", (64, 256, 512, 1024, 2048), depths=(3, 4, 6, 3), from_scratch=True),
        crop=256,
        batch_size=32,
        steps=30 * 36_000 // 32,  # 30 epochs of the paper's 18,000 crops and their flips
        weights=LossWeights(adversarial=1, feature_matching=1, perceptual=2, style=120, l1=1),
        vgg="vgg19.tv_in1k",
        ablations=get_args(Ablation),
        **AS_PUBLISHED,
    ),
    "detector": Recipe(
        Blueprint("detector", (16, 32, 64, 96, 96)),
        crop=160,
        batch_size=6,
        gpu_batch_size=32,
        steps=26_000,
        weights=LossWeights(entropy=1, dice=0.5),
        learning_rate=4e-3,
    ),
    "temples": TEMPLES,
    "temples-start": replace(
        TEMPLES,
        generator=replace(TEMPLES.generator, activation="gelu"),
        steps=6_500,
        weights=replace(TEMPLES.weights, adversarial=0),
    ),
    "temples-paper": Recipe(
        Blueprint("pix2pix", (64, 128, 256, 512, 512, 512, 512, 512), side=512, from_scratch=True),
        crop=512,
        batch_size=6,
        steps=50 * 9_720 // 6,  # the paper does not say how many epochs it ran
        weights=LossWeights(adversarial=1, l1=100),
        **AS_PUBLISHED,
    ),
}


@checked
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
    if unknown := fields.keys() - vars(RECIPES[name]).keys():
        raise InputError(f"A recipe has no setting named {unknown.pop()}.")
    changes = {field: value for field, value in fields.items() if value is not None}
    for field in changes.keys() & {"batch_size", "crop"}:
        changes.setdefault(f"gpu_{field}", None)
    recipe = replace(RECIPES[name], **changes)
    generator = recipe.generator
    if activation:
        if not architecture_named(generator.architecture).family:
            raise InputError(f"{name} has no choice of activation.")
        generator = replace(generator, activation=activation)
    if without:
        if not recipe.ablations:
            raise InputError("The ablations are of the dunhuang recipes.")
        generator = replace(generator, conv_blocks=without != "convblock")
        recipe = replace(recipe, pixel_discriminator=without != "pixel-discriminator")
    if steps:
        recipe = replace(recipe, steps=steps, warm_up=recipe.warm_up * steps // recipe.steps)
    return replace(recipe, generator=generator, activation_named=bool(activation))
