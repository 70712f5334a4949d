"""The untouched original."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyvips

from engine.errors import InputError
from engine.imaging.colour import INTERPRETATIONS, Colour
from engine.imaging.fields import SPARE_CHANNELS, blob
from engine.imaging.raster import rounded
from engine.imaging.reading import PAINT_CHANNELS, crop, decode
from engine.imaging.rects import Mask, Pixels, Rect

PROFILE_SIGNATURES = {1: b"GRAY", 3: b"RGB ", 4: b"CMYK"}


@dataclass(frozen=True, eq=False)
class Wall:
    """A picture of any size, read by rectangle. `Pyramid` reads it at smaller scales."""

    image: pyvips.Image
    path: Path | None = None

    @staticmethod
    def open(path: Path) -> "Wall":
        return Wall(decode(path), path)

    @staticmethod
    def from_array(pixels: Pixels) -> "Wall":
        """Grey or RGB, with or without alpha."""
        bands = pixels.shape[2] if pixels.ndim == 3 else 1
        if pixels.dtype not in (np.uint8, np.uint16):
            raise InputError(f"The picture must be uint8 or uint16, not {pixels.dtype}.")
        if pixels.ndim not in (2, 3) or bands > 4 or not pixels.size:
            raise InputError(f"The picture must be H×W×3, not of shape {pixels.shape}.")
        interpretation = INTERPRETATIONS[1 if bands < 3 else 3][pixels.itemsize - 1]
        contiguous = np.ascontiguousarray(pixels)
        return Wall(pyvips.Image.new_from_array(contiguous, interpretation=interpretation))

    @cached_property
    def bounds(self) -> Rect:
        return Rect(0, 0, self.image.width, self.image.height)

    @cached_property
    def colour(self) -> Colour:
        channels = PAINT_CHANNELS[self.image.interpretation]
        dtype = np.dtype("uint8" if self.image.format == "uchar" else "uint16")
        profile = blob(self.image, "icc-profile-data")
        # Editors leave an RGB profile on a picture that they turn grey; viewers ignore it.
        if profile[16:20] == PROFILE_SIGNATURES[channels]:
            tagged = Colour(channels, dtype, profile)
            with suppress(pyvips.Error):  # some scanners' profiles convert only one way
                tagged.from_srgb(np.zeros((1, 3)))
                return tagged
        return Colour(channels, dtype)

    @cached_property
    def has_alpha(self) -> bool:
        return self.image.bands > self.colour.channels and not self.image.get_typeof(SPARE_CHANNELS)

    def read(self, rect: Rect) -> Pixels:
        """Every channel, in the file's own values."""
        return crop(self.image, rect)

    def cropped(self, rect: Rect) -> "Wall":
        return Wall(self.image.crop(rect.left, rect.top, rect.width, rect.height), self.path)

    def on_white(self, pixels: Pixels) -> Pixels:
        """`pixels` of this wall in sRGB, as they look on paper."""
        srgb = self.colour.to_srgb(pixels)
        return (
            rounded(255 - (255 - srgb) * self.opacity(pixels), np.uint8) if self.has_alpha else srgb
        )

    def opacity(self, pixels: Pixels) -> Pixels:
        """From 0 to 1, for a wall that has alpha."""
        return pixels[..., self.colour.channels, None] / self.colour.peak

    def transparent(self, pixels: Pixels) -> Mask:
        """Where `pixels` of this wall show no paint, as at the edge of a stitched picture."""
        if self.has_alpha:
            return np.equal(pixels[..., self.colour.channels], 0)
        return np.zeros(pixels.shape[:2], np.bool_)


def size_mismatch(name: str, found: Rect, expected: Rect) -> InputError:
    return InputError(
        f"{name} is {found.width}×{found.height} px, "
        f"but the picture is {expected.width}×{expected.height}."
    )
