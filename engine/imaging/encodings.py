"""Between a file's samples and a wall's channels: paint, then straight alpha, then spares."""

from dataclasses import dataclass

import numpy as np
import pyvips

from engine.imaging.colour import INTERPRETATIONS
from engine.imaging.metadata.tags import Extra, Photometric
from engine.imaging.pipelines import crop
from engine.imaging.profiles import with_profile
from engine.imaging.rects import Pixels, Rect

PEAKS = {"uchar": 255, "ushort": 65535}
PAINT_CHANNELS = {"b-w": 1, "grey16": 1, "srgb": 3, "rgb": 3, "rgb16": 3, "cmyk": 4}
PLAIN = {1: Photometric.GREY, 3: Photometric.RGB, 4: Photometric.CMYK}
LABS = (Photometric.LAB, Photometric.ICC_LAB)
LAB_AS = "p3"  # the profile, at 16 bits, in which a Lab picture is worked on


@dataclass(frozen=True)
class Encoding:
    """What a file's channels mean, in TIFF's terms."""

    photometric: int
    extras: tuple[int, ...]  # what each channel after the paint's is

    @staticmethod
    def plain(channels: int, bands: int) -> "Encoding":
        """A first extra channel is alpha."""
        return Encoding(PLAIN[channels], (Extra.ALPHA, *[Extra.SPARE] * bands)[: bands - channels])

    @property
    def has_alpha(self) -> bool:
        """Whether one of the extra channels is transparency."""
        return any(self.extras)

    @property
    def is_lab(self) -> bool:
        """Whether the paint is stored as L*a*b*."""
        return self.photometric in LABS

    @property
    def is_premultiplied(self) -> bool:
        """Whether the paint is stored multiplied by its alpha."""
        return next(filter(None, self.extras), None) == Extra.PREMULTIPLIED

    @property
    def is_plain(self) -> bool:
        """Whether the samples are the wall's channels as they stand."""
        in_order = not self.has_alpha or self.extras[0] == Extra.ALPHA
        return in_order and self.photometric in PLAIN.values()

    def decoded(self, stored: pyvips.Image) -> pyvips.Image:
        """The stored samples as a wall's paint, straight alpha and spare channels."""
        channels, order = stored.bands - len(self.extras), self._order(stored.bands)
        image = stored
        if order != sorted(order):
            image = _joined([stored[band] for band in order])
        if self.is_premultiplied:
            image = _scaled(image, channels, PEAKS[image.format] / image[channels])
        if self.photometric == Photometric.WHITE_IS_ZERO:
            image = _inverted(image)
        if self.is_lab:
            gains, signed = self._lab_gains(stored.format), self._signed(stored.format)
            lab = (((image[:3].cast("int") ^ signed) - self._zeros(stored.format)) * gains).copy(
                interpretation="lab"
            )
            rgb = with_profile(lab, None).icc_export(output_profile=LAB_AS, depth=16)
            image = _joined([rgb, *(_at_depth(b, "ushort") for b in image.bandsplit()[3:])])
        return image.copy(interpretation=INTERPRETATIONS[channels][image.format == "ushort"])

    def encoded(self, pixels: Pixels, depth: str) -> Pixels:
        """A wall's `pixels` as they are stored, in libvips' format `depth`."""
        image = pyvips.Image.new_from_array(pixels)
        channels = image.bands - len(self.extras)
        if self.is_lab:
            lab = image[:3].copy(interpretation="rgb16").icc_import(input_profile=LAB_AS)
            levels = (lab / self._lab_gains(depth) + self._zeros(depth)).rint().cast(depth)
            rest = (_at_depth(band, depth) for band in image.bandsplit()[3:])
            image = _joined([(levels ^ self._signed(depth)).cast(depth), *rest])
        if self.photometric == Photometric.WHITE_IS_ZERO:
            image = _inverted(image)
        if self.is_premultiplied:
            image = _scaled(image, channels, image[channels] / PEAKS[depth])
        stored = crop(image, Rect(0, 0, image.width, image.height))
        return stored[..., np.argsort(self._order(image.bands))]

    def _order(self, bands: int) -> list[int]:
        """For each of a wall's channels, the stored one."""
        order, first = list(range(bands)), bands - len(self.extras)
        if self.has_alpha:
            order.insert(first, order.pop(first + [*map(bool, self.extras)].index(True)))
        return order

    def _lab_gains(self, depth: str) -> list[float]:
        step = 256 / (PEAKS[depth] + 1)
        white = PEAKS[depth] if self.photometric == Photometric.LAB else 255 / step
        return [100 / white, step, step]

    def _zeros(self, depth: str) -> list[int]:
        return [0, *[(PEAKS[depth] + 1) // 2] * 2]

    def _signed(self, depth: str) -> list[int]:
        """The bits whose flipping turns a signed a and b into offset ones, and back."""
        return self._zeros(depth) if self.photometric == Photometric.LAB else [0, 0, 0]


def widened(image: pyvips.Image, bits: int) -> pyvips.Image:
    """Samples of `bits` bits, stretched over the whole of their 8 or 16."""
    gain = PEAKS[image.format] / (2**bits - 1)
    return image if gain == 1 else (image.cast("double") * gain).rint().cast(image.format)


def _at_depth(band: pyvips.Image, depth: str) -> pyvips.Image:
    return (band * (PEAKS[depth] / PEAKS[band.format])).rint().cast(depth)


def _scaled(image: pyvips.Image, channels: int, factor: pyvips.Image) -> pyvips.Image:
    return (image[:channels] * factor).rint().cast(image.format).bandjoin(image[channels:])


def _inverted(grey: pyvips.Image) -> pyvips.Image:
    return _joined([grey[0].invert(), *grey.bandsplit()[1:]])


def _joined(bands: list[pyvips.Image]) -> pyvips.Image:
    return bands[0].bandjoin(bands[1:]) if bands[1:] else bands[0]
