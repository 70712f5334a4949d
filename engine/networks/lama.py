"""A big-LaMa checkpoint that the user brings, to compare on their own wall."""

from contextlib import suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any
from zipfile import BadZipFile, ZipFile

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from engine.errors import InputError
from engine.networks.devices import best_device
from engine.networks.inpainter import Inpainter

CONVERSION = "torch.save(torch.jit.load(path, 'cpu').state_dict(), 'big-lama.pth')"


class Inert:
    """Stands in for the training configuration in a checkpoint, so that none of it runs."""

    def __init__(self, *arguments: object) -> None: ...
    def __setstate__(self, state: object) -> None: ...


class Lama(Inpainter):
    context = 128

    def __init__(self, checkpoint: Path) -> None:
        super().__init__()
        foreign = f"{checkpoint.name} is not a weights file from `intonaco train`"
        try:
            import spandrel
        except ImportError as error:
            raise InputError(f"{foreign}. If it is big-LaMa: pip install spandrel.") from error
        if _is_torchscript(checkpoint):
            raise InputError(
                f"{checkpoint.name} is TorchScript, which can run code. "
                f"If you trust it, take its weights out with {CONVERSION}."
            )
        try:
            tensors = spandrel.canonicalize_state_dict(_tensors_in(checkpoint))
            loaded = spandrel.ModelLoader().load_from_state_dict(tensors)
            if loaded.architecture.id != "LaMa":
                raise spandrel.UnsupportedModelError
        except (
            spandrel.UnsupportedModelError,
            SafetensorError,
            UnpicklingError,
            RuntimeError,
            ValueError,
            AttributeError,
        ) as error:
            raise InputError(f"{foreign}, nor a big-LaMa checkpoint.") from error
        self.network = loaded.model.eval().to(best_device())

    def paint(self, picture: Tensor, hole: Tensor) -> Tensor:
        return torch.lerp(picture, self.network(picture, hole), hole)


def _is_torchscript(checkpoint: Path) -> bool:
    with suppress(BadZipFile), ZipFile(checkpoint) as archive:
        return any(name.endswith("/constants.pkl") for name in archive.namelist())
    return False


def _tensors_in(checkpoint: Path) -> Any:
    if checkpoint.suffix == ".safetensors":
        return load_file(checkpoint)
    classes = torch.serialization.get_unsafe_globals_in_checkpoint(checkpoint)
    with torch.serialization.safe_globals([(Inert, name) for name in classes]):
        return torch.load(checkpoint, map_location="cpu", weights_only=True)
