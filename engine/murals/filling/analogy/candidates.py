"""Weighing candidates: how well each meets the ring, and whether it is a true repeat."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from engine.imaging.raster import depth_in, ramp
from engine.imaging.rects import Pixels
from engine.murals.filling.analogy.pieces import Offer, Piece
from engine.murals.filling.analogy.placements import Placement, Points, grid, sampled
from engine.murals.filling.analogy.stacks import length, product, smooth, spread
from engine.murals.filling.analogy.trust import trust_in

AGREEMENT_WEIGHT = 0.6  # in the misfit
TEMPERATURE = 0.25  # a candidate whose misfit is this much above the best's has 1/e of its say
OUTLYING = 35.0  # levels from the consensus, at which a repeat has half of its say
GROUNDS_DEPTH = 4.0  # to which even a chance likeness carries the rim's edges on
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
    errors: Pixels  # against the piece's own features
    misfit: Pixels  # on the nearer parts of the ring
    agreement: Pixels  # of its drawing with the wall's, well beyond where it was fitted
    trust: Pixels  # from 0 for a chance likeness to 1 for a true repeat

    @property
    def closeness(self) -> Pixels:
        """From 0 to 1 for a repeat that is as good as a tracing."""
        return self.trust * ramp(self.agreement, 0.5, 0.85)

    def doubted(self) -> "Evidence":
        """The same, with no candidate taken for a repeat."""
        return self._replace(trust=np.zeros_like(self.trust))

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
    agreement, trust = trust_in(piece, features[..., 0].copy(), lost, places.reshape(*shape, -1, 2))
    misfit = spread(errors, ring, 0.55 * piece.radius) * np.exp(-AGREEMENT_WEIGHT * agreement)
    misfit += (misfit + errors.mean()) * 2 * smooth(unfit * piece.hole[..., None], 2)
    return Evidence(features + tone, unfit, errors, misfit + 1e-3, agreement, trust * (1 - unfit))


def consensus(piece: Piece, evidence: Evidence, grounds: Pixels) -> Pixels:
    """The features to expect: what good candidates share or, with no repeat, `grounds`."""
    behind = evidence.misfit / evidence.misfit.min(axis=2, keepdims=True) - 1
    doubt = 1 - evidence.trust.max(axis=2, keepdims=True)
    says = np.exp(-behind / TEMPERATURE) * (1.001 - evidence.unfit)
    mean = _weighted(evidence.features, says)
    # What only one of several repeats shows is its own damage, or its own figure.
    apart = length(evidence.features - mean[:, :, None]) / OUTLYING
    mean = _weighted(evidence.features, says / (1 + evidence.trust * apart**4))
    depth, rim = (
        piece.depth[..., None],
        (piece.ring * (piece.known & (piece.distance < 2)))[..., None],
    )
    mean += spread(piece.features - mean, rim, 1.5) * np.exp(-depth / 3)
    # Beside the rim the model's colours count too. Its roughness is always too low.
    say = np.exp(-depth_in(~piece.original)[..., None] / 1.5) * (
        1 - evidence.closeness.max(axis=2, keepdims=True)
    )
    mean[..., :3] += say * (piece.features - mean)[..., :3]
    doubt *= 1 - np.exp(-depth / GROUNDS_DEPTH)
    return np.where(piece.known[..., None], piece.features, mean + doubt * (grounds - mean))


def _weighted(features: Pixels, says: Pixels) -> Pixels:
    return (says[:, :, None] @ features)[:, :, 0] / says.sum(axis=2, keepdims=True)
