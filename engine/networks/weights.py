"""Generator weights on disk: fp16 safetensors that describe their own architecture."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from engine.caching import Cache
from engine.errors import InputError
from engine.files import replacing
from engine.networks.blender import Blender
from engine.networks.blocks import Conv
from engine.networks.blueprints import Blueprint, blueprint_in
from engine.networks.catalogue import weights_of
from engine.networks.detector import Detector
from engine.networks.devices import best_device, gpu_memory, keep_freed_memory, prefers_integers
from engine.networks.dunhuang import Dunhuang
from engine.networks.integers import use_integers
from engine.networks.pix2pix import Pix2Pix
from engine.networks.swift import Swift

FORMAT = "intonaco-weights-1"
ARCHITECTURES: dict[str, Callable[[Blueprint], nn.Module]] = {
    "swift": Swift,
    "blender": Blender,
    "dunhuang": Dunhuang,
    "pix2pix": Pix2Pix,
    "detector": Detector,
}
IN_INTEGERS = ("swift", "blender", "detector")  # the papers' networks are left as they are
Network = TypeVar("Network", bound=nn.Module)
_loaded: Cache[object, Any] = Cache(items=12)


def build(blueprint: Blueprint) -> nn.Module:
    return ARCHITECTURES[blueprint.architecture](blueprint)


def save_generator(generator: nn.Module, blueprint: Blueprint, path: Path) -> None:
    tensors = {name: value.half().contiguous() for name, value in generator.state_dict().items()}
    options = asdict(blueprint)
    metadata = {
        "format": FORMAT,
        "architecture": options.pop("architecture"),
        "channels": json.dumps(options.pop("channels")),
        "options": json.dumps(options),
    }
    with replacing(path) as draft:
        draft.write_bytes(save(tensors, metadata))


@gpu_memory()
def load_generator(path: Path, kind: type[Network]) -> Network:
    """Ready for inference, on the best device."""
    blueprint = blueprint_in(path)
    try:
        generator = build(blueprint)
        generator.load_state_dict(load_file(path))
    except (SafetensorError, LookupError, ValueError, RuntimeError) as error:
        raise InputError(f"{path.name} is not a weights file from `intonaco train`.") from error
    if not isinstance(generator, kind):
        raise InputError(f"{path.name} holds a {blueprint.architecture} network, for another job.")
    for block in list(generator.eval().modules()):
        if isinstance(block, Conv):
            block.fold()
    generator.requires_grad_(False).to(best_device(), memory_format=torch.channels_last)  # type: ignore[call-overload]
    if blueprint.architecture in IN_INTEGERS and prefers_integers():
        use_integers(generator)
    keep_freed_memory()
    return generator


def network_named(model: str | Path, kind: type[Network]) -> Network:
    """Loaded once, until its file changes."""
    weights = weights_of(model)
    if weights is None:
        raise InputError(f"{model} only fills murals.")
    key = weights.resolve(), weights.stat().st_mtime_ns, kind, best_device()
    return _loaded.get(key, lambda: load_generator(weights, kind))
