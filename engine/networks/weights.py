"""Generator weights on disk: fp16 safetensors that describe their own architecture."""

import json
from dataclasses import asdict
from pathlib import Path
from pkgutil import resolve_name

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from engine.errors import InputError
from engine.files import replacing
from engine.networks.blueprints import Blueprint, blueprint_in
from engine.networks.models import architecture_named

FORMAT = "intonaco-weights-1"


def build(blueprint: Blueprint) -> nn.Module:
    """A network with random weights."""
    return resolve_name(str(architecture_named(blueprint.architecture).loader))(blueprint)


def save_generator(generator: nn.Module, blueprint: Blueprint, path: Path) -> None:
    """Write the weights in fp16, with their blueprint in the header."""
    tensors = {
        name: (value.half() if value.is_floating_point() else value).contiguous()
        for name, value in generator.state_dict().items()
    }
    options = asdict(blueprint)
    metadata = {
        "format": FORMAT,
        "architecture": options.pop("architecture"),
        "channels": json.dumps(options.pop("channels")),
        "options": json.dumps(options),
    }
    with replacing(path) as draft:
        draft.write_bytes(save(tensors, metadata))


def read_generator(path: Path) -> nn.Module:
    """The network that `save_generator` wrote, on the CPU."""
    blueprint = blueprint_in(path)
    try:
        generator = build(blueprint)
        generator.load_state_dict(load_file(path))
    except (SafetensorError, LookupError, ValueError, RuntimeError) as error:
        raise InputError(f"{path.name} is not a weights file from `intonaco train`.") from error
    return generator
