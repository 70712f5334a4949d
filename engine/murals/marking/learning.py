"""Learning from dabs: a kernel machine that corrects the detector, and only as far as they ask.

A cell's score runs from -1 for paint to 1 for damage. It starts as the detector's. Each dabbed
cell that would be wrong then pulls the cells that resemble it, in looks or in place.
"""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from scipy.linalg import solve_triangular
from scipy.optimize import nnls

from engine.imaging.rects import Mask, Pixels, Rect
from engine.murals.marking.survey import Cells

DAMAGE_SCORE, PAINT_SCORE = 0.5, -1.0  # that dabs must reach; so paint spreads further than damage
DOUBT = 0.5  # how readily the dabs change the weight of the detector as a whole
NOISE = 0.02  # how far a dab may be disbelieved
ROUNDS, PER_ROUND = 5, 48  # of adding wrong cells to the fit
Items = TypeVar("Items", list[Rect], Pixels)


@dataclass(frozen=True, eq=False)
class Lesson:
    """What the dabs have taught."""

    examples: Cells  # those that pull
    pulls: Pixels

    @cached_property
    def trust(self) -> float:
        """The factor on the detector's chances: 1 with no dabs, and never below 0."""
        return max(1 + DOUBT * float(self.pulls @ self.examples.chance) / 2, 0)

    @cached_property
    def digest(self) -> bytes:
        """Equal for two lessons only if they teach the same."""
        return hashlib.sha256(b"".join(a.tobytes() for a in (*self.examples, self.pulls))).digest()

    def corrections(self, cells: Cells) -> Pixels:
        """What is to be added to each cell's score."""
        return _likeness(cells, self.examples) @ self.pulls

    def scores(self, chances: Pixels, corrections: Pixels) -> Pixels:
        """Of cells or pixels, from the detector's `chances`, which run from 0 to 1."""
        return 2 * self.trust * chances - 1 + corrections


def learn(dabbed: Cells, is_damage: Mask) -> Lesson:
    """The smallest correction that gets the dabbed cells right. Its cost is bounded."""
    signs, wanted = np.where(is_damage, 1, -1), np.where(is_damage, DAMAGE_SCORE, PAINT_SCORE)
    rows = np.zeros(0, int)
    lesson = Lesson(dabbed.take(rows), np.zeros(0, np.float32))
    for _ in range(ROUNDS):
        shortfalls = signs * (wanted - lesson.scores(dabbed.chance, lesson.corrections(dabbed)))
        shortfalls[rows] = 0
        wrong = [
            thinned(np.flatnonzero((shortfalls > 0.1) & (signs == s)), PER_ROUND) for s in (1, -1)
        ]
        if not any(map(len, wrong)):
            break
        rows = np.concatenate([rows, *wrong])
        pulls = _pulls(dabbed.take(rows), signs[rows], wanted[rows])
        rows = rows[pulls != 0]
        lesson = Lesson(dabbed.take(rows), pulls[pulls != 0])
    return lesson


def thinned(items: Items, most: int) -> Items:
    """At most so many, evenly spaced."""
    return items[:: -(-len(items) // most) or 1]


def _pulls(cells: Cells, signs: Pixels, wanted: Pixels) -> Pixels:
    """The dual of a support vector machine with a squared hinge, as non-negative least squares."""
    kernel = _likeness(cells, cells) + DOUBT * np.outer(cells.chance, cells.chance)
    root = np.linalg.cholesky(kernel * np.outer(signs, signs) + NOISE * np.eye(len(signs)))
    shortfalls = signs * (wanted - (2 * cells.chance - 1))
    strengths, _ = nnls(root.T, solve_triangular(root, shortfalls, lower=True))
    return np.asarray(signs * strengths, np.float32)


def _likeness(first: Cells, second: Cells) -> Pixels:
    return _closeness(first.looks, second.looks) + _closeness(first.place, second.place)


def _closeness(first: Pixels, second: Pixels) -> Pixels:
    """exp(-distance), of each row of the first to each of the second."""
    squares = np.hstack([first, (first * first).sum(axis=1, keepdims=True)]) @ np.vstack(
        [-2 * second.T, np.ones((1, len(second)), np.float32)]
    )
    squares += (second * second).sum(axis=1)
    distances = np.sqrt(np.abs(squares, out=squares), out=squares)
    return np.exp(np.negative(distances, out=distances), out=distances)
