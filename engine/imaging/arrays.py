"""Pictures as Python programs hand them over: arrays, and Pillow's images."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from engine.errors import InputError
from engine.imaging.rects import Pixels

Picture = Pixels | Image.Image
READY = ("L", "LA", "RGB", "RGBA", "CMYK", "I;16", "I;16L", "I;16B", "P")
CONVERSIONS = {"1": "L", "La": "LA", "PA": "RGBA", "RGBa": "RGBA", "RGBX": "RGB"}


def array_of(name: str, value: ArrayLike | Image.Image) -> Pixels:
    """Of numbers. A palette is looked up: its indices are not paint."""
    if isinstance(value, Image.Image):
        indexed = "RGBA" if value.has_transparency_data else "RGB"
        mode = indexed if value.mode == "P" else CONVERSIONS.get(value.mode)
        value = value.convert(mode) if mode else value
    try:
        array = np.asarray(value)
    except (TypeError, ValueError, RuntimeError) as error:  # ragged, or a tensor on a GPU
        raise InputError(f"`{name}` cannot be made an array: {error}") from error
    if array.dtype.kind not in "buif" or not array.ndim:
        raise InputError(f"`{name}` must be an array of numbers, not {type(value).__name__}.")
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def pixels_of(name: str, image: Picture) -> Pixels:
    """Paint, at 8 or 16 bits."""
    if isinstance(image, Image.Image) and image.mode not in (*READY, *CONVERSIONS):
        raise InputError(f"A Pillow image in the mode {image.mode} is not read; convert it to RGB.")
    pixels = array_of(name, image)
    if pixels.dtype not in (np.uint8, np.uint16):
        raise InputError(f"The picture must be uint8 or uint16, not {pixels.dtype}.")
    if pixels.ndim not in (2, 3) or np.atleast_3d(pixels).shape[2] > 4 or not pixels.size:
        raise InputError(f"The picture must be H×W×3, not of shape {pixels.shape}.")
    return pixels
