"""The models that ship. This module stays free of torch, so that listing them is instant."""

from pathlib import Path

from engine.errors import InputError
from engine.files import checksum
from engine.imaging.provenance import Method

DEFAULT_MODEL = "swift"
CLASSICAL = ("patch", "telea")
MURAL_MODELS = {
    "swift": "A light GAN draws the structure, and the wall's own paint gives the texture.",
    "patch": "Copies from the wall. Nothing is learned.",
    "telea": "Spreads the colours of the rim inward (Telea 2004). Blurs all but thin cracks.",
}


def shipped_weights(name: str | Path) -> Path:
    """In the checkout's weights/ folder, which a wheel carries inside this package."""
    installed = Path(__file__).with_name("shipped")
    folder = installed if installed.is_dir() else Path(__file__).parents[2] / "weights"
    return folder / f"{name}.safetensors"


def weights_of(model: str | Path) -> Path | None:
    """The file behind a model's name, or None where nothing is learned."""
    if model in CLASSICAL:
        return None
    if model in MURAL_MODELS:
        return shipped_weights(model)
    if not Path(model).is_file():
        raise InputError(
            f"{model} is neither a model ({', '.join(MURAL_MODELS)}) nor a weights file."
        )
    return Path(model)


def method_of(model: str | Path) -> Method:
    weights = weights_of(model)
    return Method(Path(model).name, checksum(weights) if weights else None)
