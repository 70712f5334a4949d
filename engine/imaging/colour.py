"""Between a file's own values and sRGB or CIELAB, through the file's profile."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyvips

from engine.imaging.converter import Converter
from engine.imaging.profiles import with_profile
from engine.imaging.raster import rounded
from engine.imaging.rects import Pixels

# libvips' names at 8 and 16 bits, by number of colour channels.
INTERPRETATIONS = {1: ("b-w", "grey16"), 3: ("srgb", "rgb16"), 4: ("cmyk", "cmyk")}
LUMA = np.array([[0.299], [0.587], [0.114]], np.float32)


@dataclass(frozen=True)
class Colour:
    """Grey and RGB values with no profile are taken as sRGB, and CMYK as libvips' default press."""

    channels: int
    dtype: np.dtype[np.integer]
    profile: bytes | None = None

    @property
    def peak(self) -> int:
        """The largest value of a channel."""
        return int(np.iinfo(self.dtype).max)

    @property
    def interpretation(self) -> str:
        """The name that libvips has for these channels at this depth."""
        return INTERPRETATIONS[self.channels][self.dtype.itemsize - 1]

    @property
    def managed(self) -> bool:
        """Whether its conversions go through a profile."""
        return self.profile is not None or self.channels == 4

    def to_srgb(self, pixels: Pixels) -> Pixels:
        """H×W×3, 8 bit. Alpha is ignored."""
        if self.managed:
            return self._to_srgb(pixels[..., : self.channels])
        paint = pixels[..., : self.channels]
        eight_bit = paint if self.peak == 255 else rounded(paint * np.float32(1 / 257), np.uint8)
        return (
            eight_bit.repeat(3, axis=2) if self.channels == 1 else np.ascontiguousarray(eight_bit)
        )

    def from_srgb(self, srgb: Pixels) -> Pixels:
        """From N×3 values of 0 to 255 to N×channels of the file's own. Both are unrounded."""
        if not self.managed:
            own = srgb @ LUMA if self.channels == 1 else srgb
            return np.asarray(own * np.float32(self.peak / 255))
        return self._from_srgb(rounded(srgb * 257, np.uint16)) * np.float32(self.peak / 65535)

    def shifted(self, own: Pixels, before: Pixels, after: Pixels) -> Pixels:
        """`own` (N×channels), moved as its sRGB moves from `before` to `after`.

        What sRGB cannot hold, such as fine levels and colours out of its gamut, is kept.
        """
        old, new = np.split(self.from_srgb(np.concatenate([before, after]).clip(0, 255)), 2)
        return rounded(own + (new - old), self.dtype)

    def to_lab(self, pixels: Pixels) -> Pixels:
        """CIELAB under D65."""
        return self._to_lab(pixels[..., : self.channels])

    @cached_property
    def _to_srgb(self) -> Converter:
        return self._from_own(lambda image: image.icc_transform("srgb", embedded=True, depth=8))

    @cached_property
    def _to_lab(self) -> Converter:
        return self._from_own(
            lambda image: (
                image.icc_import(embedded=True) if self.managed else image.colourspace("lab")
            )
        )

    @cached_property
    def _from_srgb(self) -> Converter:
        def build(image: pyvips.Image) -> pyvips.Image:
            xyz = image.copy(interpretation="rgb16").icc_import(input_profile="srgb", pcs="xyz")
            press = {} if self.profile else {"output_profile": "cmyk"}
            return with_profile(xyz, self.profile).icc_export(pcs="xyz", depth=16, **press)

        return Converter(3, np.dtype(np.uint16), build)

    def _from_own(self, convert: Callable[[pyvips.Image], pyvips.Image]) -> Converter:
        def build(image: pyvips.Image) -> pyvips.Image:
            own = image.copy(interpretation=self.interpretation)
            return convert(with_profile(own, self.profile))

        return Converter(self.channels, self.dtype, build)


SRGB = Colour(3, np.dtype(np.uint8))
