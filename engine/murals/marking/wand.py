"""The wand: all the damage that is like one spot."""

from typing import NamedTuple

import cv2
import numpy as np

from engine.imaging.outlines import Point, bounds_of
from engine.imaging.raster import blur
from engine.imaging.rects import Mask, Pixels
from engine.murals.marking.detection import DamageLikelihood
from engine.murals.marking.photographs import WEIGHTS, lab_of, pixel_under

SURROUNDINGS = 24  # px round the spot, in which its own patch is followed


class Wand(NamedTuple):
    """Takes the pixels of one colour that the detector finds not far less likely to be damage.

    Colour alone would take white pigment for plaster.
    """

    colour: Pixels
    least_chance: float

    @staticmethod
    def at(likelihood: DamageLikelihood, spot: Point) -> "Wand":
        """For the patch that lies under `spot`."""
        photograph = likelihood.photograph
        near = bounds_of([spot], SURROUNDINGS) & photograph.bounds(0)
        here, lab = pixel_under(spot, near), _colours(photograph.srgb(0, near))
        alike = np.linalg.norm(lab - lab[here], axis=2) < 6
        _, labels = cv2.connectedComponents(alike.view(np.uint8))
        patch = labels == labels[here]
        return Wand(np.median(lab[patch], axis=0), np.median(likelihood.read(near)[patch]) // 8)

    def picks(self, srgb: Pixels, chances: Pixels, sensitivity: float) -> Mask:
        """The pixels that are like its spot."""
        close = np.linalg.norm(_colours(srgb) - self.colour, axis=2) < 3 + 14 * sensitivity
        return close & (chances >= self.least_chance)


def _colours(srgb: Pixels) -> Pixels:
    return lab_of(blur(srgb.astype(np.float32), 0.7)) * WEIGHTS
