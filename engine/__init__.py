"""Intonaco's engine: pictures in, pictures and figures out. Its names load when first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.datasets.doric.folders import render_temples
    from engine.datasets.ornament import paint_example
    from engine.errors import InputError
    from engine.evaluation.metrics import psnr, ssim
    from engine.evaluation.temple_tables import evaluate_temples
    from engine.imaging.steering import Guide, Source
    from engine.murals.api import restore, restore_file
    from engine.murals.tools import detect, recolour, trace_crack
    from engine.temples.api import reconstruct, reconstruct_file
    from engine.training.recipes import recipe_named
    from engine.training.runs import train

__version__ = "0.4.0"
__all__ = [
    "Guide", "InputError", "Source", "detect", "evaluate_temples", "paint_example", "psnr",
    "recipe_named", "recolour", "reconstruct", "reconstruct_file", "render_temples", "restore",
    "restore_file", "ssim", "trace_crack", "train",
]  # fmt: skip

_HOMES = {
    "datasets.doric.folders": ["render_temples"],
    "datasets.ornament": ["paint_example"],
    "errors": ["InputError"],
    "evaluation.metrics": ["psnr", "ssim"],
    "evaluation.temple_tables": ["evaluate_temples"],
    "imaging.steering": ["Guide", "Source"],
    "murals.api": ["restore", "restore_file"],
    "murals.tools": ["detect", "recolour", "trace_crack"],
    "temples.api": ["reconstruct", "reconstruct_file"],
    "training.recipes": ["recipe_named"],
    "training.runs": ["train"],
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"engine.{module}"), name)
    raise AttributeError(f"module 'engine' has no attribute {name!r}")
