"""A run's whole state in one file, replaced whole, and read without running any code."""

from collections.abc import Mapping
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, Protocol

import torch

from engine.errors import InputError
from engine.files import replacing

FORMAT = "intonaco-checkpoint-1"


class Stateful(Protocol):
    def state_dict(self) -> dict[str, Any]: ...
    def load_state_dict(self, state: dict[str, Any], /) -> object: ...


def save_checkpoint(path: Path, parts: Mapping[str, Stateful], variant: str, step: int) -> None:
    states = {name: part.state_dict() for name, part in parts.items()}
    with replacing(path) as draft:
        torch.save({"format": FORMAT, "variant": variant, "step": step, "states": states}, draft)


def load_checkpoint(path: Path, parts: Mapping[str, Stateful], variant: str) -> int:
    """Put the saved states back into `parts`, and return the number of steps taken."""
    try:
        saved = torch.load(path, map_location="cpu", weights_only=True)
        for name in parts.keys() & saved["states"].keys():  # only fp16 runs have a scaler
            parts[name].load_state_dict(saved["states"][name])
        trained = saved.get("variant", "swift, relu, seed 0")
    except (OSError, EOFError, UnpicklingError, RuntimeError, KeyError, ValueError) as error:
        raise InputError(f"{path} is not a checkpoint of this recipe.") from error
    if trained != variant:
        raise InputError(f"{path.parent} holds another run ({trained}); choose another folder.")
    return int(saved["step"])
