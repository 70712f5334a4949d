"""The last part of a fill: the wall's own paint is laid over the structure, band by band."""

import cv2
import numpy as np

from engine.imaging.raster import Places, blur, ramp
from engine.imaging.rects import Pixels
from engine.murals.filling.patches import Floats
from engine.murals.filling.specks import crowding
from engine.networks.compute import Compute
from engine.networks.loading import LoadedNetwork, network_for
from engine.networks.models import Task, Texture
from engine.networks.tensors import as_array

GRAIN, FORMS = 1.0, 4.0  # px; the blurs that part the three bands: grain, forms and tone
MOST_TONE = 0.8  # the rest keeps the fill true to the light on the wall
THIN, THICK = 2, 5  # px of depth, between which the rule takes up the borrowed paint
SHALLOW, DEEP = 6, 10  # px of depth, between which a crowd of specks ceases to matter
CROWDED = 0.7  # how much less is borrowed in a crowd of specks


class TextureStage:
    """Blends by a fixed rule or, at full size, by the blender that the rule names."""

    def __init__(self, rule: Texture, compute: Compute) -> None:
        self._rule = rule
        self._blender = network_for(rule.blender, Task.BLENDING, compute) if rule.blender else None

    def blend(self, structure: Pixels, borrowed: Pixels, depth: Floats, level: int) -> Pixels:
        """`structure` with `borrowed` paint laid over its hole. Both are float32 sRGB."""
        # The rule takes more of the borrowed paint, which gives a finer level more to match.
        if level:
            return _by_rule(self._rule, structure, borrowed, depth)
        crowded = crowding(depth > 0)
        if self._blender:
            blended = _by_network(self._blender, structure, borrowed, depth)
            if not crowded.any():
                return blended
        else:
            blended = _by_rule(self._rule, structure, borrowed, depth)
        deepest = cv2.dilate(depth, np.ones((2 * THICK + 1,) * 2, np.uint8))
        share = 1 - CROWDED * crowded * (1 - ramp(deepest, SHALLOW, DEEP))
        if not self._blender:
            share *= ramp(deepest, THIN, THICK)
        return np.asarray(structure + share[..., None] * (blended - structure))


def _by_rule(rule: Texture, structure: Pixels, borrowed: Pixels, depth: Floats) -> Pixels:
    """The shares rise with the depth, because near the rim the inpainter is the more accurate."""
    hole, change = Places(depth > 0), borrowed - structure
    exact, soft, broad = map(hole.get, (change, blur(change, GRAIN), blur(change, FORMS)))
    rise = (hole.get(depth) - 1) / rule.takeover
    grain = (rule.grain_at_rim + 2 * rise).clip(0, 1)
    forms = (rule.forms_at_rim + rise).clip(0, 1)
    tone = (rule.tone_at_rim + rise / 4).clip(0, MOST_TONE)
    added = grain * (exact - soft) + forms * (soft - broad) + tone * broad
    picture = structure.copy()
    hole.put(picture, (hole.get(structure) + added).clip(0, 255))
    return picture


def _by_network(
    blender: LoadedNetwork, structure: Pixels, borrowed: Pixels, depth: Floats
) -> Pixels:
    with blender.running():
        under, over, deep = map(blender.tensor, (structure, borrowed, depth))
        blended = as_array(
            blender.module(under, over, deep * 255).clamp_(0, 1).mul_(255), depth.shape
        )
    return cv2.copyTo(blended, (depth > 0).view(np.uint8), structure.copy())
