"""What is known of a picture before it is decoded."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyvips

from engine.errors import InputError
from engine.imaging.encodings import PAINT_CHANNELS, PEAKS, Encoding
from engine.imaging.kinds import Kind
from engine.imaging.metadata.tags import Photometric
from engine.imaging.rects import Rect
from engine.limits import DECODER_BYTES, MB, Limits


@dataclass(frozen=True)
class Header:
    """A picture's size and encoding, and the means to decode it."""

    kind: Kind
    width: int  # as it is stored
    height: int
    encoding: Encoding
    samples: Callable[[], pyvips.Image]  # with the profile; they can be read once, in order
    orientation: int = 1  # as in EXIF
    nodata: int | None = None

    @property
    def is_sideways(self) -> bool:
        """Whether turning it upright swaps its width and height."""
        return 5 <= self.orientation <= 8

    @property
    def bounds(self) -> Rect:
        """Upright."""
        size = self.width, self.height
        return Rect(0, 0, *(size[::-1] if self.is_sideways else size))

    @property
    def lossless_suffix(self) -> str:
        """TIFF stays TIFF; the rest become PNG unless PNG cannot hold them."""
        fits_png = self.encoding.photometric != Photometric.CMYK and len(self.encoding.extras) < 2
        return ".png" if fits_png and self.kind != Kind.TIFF else ".tif"


def libvips_header(path: Path, kind: Kind, limits: Limits) -> Header:
    """By the loader's name, so that no other format's parser ever sees the file."""
    options: dict[str, Any] = {"access": "sequential", "fail_on": "error"}
    if kind != Kind.WEBP:
        options["unlimited"] = not limits.capped_decoders
    # A source, because libvips reads options from the brackets in a file name.
    source = pyvips.Source.new_from_file(str(path))
    image = getattr(pyvips.Image, f"{kind.lower()}load_source")(source, **options)
    if image.format not in PEAKS or image.interpretation not in PAINT_CHANNELS:
        raise unknown_samples(path)
    encoding = Encoding.plain(PAINT_CHANNELS[image.interpretation], image.bands)
    orientation = image.get("orientation") if image.get_typeof("orientation") else 1
    return Header(kind, image.width, image.height, encoding, lambda: image, orientation)


def unknown_samples(path: Path) -> InputError:
    """The error for a colour space or depth that is not read."""
    return InputError("{0} is not grey, RGB, CMYK or Lab at up to 16 bits a channel.", path.name)


def past_the_cap(path: Path) -> InputError:
    """The error for a file that needs more memory to decode than the limits allow."""
    return InputError(
        "{0} needs more than this studio's limit of {1} MB to decode; save it in tiles,"
        " without layers.",
        path.name,
        DECODER_BYTES // MB,
    )
