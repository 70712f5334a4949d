"""Where and how a call is to run. It is passed down; nothing global holds it."""

import os
from dataclasses import dataclass
from functools import cache
from typing import Literal, get_args

from engine.errors import InputError

Precision = Literal["auto", "fp32"]


@dataclass(frozen=True)
class Compute:
    """What is None is taken from INTONACO_DEVICE and INTONACO_PRECISION, or else picked."""

    device: str | None = None  # as torch names it
    precision: Precision | None = None  # "auto" allows 8-bit integers
    workers: int | None = None  # windows that are worked on at once

    def __post_init__(self) -> None:
        if self.precision not in (None, *get_args(Precision)):
            raise InputError(f"The precision can be auto or fp32, not {self.precision}.")
        if self.workers is not None and self.workers < 1:
            raise InputError("There must be at least one worker.")

    @property
    def named_device(self) -> str | None:
        """None if it is to be picked."""
        return self.device or _variable("INTONACO_DEVICE")

    @property
    def allows_integers(self) -> bool:
        """Whether a network may run in 8-bit integers."""
        precision = self.precision or (_variable("INTONACO_PRECISION") or "auto").lower()
        if precision not in get_args(Precision):
            raise InputError(f"INTONACO_PRECISION can be auto or fp32, not {precision}.")
        return precision == "auto"


DEFAULT_COMPUTE = Compute()


@cache  # so that the default cannot change under a fill
def _variable(name: str) -> str | None:
    return os.environ.get(name) or None
