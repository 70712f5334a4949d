"""The wand: all the damage that is like one spot."""

import cv2
import numpy as np

from engine.errors import InputError
from engine.imaging.outlines import Bitmap, Point, bounds_of
from engine.imaging.raster import blur
from engine.imaging.rects import Mask, Pixels, Rect
from engine.murals.marking.detection import DamageLikelihood, valid_sensitivity
from engine.progress import Progress, unwatched

SURROUNDINGS = 24  # px round the spot, in which its own patch is followed
LIGHTNESS_WEIGHT = 0.6  # plaster varies more in lightness than in colour


def like_spot(
    likelihood: DamageLikelihood, spot: Point, sensitivity: float, progress: Progress = unwatched
) -> Bitmap:
    """The pixels of the spot's colour that the detector finds not far less likely to be damage.

    Colour alone would take white pigment for plaster.
    """
    wall, tolerance = likelihood.wall, 3 + 14 * valid_sensitivity(sensitivity)
    if not bounds_of([spot]).meets(wall.bounds):
        raise InputError("That spot lies outside the picture.")

    def colours(rect: Rect) -> Pixels:
        srgb = blur(wall.colour.to_srgb(wall.read(rect)) / np.float32(255), 0.7)
        return cv2.cvtColor(srgb, cv2.COLOR_RGB2Lab) * np.array(
            [LIGHTNESS_WEIGHT, 1, 1], np.float32
        )

    near = bounds_of([spot], SURROUNDINGS) & wall.bounds
    here, lab = (int(spot[1]) - near.top, int(spot[0]) - near.left), colours(near)
    _, labels = cv2.connectedComponents(
        (np.linalg.norm(lab - lab[here], axis=2) < 6).view(np.uint8)
    )
    patch = labels == labels[here]
    colour, least = np.median(lab[patch], axis=0), np.median(likelihood.read(near)[patch]) // 8

    def alike(rect: Rect) -> Mask:
        close = np.linalg.norm(colours(rect) - colour, axis=2) < tolerance
        return close & (likelihood.read(rect) >= least)

    return likelihood.where(alike, progress)
