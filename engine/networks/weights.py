"""Generator weights on disk: fp16 safetensors that describe their own architecture."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import nn

from engine.errors import InputError
from engine.files import replacing
from engine.networks.swift import Conv, Swift

FORMAT = "intonaco-weights-1"
ARCHITECTURES = {"swift": Swift}


def save_generator(
    generator: nn.Module, architecture: str, channels: Sequence[int], path: Path
) -> None:
    tensors = {name: value.half().contiguous() for name, value in generator.state_dict().items()}
    metadata = {"format": FORMAT, "architecture": architecture, "channels": json.dumps(channels)}
    with replacing(path) as draft:
        draft.write_bytes(save(tensors, metadata))


def load_generator(path: Path) -> Swift:
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
        generator = ARCHITECTURES[metadata["architecture"]](json.loads(metadata["channels"]))
        generator.load_state_dict(load_file(path))
    except (OSError, SafetensorError, KeyError, ValueError, RuntimeError) as error:
        raise InputError(f"{path.name} is not a weights file from `intonaco train`.") from error
    for block in list(generator.eval().modules()):
        if isinstance(block, Conv):
            block.fold()
    return generator.requires_grad_(False)


def best_device() -> torch.device:
    """CUDA or Apple's MPS where there is one, else the CPU. torchrun's processes share out GPUs."""
    if torch.cuda.is_available():
        return torch.device(
            "cuda", int(os.environ.get("LOCAL_RANK", 0)) % torch.cuda.device_count()
        )
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")
