"""What each cell of a wall looks like, and where it lies, as the learner compares them."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from engine.caching import Cache
from engine.imaging.raster import blur
from engine.imaging.rects import Pixels, Rect
from engine.murals.marking.cells import Labels, cells_of, means_by_cell
from engine.murals.marking.detection import DamageLikelihood
from engine.murals.marking.photographs import WEIGHTS, Photograph, lab_of
from engine.murals.marking.shelves import TileShelf
from engine.murals.marking.spreading import spread

OVERVIEW = 384  # px
APRON = 16  # px that the filters read round a tile
# The ways in which two cells can be alike, and the weight of each feature in each.
LIKENESSES = (
    {"colour": 0.7, "patch": 0.3},
    {"contrast": 0.5, "roughness": 0.3, "chance": 0.6},
    {"colour": 0.5, "patch": 0.35, "contrast": 0.25, "roughness": 0.25, "chance": 0.35},
    {"colour": 0.28, "region": 0.7, "texture": 0.5, "centre": 1.05, "chance": 0.2},  # in place
)


class Cells(NamedTuple):
    """Some cells, one to a row. Those whose features are a unit apart are little alike."""

    features: Pixels  # N × ways of being alike × weighted features
    chance: Pixels  # the detector's, from 0 to 1

    def take(self, rows: Pixels) -> "Cells":
        """Only these."""
        return Cells(*(each[rows] for each in self))

    @staticmethod
    def joined(parts: "Sequence[Cells]") -> "Cells":
        """One after another."""
        return Cells(*map(np.concatenate, zip(*parts, strict=True)))


class Context(NamedTuple):
    """What a photograph shows as a whole."""

    spread_of_colours: Pixels  # in L, a and b, so that a dull wall's small differences count
    maps: dict[str, Pixels]  # features at the overview's size


class Survey:
    """The cells of a wall. A second photograph of it, the `underlay`, adds to their features."""

    def __init__(self, likelihood: DamageLikelihood, underlay: Photograph | None = None) -> None:
        self.likelihood = likelihood
        self._photographs = [likelihood.photograph, *([underlay] if underlay else [])]
        self._contexts: Cache[Photograph, Context] = Cache(items=2)
        self._shelf = TileShelf()

    def around(self, level: int, tile: Rect) -> tuple[Labels, Cells]:
        """Each pixel's cell in a grid square and its margin, and those cells."""
        labels, *rows = self._shelf.get(level, tile, lambda: self._surveyed(level, tile))
        return labels, Cells(*(each.astype(np.float32) for each in rows))

    def _surveyed(self, level: int, tile: Rect) -> list[Pixels]:
        frame = self.likelihood.photograph.frame(level, tile)
        chance = self.likelihood.around(level, tile)[..., None] / np.float32(255)
        seen = frame.grown(APRON) & self.likelihood.photograph.bounds(level)
        labs = [lab_of(each.srgb(level, seen)) for each in self._photographs]
        labels = cells_of(np.dstack([labs[0][frame.within(seen)], 30 * chance]))
        chance = means_by_cell(labels, chance)
        features = [("chance", chance / 0.3)]
        for photograph, lab in zip(self._photographs, labs, strict=True):
            context = self._contexts.get(photograph, lambda: _context(photograph))  # noqa: B023
            for name, pixels in _close_features(lab, context.spread_of_colours).items():
                part = np.ascontiguousarray(pixels[frame.within(seen)])
                features.append((name, means_by_cell(labels, part)))
            for name, small in context.maps.items():
                part = photograph.part_of(small, level, frame)
                features.append((name, means_by_cell(labels, part)))
        ways = [
            np.hstack([weights[name] * rows for name, rows in features if name in weights])
            for weights in LIKENESSES
        ]
        most = max(each.shape[1] for each in ways)
        padded = np.stack([np.pad(each, [(0, 0), (0, most - each.shape[1])]) for each in ways], 1)
        return [labels, padded.astype(np.float16), chance[:, 0]]


def _close_features(lab: Pixels, spread_of_colours: Pixels) -> dict[str, Pixels]:
    light = np.ascontiguousarray(lab[..., 0])
    soft, softer = blur(light, 1.2), blur(light, 3.5)
    ground = cv2.medianBlur((2.55 * light).astype(np.uint8), 31) / np.float32(2.55)
    contrast = cv2.merge([light - blur(light, 2.5), (light - ground) / 2])
    roughness = cv2.merge([blur(abs(light - soft), 2), blur(abs(soft - softer), 4)])
    return {
        "colour": (lab - np.array([50, 0, 0], np.float32)) / spread_of_colours,
        "contrast": contrast / (0.3 * spread_of_colours[0]),
        "roughness": 2 * np.log(roughness + 0.3),
    }


def _context(photograph: Photograph) -> Context:
    lab = lab_of(photograph.overview(OVERVIEW))
    light, a, b = lab.std(axis=(0, 1))
    spread_of_colours = np.array([light + 1, *[np.hypot(a, b) / 2**0.5 + 1] * 2], np.float32)
    close = _close_features(lab, spread_of_colours)
    guide = cv2.medianBlur(cv2.medianBlur(lab, 5), 3) * WEIGHTS
    guide /= np.linalg.norm(guide - np.roll(guide, 1, axis=0), axis=2).mean() + 0.01
    side = max(lab.shape[:2])
    position = np.dstack([*np.indices(lab.shape[:2], np.float32)]) / (0.3 * side)
    region = spread(np.dstack([close["colour"], close["roughness"][..., :1]]), 2 * guide, side / 6)
    maps = {
        "patch": spread(close["colour"], guide, side / 32),
        "region": np.ascontiguousarray(region[..., :3]),
        "texture": np.ascontiguousarray(region[..., 3:]),
        "centre": spread(position, 4 * guide, side / 2),
    }
    return Context(spread_of_colours, maps)
