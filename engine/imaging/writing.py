"""Writing pictures of any size, a strip at a time, whole or not at all."""

import base64
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pyvips

from engine.errors import InputError
from engine.files import replacing
from engine.imaging.colour import INTERPRETATIONS
from engine.imaging.fill import Fill
from engine.imaging.rects import TILE, Mask, Pixels, Rect
from engine.imaging.wall import Wall
from engine.progress import Progress, part_of, unwatched

METADATA = (
    "icc-profile-data",
    "exif-",
    "xmp-data",
    "iptc-data",
    "photoshop-data",
    "resolution-unit",
    "image-description",
)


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


def check_destination(path: Path, bounds: Rect, inputs: Iterable[Path | None]) -> Format:
    """Refuse, before any work is done, a path that cannot or must not be written."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file to write.")
    if path.exists() and any(
        source and source.exists() and path.samefile(source) for source in inputs
    ):
        raise InputError(f"{path.name} is an input and is never overwritten; choose another name.")
    form = FORMATS.get(path.suffix.lower())
    if form is None:
        raise InputError(f"{path.name} must end in .tif, .png, .webp or .jpg.")
    if max(bounds.shape) > form.longest_side:
        raise InputError(
            f"{path.name} cannot be {form.name}, whose limit is {form.longest_side:,} px a side."
        )
    return form


def write_restored(fill: Fill, path: Path, progress: Progress = unwatched) -> list[str]:
    """Write the wall with its fill, and return what the format could not hold."""
    return _write_like(fill.wall, fill.read, path, progress)


def write_layer(fill: Fill, path: Path, progress: Progress = unwatched) -> list[str]:
    """Write the fill alone, on transparency."""
    colour = fill.wall.colour

    def layer(rect: Rect) -> Pixels:
        mask = fill.mask(rect)
        pixels = np.zeros((*rect.shape, colour.channels + 1), colour.dtype)
        pixels[mask, :-1] = fill.read(rect)[mask, : colour.channels]
        pixels[mask, -1] = colour.peak
        return pixels

    return _write_like(fill.wall, layer, path, progress)


def write_mask(read: Callable[[Rect], Mask], bounds: Rect, path: Path) -> None:
    """Write white on black."""
    form = check_destination(path, bounds, ())
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        image = _assemble(
            lambda rect: read(rect)[..., None] * np.uint8(255), bounds, Path(scratch), unwatched
        )
        _save(image.copy(interpretation="b-w"), form, path, unwatched)


def _write_like(
    wall: Wall, read: Callable[[Rect], Pixels], path: Path, progress: Progress
) -> list[str]:
    form = check_destination(path, wall.bounds, [wall.path])
    original = wall.image
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        image = _assemble(read, wall.bounds, Path(scratch), part_of(progress, 0, 0.3)).copy(
            interpretation=wall.colour.interpretation, xres=original.xres, yres=original.yres
        )
        for field in original.get_fields():
            if field.startswith(METADATA):
                image.set_type(original.get_typeof(field), field, original.get(field))
        image, lost = _fitted(Wall(image), form)
        _save(image, form, path, part_of(progress, 0.3, 1))
    return lost


def _assemble(
    read: Callable[[Rect], Pixels], bounds: Rect, scratch: Path, progress: Progress
) -> pyvips.Image:
    raw = scratch / "pixels.raw"
    with raw.open("wb") as file:
        for top in range(0, bounds.height, TILE):
            progress(top / bounds.height)
            strip = Rect(0, top, bounds.right, top + TILE) & bounds
            pixels = np.concatenate([read(tile & strip) for tile in strip.tiles()], axis=1)
            file.write(pixels.data)
    depth = "uchar" if pixels.itemsize == 1 else "ushort"
    return pyvips.Image.rawload(
        str(raw), bounds.width, bounds.height, pixels.shape[2], format=depth
    )


def _fitted(picture: Wall, form: Format) -> tuple[pyvips.Image, list[str]]:
    image, colour = picture.image, picture.colour
    lost = ["the exact pixel values"] if form.lossy else []
    if picture.has_alpha and not form.alpha:
        image = image[: colour.channels]
        lost.append("transparency")
    elif image.bands > colour.channels + 1 and form is not TIFF:
        image = image[: colour.channels + 1]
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


def _save(image: pyvips.Image, form: Format, path: Path, progress: Progress) -> None:
    options = dict(form.options)
    if form is TIFF:
        size = image.width * image.height * image.bands * (1 if image.format == "uchar" else 2)
        options["bigtiff"] = size > 3.5e9
    stopped: list[BaseException] = []

    def report(running: pyvips.Image, state: Any) -> None:
        try:
            progress(state.percent / 100)
        except BaseException as reason:  # it cannot be raised through libvips
            stopped.append(reason)
            running.set_kill(True)

    image = image.copy()
    image.set_progress(True)
    image.signal_connect("eval", report)
    with replacing(path) as draft:
        try:
            getattr(image, f"{form.name.lower()}save")(str(draft), **options)
        except pyvips.Error as error:
            cause = error.detail.strip().partition("\n")[0]
            raise (
                stopped[0]
                if stopped
                else InputError(f"{path.name} could not be written ({cause}).")
            ) from error


def data_url(srgb: Pixels, suffix: str = ".png") -> str:
    """A small picture, to embed in a page."""
    encoded = base64.b64encode(encode(srgb, suffix)).decode()
    return f"data:image/{FORMATS[suffix].name.lower()};base64,{encoded}"


def encode(srgb: Pixels, suffix: str = ".png") -> bytes:
    """8-bit RGB or RGBA, quickly, for the screen."""
    return cv2.imencode(suffix, srgb[..., [2, 1, 0, 3][: srgb.shape[2]]])[1].tobytes()
