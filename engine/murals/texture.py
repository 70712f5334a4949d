"""The texture stage: the wall's own paint, laid over a model's structure, band by band."""

from dataclasses import dataclass

import numpy as np

from engine.imaging.raster import Places, blur, dilate
from engine.imaging.rects import Pixels
from engine.murals.matching import Matches
from engine.murals.patches import Floats

GRAIN, FORMS = 1.0, 4.0  # px; the blurs that part the three bands: grain, forms and tone
MOST_TONE = 0.8  # the rest keeps the fill true to the light on the wall


@dataclass(frozen=True)
class Borrowing:
    """How much of each band comes from the wall. Near the rim the model knows better."""

    grain_at_rim: float
    forms_at_rim: float
    tone_at_rim: float
    takeover: float  # px of depth, over which the share of the forms rises by 1


def textured(
    structure: Pixels, depth: Floats, matches: Matches, srgb: Pixels, borrowing: Borrowing
) -> Pixels:
    # Voting a little beyond the rim shows how far the borrowed paint's tone is from the wall's.
    hole, covered = Places(depth > 0), Places(dilate(depth > 0, 2))
    difference, modelled = np.zeros(structure.shape, np.float32), covered.get(structure)
    covered.put(difference, matches.vote(srgb, covered, modelled) - modelled)
    exact, soft, broad = map(
        hole.get, (difference, blur(difference, GRAIN), blur(difference, FORMS))
    )
    rise = (hole.get(depth) - 1) / borrowing.takeover
    grain = (borrowing.grain_at_rim + 2 * rise).clip(0, 1)
    forms = (borrowing.forms_at_rim + rise).clip(0, 1)
    tone = (borrowing.tone_at_rim + rise / 4).clip(0, MOST_TONE)
    borrowed = grain * (exact - soft) + forms * (soft - broad) + tone * broad
    picture = structure.copy()
    hole.put(picture, (hole.get(structure) + borrowed).clip(0, 255))
    return picture
