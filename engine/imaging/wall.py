"""The untouched original."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pyvips
from PIL import Image

from engine.errors import InputError
from engine.imaging.arrays import Picture, pixels_of
from engine.imaging.colour import INTERPRETATIONS, Colour
from engine.imaging.encodings import PAINT_CHANNELS, Encoding
from engine.imaging.pipelines import crop, histogram
from engine.imaging.profiles import channels_of, profile_of, with_profile
from engine.imaging.raster import rounded
from engine.imaging.reading import check_size, decode, header
from engine.imaging.rects import Mask, Pixels, Rect
from engine.limits import LOCAL, Limits


@dataclass(frozen=True, eq=False)
class Wall:
    """A picture of any size, read by rectangle. `Pyramid` reads it at smaller scales."""

    image: pyvips.Image  # the paint, then straight alpha, then any spare channels
    encoding: Encoding  # of the file
    path: Path | None = None
    stored: pyvips.Image | None = None  # the file's samples, if they are not those of `image`
    nodata: int | None = None  # in every channel of the paint, where an orthophoto has none

    @staticmethod
    def open(
        path: Path, bounds: Rect | None = None, previews: bool = False, limits: Limits = LOCAL
    ) -> "Wall":
        """If it does not have the `bounds` that it must, it is refused before it is unpacked."""
        found = header(path, previews, limits)
        if bounds:
            check_bounds(path.name, found.bounds, bounds)
        stored, encoding = decode(path, found), found.encoding
        image = encoding.decoded(stored)
        return Wall(image, encoding, path, None if encoding.is_plain else stored, found.nodata)

    @staticmethod
    def from_array(image: Picture, limits: Limits = LOCAL) -> "Wall":
        """Grey or RGB, with or without alpha. A Pillow image may be CMYK, or have a profile."""
        pixels = np.atleast_3d(pixels_of("image", image))
        height, width, bands = pixels.shape
        check_size("The picture", width, height, limits)
        channels, profile = 1 if bands < 3 else 3, None
        if isinstance(image, Image.Image):
            channels = 4 if image.mode == "CMYK" else channels
            profile = image.info.get("icc_profile")
        interpretation = INTERPRETATIONS[channels][pixels.itemsize - 1]
        contiguous = np.ascontiguousarray(pixels)
        own = pyvips.Image.new_from_array(contiguous, interpretation=interpretation)
        return Wall(with_profile(own, profile), Encoding.plain(channels, bands))

    @cached_property
    def bounds(self) -> Rect:
        """The whole picture."""
        return Rect(0, 0, self.image.width, self.image.height)

    @cached_property
    def colour(self) -> Colour:
        """Its colour space, by its profile if that is usable."""
        channels = PAINT_CHANNELS[self.image.interpretation]
        dtype = np.dtype("uint8" if self.image.format == "uchar" else "uint16")
        profile = profile_of(self.image)
        # Editors leave an RGB profile on a picture that they turn grey; viewers ignore it.
        if channels_of(profile) == channels:
            tagged = Colour(channels, dtype, profile)
            with suppress(pyvips.Error):  # some scanners' profiles convert only one way
                tagged.from_srgb(np.zeros((1, 3)))
                return tagged
        return Colour(channels, dtype)

    @property
    def has_alpha(self) -> bool:
        """Whether a channel of transparency follows the paint."""
        return self.encoding.has_alpha

    @cached_property
    def sound_alpha(self) -> int:
        """The alpha of most of the paint, below which it has been erased; 1 if it is uneven."""
        counts = histogram(self.image[self.colour.channels])[1:]
        return 1 + int(counts.argmax()) if 2 * counts.max(initial=0) >= counts.sum() > 0 else 1

    def read(self, rect: Rect) -> Pixels:
        """Every channel, in the file's own values."""
        return crop(self.image, rect)

    def cropped(self, rect: Rect) -> "Wall":
        """The part within `rect`, as a wall of its own."""
        box = rect.left, rect.top, rect.width, rect.height
        stored = None if self.stored is None else self.stored.crop(*box)
        return replace(self, image=self.image.crop(*box), stored=stored)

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
        channels, empty = self.colour.channels, np.zeros(pixels.shape[:2], np.bool_)
        if self.has_alpha:
            empty |= pixels[..., channels] == 0
        if self.nodata is not None:
            empty |= (pixels[..., :channels] == self.nodata).all(axis=2)
        return empty


def check_bounds(name: str, found: Rect, expected: Rect) -> None:
    """Refuse the file `name` if it is not the picture's size."""
    if found != expected:
        raise InputError(
            "{0} is {1}×{2} px, but the picture is {3}×{4}.",
            name,
            found.width,
            found.height,
            expected.width,
            expected.height,
        )
