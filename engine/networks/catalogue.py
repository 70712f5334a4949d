"""The models that ship. This module stays free of torch, so that listing them is instant."""

from pathlib import Path

from engine.errors import InputError

DEFAULT_MODEL = "swift"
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


def check_model(model: str | Path) -> None:
    if model not in MURAL_MODELS and not Path(model).is_file():
        raise InputError(
            f"{model} is neither a model ({', '.join(MURAL_MODELS)}) nor a weights file."
        )
