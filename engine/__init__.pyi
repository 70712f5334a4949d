from .datasets.doric.folders import render_temples
from .datasets.ornament import paint_example
from .errors import InputError
from .evaluation.metrics import psnr, ssim
from .evaluation.temple_tables import evaluate_temples
from .imaging.steering import Guide, Quiet, Source
from .murals.api import restore, restore_file
from .murals.tools import detect, recolour, trace_crack
from .temples.api import reconstruct, reconstruct_file
from .training.recipes import recipe_named
from .training.runs import train

__version__: str
__all__ = [
    "Guide", "InputError", "Quiet", "Source", "detect", "evaluate_temples", "paint_example",
    "psnr", "recipe_named", "recolour", "reconstruct", "reconstruct_file", "render_temples",
    "restore", "restore_file", "ssim", "trace_crack", "train",
]  # fmt: skip
