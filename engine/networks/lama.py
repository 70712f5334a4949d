"""A big-LaMa checkpoint that the user brings, to compare on their own wall."""

import pickle
import re
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from engine.errors import InputError
from engine.networks.checkpoint_reader import read_tensors
from engine.networks.foreign import ForeignInpainter, contains

# `best.ckpt` has the first, the TorchScript file the second, and spandrel's own files the third.
GENERATOR = re.compile(r"(?:module\.)?(?:generator|model\.generator|model)\.(model\..+)")


class BigLama(ForeignInpainter):
    """LaMa (Suvorov et al. 2022), in spandrel's implementation."""

    @staticmethod
    def recognises(weights: Path) -> bool:
        """By the name of a tensor in its first Fourier convolution block."""
        return contains(weights, b"model.1.bn_l.running_mean") and weights.suffix != ".onnx"

    def __init__(self, weights: Path) -> None:
        super().__init__()
        try:
            from spandrel.architectures.LaMa import LaMaArch
        except ImportError as error:
            raise InputError(f"{weights.name} is big-LaMa: pip install spandrel.") from error
        try:
            saved: Any = (
                load_file(weights) if weights.suffix == ".safetensors" else read_tensors(weights)
            )
            tensors = {
                f"model.{found[1]}": tensor
                for name, tensor in saved.get("state_dict", saved).items()
                if (found := GENERATOR.fullmatch(name))
            }
            self.network = LaMaArch().load(tensors).model
        except (
            SafetensorError,
            BadZipFile,
            pickle.UnpicklingError,
            EOFError,
            OSError,
            LookupError,
            RuntimeError,
            ValueError,
            TypeError,
            AttributeError,
        ) as error:
            raise InputError(f"{weights.name} is not a whole big-LaMa checkpoint.") from error

    def paint(self, picture: Tensor, hole: Tensor) -> Tensor:
        """The picture with its hole filled."""
        return torch.lerp(picture, self.network(picture, hole), hole)
