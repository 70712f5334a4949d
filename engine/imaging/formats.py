"""The formats that are written, and what each can hold."""

import base64
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import pyvips

from engine.errors import InputError
from engine.imaging.colour import INTERPRETATIONS
from engine.imaging.omissions import Omission
from engine.imaging.profiles import channels_of, profile_of, with_profile
from engine.imaging.rects import Pixels, Rect
from engine.imaging.wall import Wall


@dataclass(frozen=True)
class Format:
    """A file format that is written, and what it can hold."""

    name: str
    options: dict[str, Any]  # of libvips' saver
    longest_side: int = 2**31
    lossy: bool = False
    sixteen_bit: bool = True
    alpha: bool = True
    channels: tuple[int, ...] = (1, 3, 4)


TIFF = Format("TIFF", {})
PNG = Format("PNG", {"compression": 3, "filter": "up"}, channels=(1, 3))
JPEG = Format(
    "JPEG", {"Q": 95, "subsample_mode": "off"}, 65_500, True, sixteen_bit=False, alpha=False
)
WEBP = Format(
    "WebP", {"lossless": True, "exact": True, "effort": 1}, 16_383, sixteen_bit=False, channels=(3,)
)
FORMATS = {".tif": TIFF, ".tiff": TIFF, ".png": PNG, ".jpg": JPEG, ".jpeg": JPEG, ".webp": WEBP}


def format_of(path: Path, bounds: Rect) -> Format:
    """Refuses a name or a size that cannot be written."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file to write.")
    form = FORMATS.get(path.suffix.lower())
    if form is None:
        raise InputError(f"{path.name} must end in .tif, .png, .webp or .jpg.")
    if max(bounds.shape) > form.longest_side:
        raise InputError(
            f"{path.name} cannot be {form.name}, whose limit is {form.longest_side:,} px a side."
        )
    return form


def fitted(picture: Wall, form: Format) -> tuple[pyvips.Image, set[Omission]]:
    """The picture as a `form` other than TIFF can hold it, and what that loses."""
    image, colour, encoding = picture.image, picture.colour, picture.encoding
    profile = profile_of(image)
    lost = {
        Omission.EXACT_VALUES: form.lossy,
        Omission.TRANSPARENCY: picture.has_alpha and not form.alpha,
        Omission.PREMULTIPLIED: encoding.is_premultiplied and form.alpha,
        Omission.EXTRA_CHANNELS: len(encoding.extras) > picture.has_alpha,
        Omission.DEPTH: colour.peak > 255 and not form.sixteen_bit,
        Omission.CMYK if colour.channels == 4 else Omission.GREY: (
            colour.channels not in form.channels
        ),
        Omission.LAB: encoding.is_lab,
        # Only TIFF holds one that is for other channels than the picture's.
        Omission.PROFILE: bool(profile) and channels_of(profile) != colour.channels,
    }
    image = with_profile(image, None) if lost[Omission.PROFILE] else image
    image = image[: colour.channels + (picture.has_alpha and form.alpha)]
    if lost[Omission.DEPTH]:
        narrow = INTERPRETATIONS[colour.channels][0]
        image = (image / 257).rint().cast("uchar").copy(interpretation=narrow)
    if colour.channels not in form.channels:
        depth = 8 if image.format == "uchar" else 16
        image = (
            image.icc_transform("srgb", embedded=True, depth=depth)
            if colour.managed
            else image.colourspace("srgb")
        )
    return image, {name for name, is_lost in lost.items() if is_lost}


def data_url(srgb: Pixels, suffix: str = ".png") -> str:
    """A small picture, to embed in a page."""
    encoded = base64.b64encode(encode(srgb, suffix)).decode()
    return f"data:image/{FORMATS[suffix].name.lower()};base64,{encoded}"


def encode(srgb: Pixels, suffix: str = ".png") -> bytes:
    """8-bit RGB or RGBA, quickly, for the screen."""
    return cv2.imencode(suffix, srgb[..., [2, 1, 0, 3][: srgb.shape[2]]])[1].tobytes()
