"""A TIFF's spare channels: an editor's saved selections, or further bands of the picture."""

import numpy as np

from engine.errors import InputError
from engine.imaging.levels import FEW_LEVELS
from engine.imaging.metadata import photoshop, tiff
from engine.imaging.pipelines import histogram
from engine.imaging.wall import Wall

MOST_HALFTONES = 0.25  # share of a selection that is neither of its two commonest levels


def refuse_further_bands(wall: Wall) -> None:
    """Only the paint is filled, so the damage would stay in a band such as infrared."""
    spares = [wall.image[n] for n in range(wall.colour.channels + wall.has_alpha, wall.image.bands)]
    if not (spares and wall.path):
        return
    with wall.path.open("rb") as file:
        if any(each.number in photoshop.CHANNEL_NAMES for each in tiff.read(file).resources):
            return
    for counts in (np.sort(histogram(band)) for band in spares):
        if (
            np.count_nonzero(counts) > FEW_LEVELS
            and counts[:-2].sum() > MOST_HALFTONES * counts.sum()
        ):
            raise InputError(
                "The picture has {0} bands, of which only {1} would be filled; save it as RGB, "
                "or each band as a grey picture.",
                wall.image.bands,
                wall.colour.channels,
            )
