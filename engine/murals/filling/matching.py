"""Finding paint that fits a hole: in large patches, which carry a pattern on, then in small."""

from typing import NamedTuple

import cv2
import numpy as np

from engine.imaging.raster import Places, dilate, rounded, shrink
from engine.imaging.rects import Mask, Pixels, Rect
from engine.murals.filling import patches
from engine.murals.filling.patches import FEATURES, HALF, SIDE, STEP, UNUSABLE, Floats, Offsets
from engine.murals.smoothing import interpolate

FULL_TRUST = 16
MOST_UNFIT = 0.3  # share of a source patch
INHERIT_DEPTH = 28  # px; deeper than this, matches come from the level above
ROUGHNESS = 2.0  # its weight beside the colours


class Stage(NamedTuple):
    """The search at one size of patch."""

    scale: int
    guess_trust: int  # in what is so far in the hole, out of FULL_TRUST
    radius: int  # of the random search, in this stage's pixels
    rounds: int  # of searching and voting


STAGES = [Stage(8, 1, 16, 4), Stage(4, 1, 32, 5), Stage(2, 2, 32, 3), Stage(1, 4, 8, 1)]


class Sources(NamedTuple):
    """The paint in which matches are sought."""

    frame: Rect
    srgb: Pixels
    unfit: Mask


class Matches(NamedTuple):
    """For each patch of a window, where its match lies and how well it fits."""

    offsets: Offsets
    errors: Floats
    unfit: Mask
    corner: tuple[int, int]

    def vote(self, source: Pixels, places: Places, fallback: Pixels) -> Floats:
        """N×C values of `source` for `places` in the window; `fallback`'s where nothing matched."""
        values = np.array(fallback, np.float32)
        patches.vote(
            source,
            self.unfit,
            self.offsets,
            self.errors,
            self.corner,
            places.index,
            places.width,
            values,
        )
        return values


def match(
    sources: Sources, window: Rect, guess: Pixels, depth: Floats, unsure: Mask, inherited: Offsets
) -> Matches:
    """`guess` is a first fill of `window`, whose hole is wherever `depth` is above zero.

    It is trusted as paint is, except where it is `unsure`.
    """
    features = _features(sources, window, guess)
    covers = (m[..., None] * np.uint8(255) for m in (sources.unfit, unsure))
    pyramid = {1: (features, *covers, depth[..., None])}
    for scale in sorted(stage.scale for stage in STAGES)[1:]:
        pyramid[scale] = tuple(shrink(layer, 2) for layer in pyramid[scale // 2])
    offsets = np.zeros((*window.reduced(2 * STEP * STAGES[0].scale).shape, 2), np.int32)
    for stage in STAGES:
        rows, columns = window.reduced(STEP * stage.scale).shape
        offsets = doubled(offsets)[:rows, :columns].copy()
        if stage.scale == 1 and inherited.any():
            np.copyto(offsets, inherited, where=depth[::STEP, ::STEP, None] > INHERIT_DEPTH)
        matches = _refine(stage, sources.frame, window, offsets, *pyramid[stage.scale])
    return matches


def doubled(offsets: Offsets) -> Offsets:
    """The same matches, for a picture twice the size."""
    return np.asarray(2 * cv2.resize(offsets, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST))


def _features(sources: Sources, window: Rect, guess: Pixels) -> Pixels:
    """Colour and roughness. On colour alone, a blurred guess would match only smooth paint."""
    features = cv2.cvtColor(sources.srgb, cv2.COLOR_RGB2RGBA)
    features[window.within(sources.frame)] = cv2.cvtColor(
        cv2.convertScaleAbs(guess), cv2.COLOR_RGB2RGBA
    )
    grey = cv2.cvtColor(sources.srgb, cv2.COLOR_RGB2GRAY)
    slope = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    fit = (~sources.unfit).view(np.uint8)
    total, share = (shrink(each[..., None].astype(np.float32), 4) for each in (slope * fit, fit))
    roughness = interpolate(total / share.clip(1e-3), share[..., 0] < 0.3)
    enlarged = cv2.resize(rounded(ROUGHNESS * roughness, np.uint8), None, fx=4, fy=4)
    features[..., 3] = enlarged[: sources.frame.height, : sources.frame.width]
    return features


def _refine(
    stage: Stage,
    frame: Rect,
    window: Rect,
    offsets: Offsets,
    source: Pixels,
    unfit: Pixels,
    hole: Pixels,
    depth: Pixels,
) -> Matches:
    frame, window = frame.reduced(stage.scale), window.reduced(stage.scale)
    corner, place = (window.top - frame.top, window.left - frame.left), (window.top, window.left)
    flaws: Pixels = cv2.boxFilter(unfit, -1, (SIDE, SIDE))
    flaws[flaws > 255 * MOST_UNFIT] = UNUSABLE
    # Large patches are only for holes that are wide enough to need them.
    wanted = dilate(depth[..., 0] > stage.scale / 4, 3 if stage.scale > 1 else 2)[
        ::STEP, ::STEP
    ].copy()
    offsets *= wanted[..., None]
    trust: Pixels = cv2.convertScaleAbs(
        hole, alpha=(stage.guess_trust - FULL_TRUST) / 255, beta=FULL_TRUST
    )
    trust, target = _padded(cv2.merge([trust] * FEATURES)), source[window.within(frame)].copy()
    inside, unfit = Places(hole[..., 0] > 0), unfit[..., 0] > 127
    guess = inside.get(target).astype(np.float32)
    # Beside the rim the guess is good, so the vote replaces it only by degrees.
    amount = (0.1 + inside.get(depth) / 6).clip(0, 1) * inside.get(hole) / 255
    for sweep in range(stage.rounds + 1):
        radius = stage.radius if sweep else 0
        errors = patches.search(
            _padded(target), trust, source, flaws, wanted, offsets, corner, place, radius, sweep
        )
        matches = Matches(offsets, errors, unfit, corner)
        if sweep < stage.rounds and offsets.any():
            inside.put(target, guess + amount * (matches.vote(source, inside, guess) - guess) + 0.5)
    return matches


def _padded(pixels: Pixels) -> Pixels:
    return cv2.copyMakeBorder(pixels, HALF, HALF, HALF, HALF, cv2.BORDER_CONSTANT)
