"""A plan says where each part of a loss takes its paint from, and how its tone is corrected."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from engine.caching import bytes_in
from engine.imaging.outlines import bounds_of
from engine.imaging.raster import Places, blur, blur_within, dilate, nearest_unset
from engine.imaging.rects import Mask, Pixels, Rect
from engine.murals.filling.analogy.candidates import Candidate
from engine.murals.filling.analogy.composition import Composition
from engine.murals.filling.analogy.pieces import MARGIN, Piece, split
from engine.murals.filling.analogy.placements import (
    Placement,
    Points,
    placed,
    placed_corners,
    points_in,
    sampled,
    shift,
)
from engine.murals.filling.analogy.reduction import FROM_FEATURES, ReducedView
from engine.murals.filling.analogy.stacks import picked
from engine.murals.smoothing import interpolate

FINE_SEAM, BROAD_SEAM = 0.55, 1.5  # reduced px over which the grain and the tone change hands
FORMS_TO_CONSENSUS, TONE_TO_CONSENSUS = 0.6, 0.2  # shares of the way, in two bands
FOREIGN = 50  # levels by which paint just past a seam may differ from that within it
MOST_PULL, MOST_LIGHT = 30, 48  # levels of correction: toward the consensus, and for the light
OVERRUN = 10  # reduced px past its own pixels, to which a loan can be bent and feathered
ALTERNATIVES = 5


class Loan(NamedTuple):
    """The paint that one candidate gives. Its arrays cover `frame` of the reduced wall."""

    frame: Rect
    placement: Placement  # from the reduced wall to itself
    moves: Points | None
    own: Mask
    share: Pixels  # `own`, feathered
    is_repeat: bool
    agreement: float

    @property
    def source(self) -> Rect:
        """The part of the reduced wall that it may read."""
        own = Rect.of_marked(self.own, self.frame)
        return bounds_of(placed_corners(self.placement, own), OVERRUN)


@dataclass(frozen=True, eq=False)
class Plan:
    """A whole loss. Its arrays cover `frame` of the reduced wall."""

    frame: Rect
    loans: list[Loan]
    correction: Pixels  # to add to the borrowed sRGB
    repeats: list[Placement]  # the likeliest, whether or not they were used

    @property
    def nbytes(self) -> int:
        """The memory that it holds, for caches."""
        return bytes_in([self.loans, self.correction])

    @cached_property
    def digest(self) -> bytes:
        """Equal only for plans that give the same pixels from the same paint."""
        arrays = (part for loan in self.loans for part in loan if part is not None)
        return sha256(
            b"".join(np.array(each).tobytes() for each in (*arrays, self.correction))
        ).digest()


Compose = Callable[[Piece], Composition | None]


def plan(
    ours: ReducedView, hole: Mask, known: Mask, lines: Mask, theirs: ReducedView, compose: Compose
) -> Plan | None:
    """Plan `hole` a piece at a time, each continuing those before it. None if nothing serves."""
    features, whole = ours.features.astype(np.float32), ours.frame
    original, known = known & ~ours.lost, known.copy()
    loans: list[Loan] = []
    repeats: list[Placement] = []
    sums = np.zeros((2, *hole.shape, 4), np.float32)  # weighted sRGB, for fine and broad seams
    pulls = np.zeros((*hole.shape, 3), np.float32)  # toward what was expected
    pending = list(split(hole.copy()))
    while pending:
        rims = [np.count_nonzero(dilate(each, 2) & known) for each in pending]
        part = pending.pop(int(np.argmax(rims)))
        frame = Rect.of_marked(part, whole).grown(MARGIN) & whole
        at, corner = frame.within(whole), np.subtract(frame[:2], theirs.frame[:2])
        piece = Piece(
            corner,
            features[at].copy(),
            part[at].copy(),
            known[at].copy(),
            original[at].copy(),
            lines[at],
        )
        if (composed := compose(piece)) is None or composed.labels.max() < 0:
            continue
        loans += _loans(piece, composed, frame, theirs, sums[:, *at])
        repeats = repeats or [_on_the_wall(c, frame, theirs) for c in _distinct(piece, composed)]
        _, evidence, labels, expected = composed
        covered, chosen = labels >= 0, picked(evidence.features, labels)
        closeness = picked(evidence.closeness, labels)
        pulls[at][covered] = _at_most(
            ((1 - closeness[..., None]) * (expected - chosen))[covered, :3] @ FROM_FEATURES.T,
            MOST_PULL,
        )
        features[at][covered] = chosen[covered]
        known[at] |= covered
        original[at] |= covered & (closeness > 0.3)  # as good as paint, to the next piece
        part[at] &= ~covered
        if np.count_nonzero(covered) > np.count_nonzero(part) / 4 > 0:  # little paint was on offer
            pending.append(part)
    if not loans:
        return None
    # A repeat can lie in another light, but a ground comes from near by.
    most = MOST_LIGHT if any(each.is_repeat for each in loans) else MOST_LIGHT / 3
    return Plan(
        whole, loans, _correction(ours.srgb, hole, known & ~hole, sums, pulls, most), repeats
    )


def _distinct(piece: Piece, composed: Composition) -> list[Candidate]:
    """The best candidates for the whole piece, less any that only shifts a better one a little."""
    misfit = (composed.evidence.misfit * (1 + 3 * composed.evidence.unfit))[piece.hole].mean(axis=0)
    kept: list[Candidate] = []
    for each in (composed.candidates[k] for k in np.argsort(misfit)):
        apart = (placed(each.placement - k.placement, points_in(piece.hole)) for k in kept)
        if len(kept) < ALTERNATIVES and all(np.abs(moves).mean() > 2 for moves in apart):
            kept.append(each)
    return kept


def _on_the_wall(candidate: Candidate, frame: Rect, theirs: ReducedView) -> Placement:
    return shift(theirs.frame[:2]) @ candidate.placement @ shift(np.negative(frame[:2]))


def _loans(
    piece: Piece, composed: Composition, frame: Rect, theirs: ReducedView, sums: Pixels
) -> Iterator[Loan]:
    """Each candidate that was chosen anywhere. Its paint is added to `sums`."""
    candidates, evidence, labels, _ = composed
    covered = labels >= 0
    # Each runs on over the ring, where it is compared with the wall.
    reached = covered | (dilate(covered, 4) & (piece.original | piece.lines))
    extended = np.full(labels.shape, -1)
    extended[reached] = nearest_unset(~covered, Places(reached)).get(labels)[:, 0]
    for label in np.unique(labels[covered]).tolist():
        candidate, own = candidates[label], labels == label
        srgb = sampled(theirs.srgb, candidate.places(labels.shape))
        region, fit = (extended == label).astype(np.float32), 1.001 - evidence.unfit[..., label]
        # Past its seam it fades at once if it meets something else there.
        departure = np.abs(srgb - blur_within(srgb, region > 0, 1.5)).max(axis=2)
        fit *= np.maximum(region, 1 / (1 + (departure / FOREIGN) ** 4))
        shares = [blur(region, width) * fit for width in (FINE_SEAM, BROAD_SEAM)]
        sums += [np.dstack([srgb * share[..., None], share]) for share in shares]
        trust, agreement = (
            float(each[own, label].mean()) for each in (evidence.trust, evidence.agreement)
        )
        placement = _on_the_wall(candidate, frame, theirs)
        yield Loan(frame, placement, candidate.moves, own, shares[0], trust > 0.5, agreement)


def _correction(
    srgb: Pixels, hole: Mask, known: Mask, sums: Pixels, pulls: Pixels, most: float
) -> Pixels:
    """Soften the steps in tone at the seams, lean toward the consensus, and meet the rim."""
    narrow, broad = sums[..., :3] / sums[..., 3:].clip(1e-6)
    covered = sums[0, ..., 3] > 0.05
    change = blur_within(broad - narrow, covered, 1)
    change += FORMS_TO_CONSENSUS * blur(pulls, 1) + TONE_TO_CONSENSUS * blur(pulls, 3)
    # The nearest pixels may be part plaster, so the light is read a little further out.
    ring = covered & known & dilate(hole, 4) & ~dilate(hole, 1)
    if not ring.any():
        return change
    difference = srgb - narrow - change
    # Where the drawing differs, the difference is not one of light.
    middle = np.median(difference[ring], axis=0)
    limit = 2 * np.median(np.abs(difference[ring] - middle), axis=0)
    light = blur_within(difference.clip(middle - limit, middle + limit), ring, 3)
    return change + _at_most(interpolate(light, ~ring), most)


def _at_most(changes: Pixels, levels: float) -> Pixels:
    """A larger change would make a colour that is nowhere on the wall."""
    return changes * (levels / np.abs(changes).max(axis=-1, keepdims=True).clip(levels))
