"""The one reader: every picture and every mask comes in through `decode`."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import pyvips
import tifftools

from engine import limits
from engine.errors import InputError
from engine.imaging.fields import SPARE_CHANNELS
from engine.imaging.rects import Pixels, Rect

LOADERS = ("jpegload", "pngload", "webpload", "tiffload")
PAINT_CHANNELS = {"b-w": 1, "grey16": 1, "srgb": 3, "rgb": 3, "rgb16": 3, "cmyk": 4}

pyvips.cache_set_max(0)  # cached operations would hold every picture's scratch file open


def decode(path: Path) -> pyvips.Image:
    """The upright picture, unpacked into a scratch file so that any part is quick to read."""
    image = header(path)
    if image.format not in ("uchar", "ushort") or image.interpretation not in PAINT_CHANNELS:
        raise InputError(f"{path.name} is not grey, RGB or CMYK at 8 or 16 bits a channel.")
    if image.width * image.height > limits.current.pixels:
        raise InputError(
            f"{path.name} is larger than the limit of {limits.current.pixels // limits.MB:,} MP."
        )
    unpacked = pyvips.Image.new_temp_file("%s.v")
    try:
        image.write(unpacked)
    except pyvips.Error as error:
        if "No space left" in str(error):
            raise InputError(f"{path.name} does not fit in the temporary folder.") from error
        raise InputError(f"{path.name} is truncated or corrupt.") from error
    upright = unpacked.autorot().copy()
    if image.bands > PAINT_CHANNELS[image.interpretation] and _has_spare_channels(image, path):
        upright.set_type(pyvips.GValue.gint_type, SPARE_CHANNELS, 1)
    return upright


def _has_spare_channels(image: pyvips.Image, path: Path) -> bool:
    if not image.get("vips-loader").startswith("tiff"):
        return False
    extra = tifftools.read_tiff(str(path))["ifds"][0]["tags"].get(tifftools.Tag.ExtraSamples.value)
    return extra is not None and extra["data"][0] == 0


def header(path: Path) -> pyvips.Image:
    """The picture, not yet decoded."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    for loader in LOADERS:  # by name, so that no other format's parser ever sees the file
        with suppress(pyvips.Error):
            # A source, because libvips reads options from the brackets in a file name.
            source = pyvips.Source.new_from_file(str(path))
            return getattr(pyvips.Image, f"{loader}_source")(
                source, access="sequential", fail_on="error"
            )
    raise InputError(
        f"{path.name} is not a JPEG, PNG, WebP or TIFF picture that can be read: "
        "it is damaged, or of another kind."
    )


def crop(image: pyvips.Image, rect: Rect) -> Pixels:
    data = pyvips.Region.new(image).fetch(rect.left, rect.top, rect.width, rect.height)
    dtype = np.uint8 if image.format == "uchar" else np.uint16
    return np.frombuffer(data, dtype).reshape(*rect.shape, image.bands)
