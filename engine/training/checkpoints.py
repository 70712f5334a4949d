"""A run's whole state in one file, replaced whole, and read without running any code."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, Protocol

import torch
from torch import Tensor
from torch.nn import functional as F

from engine.errors import InputError
from engine.files import replacing

FORMAT = "intonaco-checkpoint-2"


class Stateful(Protocol):
    def state_dict(self) -> dict[str, Any]: ...
    def load_state_dict(self, state: dict[str, Any], /) -> object: ...


def save_checkpoint(path: Path, parts: Mapping[str, Stateful], variant: str, step: int) -> None:
    states = {name: part.state_dict() for name, part in parts.items()}
    with replacing(path) as draft:
        torch.save({"format": FORMAT, "variant": variant, "step": step, "states": states}, draft)


def load_checkpoint(path: Path, parts: Mapping[str, Stateful], variant: str) -> int:
    """Put the saved states back into `parts`, and return the number of steps taken."""
    with _reading(path) as saved:
        states = saved["states"]
        if saved["format"] != FORMAT and "discriminator" in states.keys() & parts.keys():
            _upgrade_discriminator(states, parts["discriminator"].state_dict())
        for name in parts.keys() & states.keys():  # only fp16 runs have a scaler
            if name.endswith("optimiser"):  # its settings suit the device that it was saved on
                states[name]["param_groups"] = parts[name].state_dict()["param_groups"]
            parts[name].load_state_dict(states[name])
        trained = saved.get("variant", "swift, relu, seed 0")
    if trained != variant:
        raise InputError(f"{path.parent} holds another run ({trained}); choose another folder.")
    return int(saved["step"])


def discriminator_width(path: Path) -> int | None:
    with _reading(path) as saved:
        return next(map(len, saved["states"].get("discriminator", {}).values()), None)


@contextmanager
def _reading(path: Path) -> Iterator[dict[str, Any]]:
    try:
        yield torch.load(path, map_location="cpu", weights_only=True)
    except (OSError, EOFError, UnpicklingError, RuntimeError, KeyError, ValueError) as error:
        raise InputError(f"{path} is not a checkpoint of this recipe.") from error


def _upgrade_discriminator(states: dict[str, Any], wanted: dict[str, Tensor]) -> None:
    """Format 1's had no hints, so those inputs start at zero; and a temple's had no name."""
    upgraded, widened = {}, {}
    for name, weight in states["discriminator"].items():
        name = name if name in wanted else f"patch.{name}"
        if name.endswith("stages.0.0.weight"):
            widened[weight.shape] = (0, 0, 0, 0, 0, wanted[name].shape[1] - weight.shape[1])
            weight = F.pad(weight, widened[weight.shape])
        upgraded[name] = weight
    states["discriminator"] = upgraded
    for moments in states["discriminator_optimiser"]["state"].values():
        moments |= {n: F.pad(m, widened[m.shape]) for n, m in moments.items() if m.shape in widened}
