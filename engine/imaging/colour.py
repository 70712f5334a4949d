"""Between a file's own values and sRGB or CIELAB, through the file's profile."""

from dataclasses import dataclass

import numpy as np
import pyvips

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
        return int(np.iinfo(self.dtype).max)

    @property
    def interpretation(self) -> str:
        return INTERPRETATIONS[self.channels][self.dtype.itemsize - 1]

    @property
    def managed(self) -> bool:
        return self.profile is not None or self.channels == 4

    def to_srgb(self, pixels: Pixels) -> Pixels:
        """H×W×3, 8 bit. Alpha is ignored."""
        if self.managed:
            return np.asarray(self._image(pixels).icc_transform("srgb", embedded=True, depth=8))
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
        image = pyvips.Image.new_from_array(
            rounded(srgb[:, None] * 257, np.uint16), interpretation="rgb16"
        )
        lab = self._tagged(image.icc_import(input_profile="srgb", pcs="xyz"))
        exported = lab.icc_export(
            pcs="xyz", depth=16, **({} if self.profile else {"output_profile": "cmyk"})
        )
        return np.asarray(exported).reshape(-1, self.channels) * np.float32(self.peak / 65535)

    def to_lab(self, pixels: Pixels) -> Pixels:
        """CIELAB under D65."""
        image = self._image(pixels)
        return np.asarray(
            image.icc_import(embedded=True) if self.managed else image.colourspace("lab")
        )

    def _image(self, pixels: Pixels) -> pyvips.Image:
        paint = np.ascontiguousarray(pixels[..., : self.channels])
        return self._tagged(pyvips.Image.new_from_array(paint, interpretation=self.interpretation))

    def _tagged(self, image: pyvips.Image) -> pyvips.Image:
        image = image.copy()
        if self.profile:
            image.set_type(pyvips.GValue.blob_type, "icc-profile-data", self.profile)
        return image


SRGB = Colour(3, np.dtype(np.uint8))
