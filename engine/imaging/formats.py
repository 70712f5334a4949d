"""The formats that are written, and what each can hold."""

import base64
import stat
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import pyvips

from engine.errors import InputError
from engine.imaging.colour import INTERPRETATIONS
from engine.imaging.rects import Pixels, Rect
from engine.imaging.wall import Wall


@dataclass(frozen=True)
class Format:
    name: str
    options: dict[str, Any]
    longest_side: int = 2**31
    lossy: bool = False
    sixteen_bit: bool = True
    alpha: bool = True
    channels: tuple[int, ...] = (1, 3, 4)


TIFF = Format("TIFF", {"compression": "deflate", "level": 1, "tile": True})
PNG = Format("PNG", {"compression": 3, "filter": "up"}, channels=(1, 3))
JPEG = Format(
    "JPEG", {"Q": 95, "subsample_mode": "off"}, 65_500, True, sixteen_bit=False, alpha=False
)
WEBP = Format(
    "WebP", {"lossless": True, "exact": True, "effort": 1}, 16_383, sixteen_bit=False, channels=(3,)
)
FORMATS = {".tif": TIFF, ".tiff": TIFF, ".png": PNG, ".jpg": JPEG, ".jpeg": JPEG, ".webp": WEBP}


def lossless_suffix(image: pyvips.Image) -> str:
    """TIFF stays TIFF; the rest become PNG unless PNG cannot hold them."""
    from_tiff = image.get("vips-loader").startswith("tiff")
    return ".tif" if from_tiff or image.interpretation == "cmyk" else ".png"


def destination(wall: Wall, output: str | Path | None, ending: str, *inputs: Path) -> Path:
    """A path that may be written. With no `output` it is beside the picture, and lossless."""
    picture = wall.path or Path()
    path = Path(
        output or picture.with_name(f"{picture.stem}-{ending}{lossless_suffix(wall.image)}")
    )
    check_destination(path, wall.bounds, [wall.path, *inputs])
    return path


def check_destination(path: Path, bounds: Rect, inputs: Iterable[Path | None]) -> Format:
    """Refuse, before any work is done, a path that cannot or must not be written."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file to write.")
    if path.exists() and any(
        source and source.exists() and path.samefile(source) for source in inputs
    ):
        raise InputError(f"{path.name} is an input and is never overwritten; choose another name.")
    if path.exists() and not path.stat().st_mode & stat.S_IWUSR:
        raise InputError(f"{path.name} is read-only; choose another name.")
    form = FORMATS.get(path.suffix.lower())
    if form is None:
        raise InputError(f"{path.name} must end in .tif, .png, .webp or .jpg.")
    if max(bounds.shape) > form.longest_side:
        raise InputError(
            f"{path.name} cannot be {form.name}, whose limit is {form.longest_side:,} px a side."
        )
    return form


def fitted(picture: Wall, form: Format) -> tuple[pyvips.Image, list[str]]:
    """The picture as `form` can hold it, and what that loses."""
    image, colour = picture.image, picture.colour
    lost = ["the exact pixel values"] if form.lossy else []
    if picture.has_alpha and not form.alpha:
        image = image[: colour.channels]
        lost.append("transparency")
    elif image.bands > colour.channels + picture.has_alpha and form is not TIFF:
        image = image[: colour.channels + picture.has_alpha]
        lost.append("the extra channels")
    if colour.peak > 255 and not form.sixteen_bit:
        narrow = INTERPRETATIONS[colour.channels][0]
        image = (image / 257).rint().cast("uchar").copy(interpretation=narrow)
        lost.append("the 16-bit depth")
    if colour.channels not in form.channels:
        depth = 8 if image.format == "uchar" else 16
        image = (
            image.icc_transform("srgb", embedded=True, depth=depth)
            if colour.managed
            else image.colourspace("srgb")
        )
        lost.append(
            f"the {'CMYK' if colour.channels == 4 else 'grey'} colour space (it is now sRGB)"
        )
    return image, lost


def data_url(srgb: Pixels, suffix: str = ".png") -> str:
    """A small picture, to embed in a page."""
    encoded = base64.b64encode(encode(srgb, suffix)).decode()
    return f"data:image/{FORMATS[suffix].name.lower()};base64,{encoded}"


def encode(srgb: Pixels, suffix: str = ".png") -> bytes:
    """8-bit RGB or RGBA, quickly, for the screen."""
    return cv2.imencode(suffix, srgb[..., [2, 1, 0, 3][: srgb.shape[2]]])[1].tobytes()
