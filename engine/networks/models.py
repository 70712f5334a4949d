"""The table of models. It imports no network, so that listing them does not wait for torch."""

from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from engine.errors import InputError
from engine.networks.blueprints import ACTIVATIONS

# The checkout's weights/ folder, which a wheel carries inside this package.
_INSTALLED = Path(__file__).with_name("shipped")
WEIGHTS_FOLDER = _INSTALLED if _INSTALLED.is_dir() else Path(__file__).parents[2] / "weights"


class Task(StrEnum):
    """What a model does. It decides how the model is called, and how it is trained."""

    INPAINTING = "inpainting"
    BLENDING = "blending"
    JUDGING = "judging"
    DETECTION = "detection"
    RECONSTRUCTION = "reconstruction"


class HubFile(NamedTuple):
    """Weights on Hugging Face, which are downloaded only when the user asks for their model."""

    repository: str
    name: str


class SizeRules(NamedTuple):
    """The windows that an inpainter is given. Each is also padded to the network's `stride`."""

    context: int = 24  # px that it needs to see round a hole, and can paint into one
    side: int | None = None  # px, if it takes only squares of one size


class Texture(NamedTuple):
    """How much of the wall's own paint is laid over the inpainter's, in each of three bands."""

    grain_at_rim: float
    forms_at_rim: float
    tone_at_rim: float
    takeover: float  # px of depth, over which the share of the forms rises by 1
    blender: str | None = None  # a model that decides in place of these figures, at full size


@dataclass(frozen=True)
class Model:
    """A row of the table.

    `loader` is the "module:name" of one of three things:

    - with an `architecture`: a network's class, which takes the `Blueprint` in its weights;
    - with none: a `ForeignInpainter`, which takes another project's file;
    - unless it is `learned`: a function from a picture and a hole to the filled picture.
      Without one, the hole is interpolated smoothly.
    """

    name: str
    task: Task
    loader: str | None
    weights: Path | HubFile | None = None
    about: str = ""
    architecture: str | None = None  # as recipes and our weights files name it
    learned: bool = True
    family: str | None = None  # the name shared by models that differ only in their activation
    best: str | None = None  # the model that `quality="best"` chooses in its place
    integers: bool = False  # whether it runs in 8-bit integers where it can
    # The rest describes a fill.
    size: SizeRules = SizeRules()  # noqa: RUF009 (a tuple)
    light: bool = False  # quickest with a core to each window, not with all of them on one
    flips: bool = False  # whether the window is painted flipped four ways, and averaged
    scout: bool = False  # whether the network's `scout` looks for damage that the mask missed
    texture: Texture | None = None
    analogy: bool = False  # whether wide losses are rebuilt from the wall's repeats, unasked
    judge: str | None = None  # a model that weighs those repeats, in place of a fixed rule


def _shipped(model: Model) -> Model:
    """With the weights that ship under its name. The architecture has that name too, by default."""
    weights = WEIGHTS_FOLDER / f"{model.name}.safetensors"
    return replace(model, weights=weights, architecture=model.architecture or model.name)


def _family(model: Model) -> list[Model]:
    """A shipped model for each activation."""
    member = replace(_shipped(model), family=model.name)
    return [_shipped(replace(member, name=f"{model.name}-{each}")) for each in ACTIVATIONS]


_SWIFT = _shipped(
    Model(
        "swift",
        Task.INPAINTING,
        "engine.networks.swift:Swift",
        about="A light network draws the structure, and the wall's own paint gives the texture.",
        best="swift-best",
        integers=True,
        light=True,
        scout=True,
        texture=Texture(0.35, 0.1, 0, takeover=9, blender="blender"),
        analogy=True,
        judge="judge",
    )
)
# A user's own weights take the first row of their architecture.
_ROWS = [
    _SWIFT,
    replace(
        _SWIFT,
        name="swift-best",
        about="The same, painted four ways and averaged. A little truer, and twice as slow.",
        flips=True,
    ),
    *_family(
        Model(
            "dunhuang",
            Task.INPAINTING,
            "engine.networks.dunhuang:Dunhuang",
            about="The Dunhuang paper's GAN, compact. It shows its own output, "
            "with no texture stage.",
        )
    ),
    Model(
        "patch",
        Task.INPAINTING,
        loader=None,
        about="Copies from the wall. Nothing is learned.",
        learned=False,
        light=True,
        texture=Texture(0.7, 0.6, 0.4, takeover=4),
        analogy=True,
    ),
    Model(
        "telea",
        Task.INPAINTING,
        "engine.networks.telea:telea",
        about="Spreads the colours of the rim inward (Telea 2004). Blurs all but thin cracks.",
        learned=False,
        light=True,
    ),
    Model(
        "lama",
        Task.INPAINTING,
        "engine.networks.lama_onnx:LamaOnnx",
        HubFile("opencv/inpainting_lama", "inpainting_lama_2025jan.onnx"),
        about="LaMa, as the OpenCV project publishes it. It is downloaded on first use.",
        size=SizeRules(context=128, side=512),
    ),
    Model("big-lama", Task.INPAINTING, "engine.networks.lama:BigLama", size=SizeRules(context=128)),
    _shipped(Model("blender", Task.BLENDING, "engine.networks.blender:Blender", integers=True)),
    _shipped(Model("judge", Task.JUDGING, "engine.networks.judge:Judge")),
    _shipped(Model("detector", Task.DETECTION, "engine.networks.detector:Detector", integers=True)),
    *_family(
        Model(
            "temples",
            Task.RECONSTRUCTION,
            "engine.networks.pix2pix:Pix2Pix",
            architecture="pix2pix",
        )
    ),
]
# A learned model with no weights cannot be named: its row is for a file that the user brings.
MODELS = {row.name: row for row in _ROWS if row.weights or not row.learned}
FOREIGN = [row for row in _ROWS if row.learned and not row.architecture]


def architecture_named(name: str) -> Model:
    """The row that says how weights of that architecture are built, trained and run."""
    for row in _ROWS:
        if row.architecture == name:
            return row
    raise InputError(f"This version of Intonaco has no architecture named {name}.")
