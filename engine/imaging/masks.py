"""Mask files, as people make them."""

from pathlib import Path

import numpy as np
import pyvips
from numpy.typing import ArrayLike
from PIL import Image

from engine.errors import EmptyMaskError, InputError, MostlyDamageError
from engine.imaging.arrays import array_of
from engine.imaging.kinds import Kind, kind_of
from engine.imaging.levels import FEW_LEVELS, read_levels
from engine.imaging.metadata import webp
from engine.imaging.metadata.carrying import metadata_of
from engine.imaging.omissions import Omission
from engine.imaging.outlines import Bitmap
from engine.imaging.pipelines import crop, histogram
from engine.imaging.rects import Rect
from engine.imaging.wall import Wall
from engine.limits import LOCAL, Limits

LIKELY_INVERTED = 0.5  # share of the picture
WIDE_GROUND = 0.1  # share of the picture; so much opaque black is no brush stroke


def read_mask(
    path: Path, bounds: Rect, invert: bool = False, insist: bool = False, limits: Limits = LOCAL
) -> Bitmap:
    """The damage in a mask file: what is light on dark, or what is drawn on a transparent layer."""
    damage = read_area(path, bounds, invert, limits)
    share = damage.area() / (bounds.width * bounds.height)
    if share == 0:
        raise EmptyMaskError("{0} is empty: it marks no damage.", path.name)
    if share == 1:
        raise InputError(
            "{0} marks the whole picture, which leaves no paint to work from.", path.name
        )
    if share > LIKELY_INVERTED and not insist:
        raise MostlyDamageError(
            "{0} marks {1} of the picture and is probably inverted", path.name, f"{share:.0%}"
        )
    return damage


def read_area(path: Path, bounds: Rect, invert: bool = False, limits: Limits = LOCAL) -> Bitmap:
    """Whatever a mask file marks, be it nothing or the whole picture."""
    marked = _marked(Wall.open(path, bounds, limits=limits), path, invert)
    if kind_of(path) != Kind.JPEG and Omission.PAGES in metadata_of(path).lost:
        raise InputError("{0} has several pages or frames; merge them into one mask.", path.name)
    return Bitmap.collect(bounds, lambda rect: (crop(marked, rect)[..., 0] > 0) != invert)


def mask_from_array(mask: ArrayLike | Image.Image, bounds: Rect, name: str = "mask") -> Bitmap:
    """The mask that a caller gave, checked against the picture's `bounds`."""
    if isinstance(mask, Image.Image) and mask.mode == "P":  # its colours count, not its indices
        mask = array_of(name, mask.convert("RGB")).max(axis=2)
    mask = array_of(name, mask)
    if mask.shape != bounds.shape:
        raise InputError(
            "The {0}'s shape is {1}, but the picture's is {2}.", name, mask.shape, bounds.shape
        )
    if mask.dtype != np.bool_ and len(np.unique(mask[mask != 0])) > 1:
        raise InputError("The {0} must be bool, or 0 and one other value; try `mask > 127`.", name)
    return Bitmap.from_array(mask != 0)


def _marked(mask: Wall, path: Path, invert: bool) -> pyvips.Image:
    image, channels, peak = mask.image, mask.colour.channels, mask.colour.peak
    if mask.nodata:
        image = (image[:channels] == mask.nodata).bandand().ifthenelse(0, image)
    paint = image[:channels]
    if channels == 4:
        paint = paint.colourspace("srgb")
        peak = 255
    bands = paint.bandsplit()
    if mask.has_alpha:
        opacity = image[channels]
        counts = histogram(opacity)
        if counts[0]:
            # As opaque as most of what is drawn, since a black ground may be translucent.
            opaque = opacity >= _commonest(opacity, mask.colour.peak // 4)
            if not _is_flat_with_a_margin(bands, opaque, peak, path):
                return opacity > read_levels(opacity, counts).threshold
            bands = [opaque.ifthenelse(band, 0) for band in bands]
    elif channels == 1:  # a selection may lie in any band
        bands = image.bandsplit()
    return _light(bands, peak, path, invert)


def _light(bands: list[pyvips.Image], peak: int, path: Path, invert: bool) -> pyvips.Image:
    """What is light on dark. The ground is the commonest colour."""
    histograms = [histogram(band) for band in bands]
    ground = [int(counts.argmax()) for counts in histograms]
    contrast = _contrast(bands, ground)
    counts = histogram(contrast)
    strongest = np.flatnonzero(counts)[-1]
    if strongest == 0:
        return bands[0] > peak / 2
    threshold, hard = read_levels(contrast, counts, _is_lossy(path))
    halftones = counts[strongest // 8 + 1 : strongest * 3 // 4]
    if (
        not hard
        and np.count_nonzero(halftones) > FEW_LEVELS
        and halftones.sum() > 0.3 * counts.sum()
    ):
        raise InputError("{0} looks like a photograph, not a mask of white on black.", path.name)
    if hard and any(ground) and not invert and not threshold:
        lightest = _contrast(bands, [0] * len(bands))
        if lightest.min() == 0:  # one label covers more than the black ground does
            return lightest > read_levels(lightest, histogram(lightest)).threshold
    mean = sum(np.average(np.arange(len(each)), weights=each) for each in histograms)
    return contrast > threshold if mean > sum(ground) else contrast <= threshold


def _is_flat_with_a_margin(
    bands: list[pyvips.Image], opaque: pyvips.Image, peak: int, path: Path
) -> bool:
    """Whether the marks lie on opaque black, and not on the transparency round it."""
    area, slack = _area(opaque), peak // 8 * _is_lossy(path)
    black = [0] * len(bands)
    grounds = [black, [peak] * len(bands)]
    usual = [_commonest(opaque.ifthenelse(band, 0), 1) for band in bands]
    is_extreme = max(usual) <= peak // 8 or min(usual) >= peak - peak // 8
    if is_extreme and _area(opaque & (_contrast(bands, usual) > peak // 2)):
        grounds.append(usual)
    for colour in grounds:
        ground = opaque & (_contrast(bands, colour) <= slack)
        marks, size = opaque & ~ground, _area(ground)
        if not area / 4 < size < area:
            continue
        rim = marks.dilate([[255] * 3] * 3) & ~marks
        if _area(rim & ground) > _area(rim) / 2:
            if colour == black and size > max(area / 2, WIDE_GROUND * opaque.width * opaque.height):
                return True
            raise InputError(
                "{0} has marks on black or white, and transparency too, so the damage could be "
                "either; save it as white on black, with no transparency.",
                path.name,
            )
    return False


def _is_lossy(path: Path) -> bool:
    with path.open("rb") as file:
        return (kind := kind_of(path)) == Kind.JPEG or (kind == Kind.WEBP and webp.is_lossy(file))


def _contrast(bands: list[pyvips.Image], ground: list[int]) -> pyvips.Image:
    """Each pixel's distance from `ground`, in the band where it is greatest."""
    pairs = zip(bands, ground, strict=True)
    distances = [(band - level).abs().cast(band.format) if level else band for band, level in pairs]
    return distances[0].bandrank(distances[1:], index=len(bands) - 1)


def _commonest(band: pyvips.Image, lowest: int) -> int:
    """Of its levels from `lowest` up."""
    return lowest + int(np.append(histogram(band)[lowest:], 0).argmax())


def _area(mask: pyvips.Image) -> int:
    return int(histogram(mask)[1:].sum())
