"""A rule for laying the wall's own paint over a model's structure, band by band."""

from dataclasses import dataclass

from engine.imaging.raster import Places, blur
from engine.imaging.rects import Pixels
from engine.murals.filling.patches import Floats

GRAIN, FORMS = 1.0, 4.0  # px; the blurs that part the three bands: grain, forms and tone
MOST_TONE = 0.8  # the rest keeps the fill true to the light on the wall


@dataclass(frozen=True)
class Borrowing:
    """How much of each band comes from the wall. Near the rim the model knows better."""

    grain_at_rim: float
    forms_at_rim: float
    tone_at_rim: float
    takeover: float  # px of depth, over which the share of the forms rises by 1

    def blend(self, structure: Pixels, borrowed: Pixels, depth: Floats) -> Pixels:
        hole, change = Places(depth > 0), borrowed - structure
        exact, soft, broad = map(hole.get, (change, blur(change, GRAIN), blur(change, FORMS)))
        rise = (hole.get(depth) - 1) / self.takeover
        grain = (self.grain_at_rim + 2 * rise).clip(0, 1)
        forms = (self.forms_at_rim + rise).clip(0, 1)
        tone = (self.tone_at_rim + rise / 4).clip(0, MOST_TONE)
        added = grain * (exact - soft) + forms * (soft - broad) + tone * broad
        picture = structure.copy()
        hole.put(picture, (hole.get(structure) + added).clip(0, 255))
        return picture
