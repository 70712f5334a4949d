"""A run's whole state in one file, replaced whole, and read without running any code."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, Protocol

import torch
from torch import Tensor
from torch.nn import functional as F

from engine.errors import InputError
from engine.files import replacing

FORMAT, FORMAT_1 = "intonaco-checkpoint-2", "intonaco-checkpoint-1"
FIRST_VARIANT = "swift, relu, seed 0"  # release 0.1.0 trained no other, and did not name it


class Stateful(Protocol):
    """A network, an optimiser or a scaler: whatever has torch's two methods for its state."""

    def state_dict(self) -> dict[str, Any]: ...
    def load_state_dict(self, state: dict[str, Any], /) -> object: ...


def save_checkpoint(path: Path, parts: Mapping[str, Stateful], variant: str, step: int) -> None:
    """Write the state of each part, after `step` steps."""
    states = {name: part.state_dict() for name, part in parts.items()}
    with replacing(path) as draft:
        torch.save({"format": FORMAT, "variant": variant, "step": step, "states": states}, draft)


@dataclass(frozen=True)
class Checkpoint:
    """A saved run, in memory."""

    path: Path
    format: str
    variant: str
    step: int
    states: dict[str, Any]

    @property
    def discriminator_width(self) -> int | None:
        """The channels of its first layer; None if the run has no discriminator."""
        return next(map(len, self.states.get("discriminator", {}).values()), None)

    def restore(self, parts: Mapping[str, Stateful], variant: str) -> None:
        """Put the saved states back into `parts`, which must be those of the same `variant`."""
        states = self.states
        with _refusing(self.path):
            if self.format == FORMAT_1 and "discriminator" in states.keys() & parts.keys():
                _upgrade_discriminator(states, parts["discriminator"].state_dict())
            for name in parts.keys() & states.keys():  # only fp16 runs have a scaler
                if name.endswith("optimiser"):  # its settings suit the device that it was saved on
                    states[name]["param_groups"] = parts[name].state_dict()["param_groups"]
                parts[name].load_state_dict(states[name])
        if self.variant != variant:
            raise InputError(
                f"{self.path.parent} holds another run ({self.variant}); choose another folder."
            )


def read_checkpoint(path: Path) -> Checkpoint | None:
    """None if there is no such file."""
    if not path.exists():
        return None
    with _refusing(path):
        saved = torch.load(path, map_location="cpu", weights_only=True)
        if saved["format"] == FORMAT_1:
            saved.setdefault("variant", FIRST_VARIANT)
        elif saved["format"] != FORMAT:
            raise ValueError(saved["format"])
        return Checkpoint(path, saved["format"], saved["variant"], saved["step"], saved["states"])


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, UnpicklingError, RuntimeError, LookupError, ValueError) as error:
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
