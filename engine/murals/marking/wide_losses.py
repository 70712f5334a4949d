"""The wide losses of a wall, from the detector's look at the whole of it.

From afar the detector suspects a wide loss, but draws it badly, and suspects pale paint too. So
each suspect is flooded to its edge, and believed as far as it is plainer than the paint round it.
"""

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from engine.imaging.raster import blur, depth_in, dilate
from engine.imaging.rects import Mask, Pixels, Rect
from engine.murals.marking.floods import SURROUND, FloodedLoss, Flooder
from engine.murals.marking.photographs import Photograph, lab_of

SIDE = 320  # px; the size of the picture that is flooded
LOOKS = (512, 320, 192, 112)  # px; the sizes at which the detector sees it
SUSPECTS = 8
NARROWEST = 6  # px of depth; the detector finds narrower losses by itself
DARKEST, MOST_VIVID = 20, 40  # plaster's lightness and chroma; beyond are backdrops and gold
FAINTEST = 4  # in CIELAB; an area of its surroundings' colour is only enclosed by a line
PLAINEST = 10  # times as smooth as its surroundings; more says no more
EVEN_ODDS = 1.7  # of the evidence in `_chance`


def wide_losses(
    photograph: Photograph, chances_in: Callable[[Pixels], Pixels]
) -> Iterator[tuple[FloodedLoss, float]]:
    """Each suspect, with its chance from 0 to 1. `chances_in` is the detector."""
    srgb = photograph.overview(SIDE)
    size = srgb.shape[1], srgb.shape[0]
    looks = [cv2.resize(chances_in(photograph.overview(side)), size) for side in LOOKS]
    grey = cv2.cvtColor(photograph.overview(2 * SIDE), cv2.COLOR_RGB2GRAY).astype(np.float32)
    roughness = cv2.resize(abs(grey - blur(grey, 2)), size, interpolation=cv2.INTER_AREA) + 0.1
    lab = lab_of(srgb)
    light, a, b = cv2.split(lab)
    chances = np.mean(looks, axis=0) * ((light > DARKEST) & (np.hypot(a, b) < MOST_VIVID))
    bounds = Rect(0, 0, *size)
    suspicion = blur(chances, 5) / (blur(roughness, 4) / roughness.mean() + 0.3)
    flooder = Flooder(srgb, np.zeros(bounds.shape, np.bool_), bounds, bounds)
    for _ in range(SUSPECTS):
        spot = cv2.minMaxLoc(suspicion)[3]
        cv2.circle(suspicion, spot, SIDE // 16, 0, cv2.FILLED)
        flood = max(flooder.floods((spot[0], spot[1])), key=lambda each: each.merit, default=None)
        if flood is None:
            continue
        index = flood.frame.within(bounds)
        suspicion[index][dilate(flood.mask, 4)] = 0
        if chance := _chance(flood.mask, chances[index], roughness[index], lab[index]):
            yield FloodedLoss(flooder, flood, np.divide(size, photograph.bounds(0)[2:])), chance


def _chance(mask: Mask, chances: Pixels, roughness: Pixels, lab: Pixels) -> float:
    depth, ring = depth_in(mask), dilate(mask, 5) & ~dilate(mask, 2)
    beyond = dilate(mask, SURROUND) & ~dilate(mask, 5)
    if depth.max() < NARROWEST or not beyond.any():
        return 0
    unlike = np.linalg.norm(lab[beyond] - np.median(lab[mask], axis=0), axis=1)
    if np.quantile(unlike, 0.3) < FAINTEST:
        return 0
    plainness = roughness[ring].mean() / roughness[depth > 2].mean()
    evidence = chances[mask].mean() ** 0.4 * min(plainness, PLAINEST)
    odds = (evidence / EVEN_ODDS) ** 4
    return float(odds / (1 + odds))
