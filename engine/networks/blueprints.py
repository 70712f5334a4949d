"""What a generator is built from. Recipes name one, and a weights file carries its own."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from safetensors import SafetensorError, safe_open

from engine.errors import InputError

Activation = Literal["relu", "leaky-relu", "swish", "mish"]
ACTIVATIONS: tuple[Activation, ...] = get_args(Activation)
NormName = Literal["batch", "instance"]


@dataclass(frozen=True)
class Blueprint:
    """An architecture's name, and the sizes and options to build it with."""

    architecture: str
    channels: tuple[int, ...]  # from the finest level to the coarsest
    depths: tuple[int, ...] = ()  # residual blocks at each level
    activation: Activation | Literal["gelu"] = "relu"  # the decoder's
    side: int = 0  # px; the size at which a temple generator sees every picture
    norm: NormName = "batch"
    conv_blocks: bool = True  # False is the mural paper's ablation: ResNet's own stem
    noisy: bool = False  # `dunhuang` is given noise in the hole, to make texture from
    from_scratch: bool = False  # paint the whole picture, as both papers do


def is_ours(weights: Path) -> bool:
    """Whether the file carries a blueprint."""
    try:
        return bool(blueprint_in(weights))
    except InputError:
        return False


def blueprint_in(weights: Path) -> Blueprint:
    """The blueprint in a weights file's header."""
    try:
        with safe_open(weights, "numpy") as file:
            metadata = file.metadata() or {}
        options = json.loads(metadata.get("options", "{}"))
        channels, depths = json.loads(metadata["channels"]), options.pop("depths", ())
        return Blueprint(metadata["architecture"], tuple(channels), tuple(depths), **options)
    except (OSError, SafetensorError, KeyError, ValueError, TypeError) as error:
        raise InputError(f"{weights.name} is not a weights file from `intonaco train`.") from error
