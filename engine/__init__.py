"""Intonaco's engine: pictures in, pictures and figures out. Its names load when first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.errors import InputError
    from engine.murals.api import restore, restore_file

__version__ = "0.1.0"
__all__ = ["InputError", "restore", "restore_file"]

_HOMES = {
    "InputError": "engine.errors",
    "restore": "engine.murals.api",
    "restore_file": "engine.murals.api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
