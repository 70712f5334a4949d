"""Learning from dabs: a kernel machine that corrects the detector, and only as far as they ask.

A cell's score runs from -1 for paint to 1 for damage. It starts as the detector's. Each example
that would be wrong then pulls the cells that resemble it, in looks or in place.
"""

import hashlib
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple, TypeVar

import cv2
import numpy as np
import torch
from scipy.linalg import solve_triangular
from scipy.optimize import nnls

from engine.imaging.raster import blur
from engine.imaging.rects import Pixels, Rect
from engine.murals.marking.features import Cells, TileFeatures
from engine.murals.marking.spreading import spread
from engine.networks.devices import one_core

Items = TypeVar("Items", list[Rect], Pixels)


class ExampleKind(IntEnum):
    """What is known of an example."""

    DAMAGE = 0
    PAINT = 1
    PRESUMED_PAINT = 2  # not dabbed; these keep a dab from taking a colour that fills the wall
    PRESUMED_DAMAGE = 3  # not dabbed; these keep a dab of paint from clearing the whole proposal


# For each kind: the score that it should reach, and how far it may be disbelieved.
TARGETS, DOUBTS = np.array([1, -0.8, -0.5, 0.5]), np.array([0.5, 0.1, 2, 8])
EXCUSED = 0.06  # the share of presumed paint that is let off, so a dab may take so much freely
ALIKE = 0.45  # of the greatest likeness; a suspect that is so like dabbed paint is let off
GRAZED = 0.25  # of a cell; a dab that covers less may only trim the rim of a loss
SHARES = np.array([0.8, 0.4, 0.5, 0.7], np.float32)  # of each of the `LIKENESSES`
SMOOTHING = 0.7  # the share of a pixel's score that comes from its neighbours of the same colour
ROUNDS, PER_ROUND = 5, 48  # of adding wrong examples of each kind to the fit


class LabelledCells(NamedTuple):
    """DabbedCells, one to a row."""

    cells: Cells
    kinds: Pixels
    cover: Pixels  # the share of each that was dabbed; a dab that grazes a cell says little of it

    def take(self, rows: Pixels) -> "LabelledCells":
        """Only these."""
        return LabelledCells(self.cells.take(rows), self.kinds[rows], self.cover[rows])

    @staticmethod
    def joined(parts: "list[LabelledCells]") -> "LabelledCells":
        """One after another."""
        cells, kinds, cover = zip(*parts, strict=True)
        return LabelledCells(Cells.joined(cells), np.concatenate(kinds), np.concatenate(cover))


@dataclass(frozen=True, eq=False)
class Lesson:
    """What the dabs have taught."""

    examples: Cells  # those that pull
    pulls: Pixels
    only_spares: bool  # no damage was dabbed, so it adds nothing to what the detector finds

    @cached_property
    def digest(self) -> bytes:
        """Equal for two lessons only if they teach the same."""
        arrays = *self.examples, self.pulls, np.array(self.only_spares)
        return hashlib.sha256(b"".join(each.tobytes() for each in arrays)).digest()

    def corrected(self, chances: Pixels, tile: TileFeatures) -> Pixels:
        """The detector's `chances` for a tile's pixels, as the dabs correct them."""
        scores = self.scores(chances, blur(self.corrections(tile.cells).take(tile.labels), 1))
        smooth = spread(scores[..., None], tile.edges, reach=8, firmness=0.6, rounds=1)[..., 0]
        corrected = cv2.addWeighted(scores, (1 - SMOOTHING) / 2, smooth, SMOOTHING / 2, 0.5)
        return np.minimum(corrected, chances) if self.only_spares else corrected

    def corrections(self, cells: Cells) -> Pixels:
        """What each cell's likeness to the examples adds to its score."""
        return _likeness(cells, self.examples, self.pulls)

    def scores(self, chances: Pixels, corrections: Pixels) -> Pixels:
        """Of cells or pixels. The dabs also teach how far to trust the detector's `chances`."""
        trust = max(float(self.pulls @ np.sqrt(self.examples.chance)), -2)
        return 2 * chances - 1 + trust * np.sqrt(chances) + corrections


