"""Weights files from other projects, each known by its content."""

import mmap
from abc import abstractmethod
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from zipfile import BadZipFile, ZipFile

from engine.errors import InputError
from engine.networks.inpainter import Inpainter
from engine.networks.models import FOREIGN, Model

CONVERSION = "torch.save(torch.jit.load(path, 'cpu').state_dict(), 'big-lama.pth')"


class ForeignInpainter(Inpainter):
    """It is built from the path of a file that it recognises."""

    @staticmethod
    @abstractmethod
    def recognises(weights: Path) -> bool:
        """Whether the file is of its kind. Nothing in the file may be run to find out."""


def identify(weights: Path) -> Model:
    """The row of the table whose loader recognises the file."""
    if _is_torchscript(weights):
        raise InputError(
            f"{weights.name} is TorchScript, which can run code. "
            f"If you trust it, take its weights out with {CONVERSION}."
        )
    for row in FOREIGN:
        if row.loader and resolve_name(row.loader).recognises(weights):
            return row
    raise InputError(
        f"{weights.name} is not a weights file from `intonaco train`, "
        f"nor a file of {' or '.join(row.name for row in FOREIGN)}."
    )


def contains(path: Path, *needles: bytes) -> bool:
    """Whether all of them occur in a file, which is not read into memory."""
    if not path.stat().st_size:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return all(content.find(needle) >= 0 for needle in needles)


def _is_torchscript(weights: Path) -> bool:
    with suppress(BadZipFile), ZipFile(weights) as archive:
        return any(name.endswith("/constants.pkl") for name in archive.namelist())
    return False
