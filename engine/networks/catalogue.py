"""The models by name: those that ship, and the user's own. Free of torch, so listing is instant."""

import re
import shutil
from functools import lru_cache
from pathlib import Path
from typing import Literal, get_args

from engine.errors import InputError
from engine.files import checksum, home, replacing
from engine.imaging.provenance import Method
from engine.networks import hub
from engine.networks.blueprints import ACTIVATIONS

Quality = Literal["default", "best"]

DEFAULT_MODEL = "swift"
BEST_MODEL = "swift-best"  # the same weights, used with more care
BLENDER, DETECTOR = "blender", "detector"
CLASSICAL = ("patch", "telea")
FAMILIES = ("dunhuang", "temples")  # each ships once for every activation
DUNHUANG = "The Dunhuang paper's GAN, compact. It shows its own output, with no texture stage."
OWN = "Your own weights."
MURAL_MODELS = {
    "swift": "A light network draws the structure, and the wall's own paint gives the texture.",
    BEST_MODEL: "The same, painted four ways and averaged. A little truer, and twice as slow.",
    **{f"dunhuang-{activation}": DUNHUANG for activation in ACTIVATIONS},
    "patch": "Copies from the wall. Nothing is learned.",
    "telea": "Spreads the colours of the rim inward (Telea 2004). Blurs all but thin cracks.",
}
TEMPLE_MODELS = tuple(f"temples-{activation}" for activation in ACTIVATIONS)


def variant(model: str | Path, activation: str | None) -> str | Path:
    """The name of a family's member. Any other model has its activation built in."""
    if activation and activation not in ACTIVATIONS:
        raise InputError(
            f"There is no activation named {activation}; choose from {', '.join(ACTIVATIONS)}."
        )
    if model in FAMILIES:
        return f"{model}-{activation or ACTIVATIONS[0]}"
    if activation and model not in [f"{family}-{activation}" for family in FAMILIES]:
        raise InputError(
            f"{model} has no choice of activation; only {' and '.join(FAMILIES)} have."
        )
    return model


def at_quality(model: str | Path, quality: Quality) -> str | Path:
    if quality not in get_args(Quality):
        raise InputError(f"There is no quality named {quality}; choose default or best.")
    if quality == "best" and model not in (DEFAULT_MODEL, BEST_MODEL):
        raise InputError(f"{model} has no choice of quality; only the shipped {DEFAULT_MODEL} has.")
    return BEST_MODEL if quality == "best" else model


def shipped_weights(name: str | Path) -> Path:
    """In the checkout's weights/ folder, which a wheel carries inside this package."""
    installed = Path(__file__).with_name("shipped")
    folder = installed if installed.is_dir() else Path(__file__).parents[2] / "weights"
    return folder / f"{name}.safetensors"


def own_models() -> dict[str, Path]:
    return {path.stem: path for path in sorted((home() / "models").glob("[!.]*"))}


def adopt(weights: Path, label: str) -> str:
    """Keep a copy for the studio. Its name ends in its checksum, so no project's model changes."""
    name = re.sub(r"\W+", "-", label)[:60].strip("-") + "-" + checksum(weights)[:6]
    with replacing(home() / "models" / f"{name}{weights.suffix}") as draft:
        shutil.copyfile(weights, draft)
    return name


def studio_models() -> dict[str, str]:
    """The mural models that a project may name, with what each does."""
    return MURAL_MODELS | dict.fromkeys(own_models(), OWN)


def weights_of(model: str | Path) -> Path | None:
    """The file behind a name, a path or a Hub address; None where nothing is learned."""
    name = str(variant(model, None))
    if model in CLASSICAL:
        return None
    if isinstance(model, str) and name in (*MURAL_MODELS, *TEMPLE_MODELS, BLENDER, DETECTOR):
        return shipped_weights(DEFAULT_MODEL if name == BEST_MODEL else name)
    if name.startswith(hub.SCHEME):
        return hub.download(name)
    weights = own_models().get(name, Path(model))
    if weights.is_dir():  # a run's folder
        weights /= hub.FILE
    if not weights.is_file():
        raise InputError(
            f"{model} is neither a model (temples, dunhuang, swift, patch, telea) "
            "nor a weights file; see `intonaco models`."
        )
    return weights


def method_of(model: str | Path) -> Method:
    weights = weights_of(model)
    digest = _checksum(weights, weights.stat().st_mtime_ns) if weights else None
    return Method(Path(model).name, digest)


@lru_cache
def _checksum(weights: Path, modified: int) -> str:
    return checksum(weights)