def learn(labelled: LabelledCells) -> Lesson:
    """The smallest correction that gets the examples about right. Its cost is bounded."""
    labelled = _without_look_alikes(labelled)
    (examples, kinds, _), rows = labelled, np.zeros(0, int)
    only_spares = ExampleKind.DAMAGE not in kinds
    lesson = Lesson(examples.take(rows), np.zeros(0, np.float32), only_spares)
    for _ in range(ROUNDS):
        scores = lesson.scores(examples.chance, lesson.corrections(examples))
        is_wrong = np.sign(TARGETS[kinds]) * (TARGETS[kinds] - scores) > 0.05
        is_wrong[rows] = False
        if not is_wrong.any():
            break
        added = (
            thinned(np.flatnonzero(is_wrong & (kinds == kind)), PER_ROUND) for kind in ExampleKind
        )
        rows = np.concatenate([rows, *added])
        pulls = _pulls(*labelled.take(rows))
        rows = rows[pulls != 0]
        lesson = Lesson(examples.take(rows), pulls[pulls != 0], only_spares)
    return lesson


def thinned(items: Items, most: int) -> Items:
    """At most so many, evenly spaced."""
    return items[:: -(-len(items) // most) or 1]


def _without_look_alikes(labelled: LabelledCells) -> LabelledCells:
    """Less the presumed examples that are like the dabs of the opposite kind."""
    cells, kinds, cover = labelled
    damage, paint, presumed_paint, presumed_damage = (
        np.flatnonzero(kinds == kind) for kind in ExampleKind
    )

    def likeness(presumed: Pixels, dabbed: Pixels) -> Pixels:
        return _likeness(cells.take(presumed), cells.take(dabbed)).max(axis=1, initial=0)

    is_like_paint = likeness(presumed_damage, paint[cover[paint] > GRAZED]) > ALIKE * SHARES.sum()
    ranked = presumed_paint[np.argsort(-likeness(presumed_paint, damage))]
    count = round(EXCUSED * len(ranked)) if len(damage) else 0
    excused = np.append(ranked[:count], presumed_damage[is_like_paint])
    return labelled.take(np.setdiff1d(np.arange(len(kinds)), excused))


def _pulls(cells: Cells, kinds: Pixels, cover: Pixels) -> Pixels:
    """The dual of a support vector machine with a squared hinge, as non-negative least squares."""
    signs, suspicion = np.sign(TARGETS[kinds]), np.sqrt(cells.chance)
    kernel = _likeness(cells, cells) + np.outer(suspicion, suspicion)
    root = np.linalg.cholesky(kernel * np.outer(signs, signs) + np.diag(DOUBTS[kinds] / cover))
    shortfalls = signs * (TARGETS[kinds] - (2 * cells.chance - 1))
    strengths, _ = nnls(root.T, solve_triangular(root, shortfalls, lower=True))
    return np.asarray(signs * strengths, np.float32)


def _likeness(first: Cells, second: Cells, weights: Pixels | None = None) -> Pixels:
    """Of each of the first to each of the second, or to all of them by their `weights`.

    It is in torch, which can be kept to one core where NumPy cannot.
    """
    with one_core():
        ours, theirs = (torch.from_numpy(c.features).transpose(0, 1) for c in (first, second))
        distances = torch.cdist(ours, theirs, compute_mode="use_mm_for_euclid_dist")
        distances[:-1].square_().mul_(2).add_(1).reciprocal_()  # looks reach far
        distances[-1].neg_().exp_()
        likeness = torch.tensordot(torch.from_numpy(SHARES), distances, 1)
        return (likeness if weights is None else likeness @ torch.from_numpy(weights)).numpy()
