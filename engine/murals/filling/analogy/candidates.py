"""Weighing candidates: how well each meets the ring."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from engine.imaging.raster import ramp
from engine.imaging.rects import Pixels
from engine.murals.filling.analogy.pieces import Offer, Piece
from engine.murals.filling.analogy.placements import Placement, Points, grid, sampled
from engine.murals.filling.analogy.stacks import length, product, smooth, spread
from engine.murals.filling.analogy.trust import agreement_of

AGREEMENT_WEIGHT = 0.6  # in the misfit
ITSELF = 8  # reduced px; beside a mirror's axis, the wall would be compared with itself
TONE_SHARE, MOST_TONE = 0.3, 15  # of a candidate's difference in tone, which is forgiven


class Candidate(NamedTuple):
    """One way to lay the offer over a piece."""

    placement: Placement
    moves: Points | None = None  # made before the placement

    def places(self, shape: tuple[int, ...]) -> Points:
        """Where each pixel of the piece comes from."""
        own = grid(shape)
        return cv2.transform(own if self.moves is None else own + self.moves, self.placement[:2])


class Evidence(NamedTuple):
    """What is known of K candidates at each pixel of a piece: H×W×K, or H×W×K×4."""

    features: Pixels
    unfit: Pixels  # from 0 to 1
    unseen: Pixels  # the same, for what proves nothing: it is lost, or is the very same paint
    errors: Pixels  # against the piece's own features
    misfit: Pixels  # on the nearer parts of the ring
    agreement: Pixels  # of its drawing with the wall's, well beyond where it was fitted
    trust: Pixels  # from 0 for a chance likeness to 1 for a true repeat, once judged

    @property
    def closeness(self) -> Pixels:
        """From 0 to 1 for a repeat that is as good as a tracing."""
        return self.trust * ramp(self.agreement, 0.5, 0.85)

    def only(self, chosen: Sequence[int]) -> "Evidence":
        """That of some of the candidates."""
        return Evidence(*(each[:, :, chosen] for each in self))

    def beside(self, other: "Evidence") -> "Evidence":
        """That of these candidates, then the others."""
        return Evidence(*(np.concatenate(both, axis=2) for both in zip(self, other, strict=True)))


def weigh(piece: Piece, offer: Offer, candidates: Sequence[Candidate]) -> Evidence:
    """Lay each candidate over the piece, and compare the two where the piece is known."""
    shape, ring = piece.hole.shape, piece.ring[..., None]
    places = np.stack([each.places(shape) for each in candidates], axis=2).reshape(shape[0], -1, 2)
    features = sampled(offer.features, places).reshape(*shape, -1, 4).astype(np.float32)
    soundness = cv2.remap(offer.soundness, places, None, cv2.INTER_LINEAR)  # 0 beyond the edge
    lost, unfit = (1 - each.reshape(*shape, -1) for each in cv2.split(soundness))
    difference = piece.features[:, :, None] - features
    tone = product(piece.ring.reshape(1, -1), difference.reshape(ring.size, -1)).reshape(-1, 4) / (
        piece.ring.sum() + 1e-6
    )
    tone = TONE_SHARE * tone.clip(-MOST_TONE, MOST_TONE)
    errors = length(difference - tone)
    errors += lost * (errors.mean() - errors).clip(0)  # what is lost cannot be said to fit
    own = grid(shape) + piece.corner.astype(np.float32)
    away = cv2.split(cv2.absdiff(places, own.repeat(len(candidates), axis=1)))
    unseen = np.maximum(lost, np.maximum(*away).reshape(lost.shape) < ITSELF)
    agreement = agreement_of(piece, features, unseen)
    misfit = spread(errors, ring, 0.55 * piece.radius) * np.exp(-AGREEMENT_WEIGHT * agreement)
    misfit += (misfit + errors.mean()) * 2 * smooth(unfit * piece.hole[..., None], 2)
    trust = np.zeros_like(unfit)
    return Evidence(features + tone, unfit, unseen, errors, misfit + 1e-3, agreement, trust)
