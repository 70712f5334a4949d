"""The one reader: every picture and every mask comes in through `header` and `decode`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import imagecodecs
import numpy as np
import pyvips
from PIL.BmpImagePlugin import BmpImageFile

from engine.errors import InputError
from engine.imaging import pipelines
from engine.imaging.encodings import Encoding, widened
from engine.imaging.headers import Header, libvips_header, past_the_cap, unknown_samples
from engine.imaging.kinds import Kind, kind_of
from engine.imaging.metadata import bmp, jpeg2000, png
from engine.imaging.metadata.png_colour import implied_profile
from engine.imaging.profiles import channels_of, profile_of, with_profile
from engine.imaging.tiffs import tiff_header
from engine.limits import LOCAL, MB, Limits
from engine.scratch import temporary_prefix

JPEG2000_CHANNELS = {12: 4, 16: 3, 17: 1, 18: 3}  # by colour space: CMYK, sRGB, grey and sYCC
BMP_MODES = {"1": "L", "L": "L", "RGBA": "RGBA"}  # the others become RGB


def header(path: Path, previews: bool = False, limits: Limits = LOCAL) -> Header:
    """The picture, not yet decoded. Whatever can be refused from its header alone is.

    `previews` lets a TIFF's thumbnail pass for its picture, since a stored project may be of one.
    """
    kind = kind_of(path)
    with _explaining(path):
        match kind:
            case Kind.TIFF:
                found = tiff_header(path, previews, limits)
            case Kind.PNG:
                found = _png_header(path, limits)
            case Kind.JPEG2000:
                found = _jpeg2000_header(path)
            case Kind.BMP:
                found = _bmp_header(path)
            case _:
                found = libvips_header(path, kind, limits)
        if min(found.width, found.height) < 1:
            raise ValueError("no pixels")
    check_size(path.name, found.width, found.height, limits)
    return found


def check_size(name: str, width: int, height: int, limits: Limits) -> None:
    """Refuse a picture with more pixels than the limit."""
    if width * height > limits.pixels:
        raise InputError(
            "{0} is larger than the limit of {1} MP.", name, f"{limits.pixels // MB:,}"
        )


def decode(path: Path, found: Header) -> pyvips.Image:
    """The samples, upright, unpacked into a scratch file so that any part is quick to read."""
    unpacked = pyvips.Image.new_temp_file(temporary_prefix() + "%s.v")
    with _explaining(path):
        pipelines.run(found.samples(), lambda image: image.write(unpacked))
    stored = unpacked.copy()
    stored.set_type(pyvips.GValue.gint_type, "orientation", found.orientation)
    return stored.autorot()


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except (InputError, PermissionError):
        raise
    except MemoryError as error:
        raise InputError("{0} does not fit in memory.", path.name) from error
    except Exception as error:  # the decoders' errors share no narrower base
        if "No space left" in str(error):
            raise InputError("{0} does not fit in the temporary folder.", path.name) from error
        if "limit defined in open options" in str(error):
            raise past_the_cap(path) from error
        raise InputError("{0} is truncated or corrupt.", path.name) from error


def _png_header(path: Path, limits: Limits) -> Header:
    found = libvips_header(path, Kind.PNG, limits)
    image = found.samples()
    with path.open("rb") as file:
        profile = profile_of(image) or implied_profile(png.chunks(file, b"IDAT"), image.bands < 3)
    return replace(found, samples=lambda: with_profile(image, profile))


def _jpeg2000_header(path: Path) -> Header:
    with path.open("rb") as file:
        width, height, depths, space, profile = jpeg2000.describe(file)
    channels = JPEG2000_CHANNELS.get(space) if space else channels_of(profile)
    channels = channels or (1 if len(depths) < 3 else 3)
    known = space in (0, *JPEG2000_CHANNELS) and channels <= len(depths) <= channels + 1
    if not known or len(set(depths)) > 1 or depths[0] > 16:
        raise unknown_samples(path)

    def samples() -> pyvips.Image:
        pixels = imagecodecs.jpeg2k_decode(path.read_bytes(), planar=False)
        return with_profile(widened(pyvips.Image.new_from_array(pixels), depths[0]), profile)

    return Header(Kind.JPEG2000, width, height, Encoding.plain(channels, len(depths)), samples)


def _bmp_header(path: Path) -> Header:
    """Not through `Image.open`, which has a limit of its own."""
    with BmpImageFile(path) as picture:
        (width, height), mode = picture.size, BMP_MODES.get(picture.mode, "RGB")

    def samples() -> pyvips.Image:
        with path.open("rb") as file:
            pixels = np.asarray(BmpImageFile(file).convert(mode))
            return with_profile(pyvips.Image.new_from_array(pixels), bmp.profile(file))

    return Header(Kind.BMP, width, height, Encoding.plain(min(len(mode), 3), len(mode)), samples)
