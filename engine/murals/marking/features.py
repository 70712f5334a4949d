"""What each cell of a wall looks like, and where it lies, as the learner compares them."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from engine.caching import Cache
from engine.imaging.raster import blur
from engine.imaging.rects import Pixels, Rect
from engine.murals.marking.cells import Labels, cells_of, means_by_cell
from engine.murals.marking.detection import DamageLikelihood
from engine.murals.marking.photographs import WEIGHTS, Photograph, lab_of
from engine.murals.marking.scratch_tiles import ScratchTiles
from engine.murals.marking.spreading import edges_of, spread, steps_in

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


class TileFeatures(NamedTuple):
    """One tile."""

    labels: Labels  # each pixel's cell
    edges: Pixels  # as `spread` takes them
    cells: Cells


class WallSummary(NamedTuple):
    """What a photograph shows as a whole."""

    spread_of_colours: Pixels  # in L, a and b, so that a dull wall's small differences count
    mean_step: float  # in colour, from one pixel to the next
    maps: dict[str, Pixels]  # features at the overview's size


class WallFeatures:
    """The cells of a wall. A second photograph of it, the `underlay`, adds to their features."""

    def __init__(self, likelihood: DamageLikelihood, underlay: Photograph | None = None) -> None:
        self.likelihood = likelihood
        self._photographs = [likelihood.photograph, *([underlay] if underlay else [])]
        self._summaries: Cache[Photograph, WallSummary] = Cache(items=2)
        self._tiles = ScratchTiles()

    def around(self, level: int, tile: Rect) -> TileFeatures:
        """A grid square and its margin."""
        labels, edges, *rows = self._tiles.get(level, tile, lambda: self._surveyed(level, tile))
        return TileFeatures(labels, edges, Cells(*(each.astype(np.float32) for each in rows)))

    def _surveyed(self, level: int, tile: Rect) -> list[Pixels]:
        frame = self.likelihood.photograph.frame(level, tile)
        chance = self.likelihood.around(level, tile)[..., None] / np.float32(255)
        seen = frame.grown(APRON) & self.likelihood.photograph.bounds(level)
        labs = [lab_of(each.srgb(level, seen)) for each in self._photographs]
        labels = cells_of(np.dstack([labs[0][frame.within(seen)], 30 * chance]))
        chance = means_by_cell(labels, chance)
        features, edges = [("chance", chance / 0.3)], []
        for photograph, lab in zip(self._photographs, labs, strict=True):
            summary = self._summaries.get(photograph, partial(_summary, photograph))
            steps = steps_in(cv2.medianBlur(lab, 3)[frame.within(seen)] * WEIGHTS)
            edges.append(edges_of(steps, summary.mean_step))
            for name, pixels in _close_features(lab, summary.spread_of_colours).items():
                part = np.ascontiguousarray(pixels[frame.within(seen)])
                features.append((name, means_by_cell(labels, part)))
            for name, small in summary.maps.items():
                part = photograph.part_of(small, level, frame)
                features.append((name, means_by_cell(labels, part)))
        ways = [
            np.hstack([weights[name] * rows for name, rows in features if name in weights])
            for weights in LIKENESSES
        ]
        most = max(each.shape[1] for each in ways)
        padded = np.stack([np.pad(each, [(0, 0), (0, most - each.shape[1])]) for each in ways], 1)
        return [labels, np.max(edges, axis=0), padded.astype(np.float16), chance[:, 0]]


def _close_features(lab: Pixels, spread_of_colours: Pixels) -> dict[str, Pixels]:
    """By medians, so that the edge of a loss is not taken for roughness beside it."""
    light = cv2.convertScaleAbs(lab[..., 0], alpha=2.55)
    fine, near, far = (cv2.medianBlur(light, side) for side in (3, 9, 31))
    grains = (8 * blur(cv2.absdiff(light, each).astype(np.float32), 0.8) for each in (fine, near))
    roughness = [
        cv2.medianBlur(cv2.convertScaleAbs(grain), side)
        for grain, side in zip(grains, (9, 15), strict=True)
    ]
    level = light.astype(np.float32)
    return {
        "colour": (lab - np.array([50, 0, 0], np.float32)) / spread_of_colours,
        "contrast": cv2.merge([level - near, (level - far) / 2]) / (0.77 * spread_of_colours[0]),
        "roughness": 2 * np.log(cv2.merge(roughness) / np.float32(20) + 0.3),
    }


def _summary(photograph: Photograph) -> WallSummary:
    lab = lab_of(photograph.overview(OVERVIEW))
    light, a, b = lab.std(axis=(0, 1))
    spread_of_colours = np.array([light + 1, *[np.hypot(a, b) / 2**0.5 + 1] * 2], np.float32)
    close, side = _close_features(lab, spread_of_colours), max(lab.shape[:2])
    steps = steps_in(cv2.medianBlur(cv2.medianBlur(lab, 5), 3) * WEIGHTS)
    mean_step = float(steps.mean()) + 0.01
    edges, position = edges_of(steps, mean_step), np.dstack([*np.indices(lab.shape[:2])])
    maps = {
        "patch": spread(close["colour"], edges, side / 32, 1),
        "region": spread(close["colour"], edges, side / 6, 2),
        "texture": spread(close["roughness"][..., :1], edges, side / 6, 2),
        "centre": spread(position / (0.3 * side), edges, side / 2, 4),
    }
    return WallSummary(spread_of_colours, mean_step, maps)
