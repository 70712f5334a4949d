"""Mask files, as people make them."""

from pathlib import Path

import numpy as np
import pyvips
from numpy.typing import NDArray

from engine.errors import EmptyMaskError, InputError, MostlyDamageError
from engine.imaging.outlines import Bitmap
from engine.imaging.reading import crop
from engine.imaging.rects import Mask, Rect
from engine.imaging.wall import Wall, size_mismatch

LIKELY_INVERTED = 0.5  # share of the picture
FEW_LEVELS = 8  # a mask with no more is a map of labels, all of which are damage


def read_mask(path: Path, bounds: Rect, invert: bool = False, insist: bool = False) -> Bitmap:
    """The damage in a mask file: what is light on dark, or what is drawn on a transparent layer."""
    mask = Wall.open(path)
    if mask.bounds != bounds:
        raise size_mismatch(path.name, mask.bounds, bounds)
    marked = _marked(mask, path.name)
    damage = Bitmap.collect(bounds, lambda rect: (crop(marked, rect)[..., 0] > 0) != invert)
    share = damage.area() / (bounds.width * bounds.height)
    if share == 0:
        raise EmptyMaskError(f"{path.name} is empty: it marks no damage.")
    if share == 1:
        raise InputError(
            f"{path.name} marks the whole picture, which leaves no paint to work from."
        )
    if share > LIKELY_INVERTED and not insist:
        raise MostlyDamageError(
            f"{path.name} marks {share:.0%} of the picture and is probably inverted"
        )
    return damage


def mask_from_array(mask: Mask, bounds: Rect) -> Bitmap:
    mask = np.asarray(mask)
    if mask.shape != bounds.shape:
        raise InputError(f"The mask's shape is {mask.shape}, but the picture's is {bounds.shape}.")
    if mask.dtype != np.bool_ and len(np.unique(mask[mask != 0])) > 1:
        raise InputError("The mask must be bool, or 0 and one other value; try `mask > 127`.")
    return Bitmap.from_array(mask != 0)


def _marked(mask: Wall, name: str) -> pyvips.Image:
    channels = mask.colour.channels
    if mask.has_alpha:
        opacity = mask.image[channels]
        counts = _histogram(opacity)
        if counts[0]:
            return opacity > _threshold(opacity, counts)
    paint = mask.image[:channels]
    if channels == 4:
        paint = paint.colourspace("srgb")
    bands = paint.bandsplit()
    histograms = [_histogram(band) for band in bands]
    ground = [int(counts.argmax()) for counts in histograms]
    distances = [
        (band - level).abs().cast(band.format) for band, level in zip(bands, ground, strict=True)
    ]
    contrast = distances[0].bandrank(distances[1:], index=len(bands) - 1)
    counts = _histogram(contrast)
    strongest = np.flatnonzero(counts)[-1]
    if strongest == 0:
        return bands[0] > mask.colour.peak / 2
    halftones = counts[strongest // 8 + 1 : strongest * 3 // 4]
    if np.count_nonzero(halftones) > FEW_LEVELS and halftones.sum() > 0.3 * counts.sum():
        raise InputError(f"{name} looks like a photograph, not a mask of white on black.")
    drawn = contrast > _threshold(contrast, counts)
    mean = sum(np.average(np.arange(len(each)), weights=each) for each in histograms)
    return drawn if mean > sum(ground) else ~drawn


def _histogram(band: pyvips.Image) -> NDArray[np.int64]:
    return np.asarray(band.hist_find(), np.int64).ravel()


def _threshold(band: pyvips.Image, counts: NDArray[np.int64]) -> float:
    """Half way to the faintest solid stroke, which is above ringing and splits smoothed edges."""
    levels = np.flatnonzero(counts)
    noise = levels[-1] / (10 if len(levels) > FEW_LEVELS else 50)
    levels = levels[levels > noise]
    if len(levels) > FEW_LEVELS:
        right, below = (band.embed(x, y, band.width, band.height) for x, y in [(-1, 0), (0, -1)])
        flat = _histogram(((band == right) & (band == below)).ifthenelse(band, 0))
        flat = np.pad(flat, (0, len(counts)))[levels]
        levels = np.append(levels[flat > max(flat.sum() / 20, 16)], levels[-1])
    return float(max(levels[0] / 2, noise)) if len(levels) else 0
