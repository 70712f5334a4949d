"""Weighing candidates: how well each meets the ring, and whether it is a true repeat."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from engine.imaging.rects import Pixels
from engine.murals.filling.analogy.pieces import MARGIN, Offer, Piece
from engine.murals.filling.analogy.placements import Placement, Points, grid, sampled

DRAWING = 2.5  # reduced px; the drawing is the lightness less this blur of it
GUIDE_WEIGHT = np.float32(4)  # of a guide line's pixel in the agreement, beside one of paint
ITSELF = 8  # reduced px; a pixel that comes from nearer is no evidence
# A candidate's agreement with the drawing round the loss runs from -1 to 1.
DOUBTED = 0.2  # chance reaches this
ONE_SIDED = 0.6  # and this much more, if none of the rim were paint
BENEFIT = 0.1  # so much above chance makes it a true repeat
LIKELY = 0.1  # above this it can bear another out
CORROBORATION = 0.4  # which is worth so much, if the two agree wholly in the hole
AGREEMENT_WEIGHT = 0.6  # in the misfit
TEMPERATURE = 0.12  # a candidate whose misfit is this much above the best's has 1/e of its say
OUTLYING = 50.0  # levels from the consensus, at which a repeat has half of its say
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
    tone = np.tensordot(piece.ring, difference, 2) / (piece.ring.sum() + 1e-6)
    tone = TONE_SHARE * tone.clip(-MOST_TONE, MOST_TONE)
    errors = length(difference - tone)
    errors += lost * (errors.mean() - errors).clip(0)  # what is lost cannot be said to fit
    drawing = features[..., 0] - smooth(features[..., 0].copy(), DRAWING)
    places = places.reshape(*shape, -1, 2)
    # Beside a mirror's axis the wall is compared with itself, which proves nothing.
    away = np.abs(places - (grid(shape) + piece.corner.astype(np.float32))[:, :, None])
    agreement = _agreement(
        piece, drawing, np.maximum(lost, np.maximum(away[..., 0], away[..., 1]) < ITSELF)
    )
    support = CORROBORATION * _corroboration(piece, drawing, lost, agreement, places)
    misfit = spread(errors, ring, 0.55 * piece.radius) * np.exp(-AGREEMENT_WEIGHT * agreement)
    misfit += (misfit + errors.mean()) * 2 * smooth(unfit * piece.hole[..., None], 2)
    doubted = DOUBTED + ONE_SIDED * (1 - piece.enclosure) * (1 - np.exp(-piece.depth / 3))
    trust = ((agreement + support - doubted[..., None]) / BENEFIT).clip(0, 1) * (1 - unfit)
    return Evidence(features + tone, unfit, errors, misfit + 1e-3, agreement, trust)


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
    mean[..., :3] += np.exp(-depth / 1.5) * (piece.features - mean)[..., :3]
    doubt *= 1 - np.exp(-depth / GROUNDS_DEPTH)
    return np.where(piece.known[..., None], piece.features, mean + doubt * (grounds - mean))


def _weighted(features: Pixels, says: Pixels) -> Pixels:
    return (says[:, :, None] @ features)[:, :, 0] / says.sum(axis=2, keepdims=True)


def length(differences: Pixels) -> Pixels:
    """The size of each difference in features, with a floor for noise."""
    return np.sqrt(np.einsum("...c,...c->...", differences, differences) + 4)


def smooth(values: Pixels, sigma: float) -> Pixels:
    """A Gaussian blur of H×W×K `values`. On so small a picture, matrices are quickest."""
    down, across = (_gaussian(side, sigma) for side in values.shape[:2])
    return across @ (down @ values.reshape(len(values), -1)).reshape(values.shape)


def _gaussian(side: int, sigma: float) -> Pixels:
    places = np.arange(side, dtype=np.float32) / np.float32(sigma)
    weights = np.exp(-(np.subtract.outer(places, places) ** 2 / 2).clip(0, 20))
    return weights / weights.sum(axis=1, keepdims=True)


def spread(values: Pixels, weights: Pixels, sigma: float) -> Pixels:
    """A weighted local mean, which widens until it has something to go on."""
    both = np.dstack([values * weights, weights])
    sums = smooth(both, sigma) + 0.02 * smooth(both, 2.5 * sigma) + 1e-4 * both.mean(axis=(0, 1))
    return sums[..., :-1] / (sums[..., -1:] + 1e-12)


def _agreement(piece: Piece, theirs: Pixels, lost: Pixels) -> Pixels:
    """A chance match fits the ring's colours. Only a repeat also has its lines, and further out."""
    where = (piece.original & (piece.distance <= MARGIN)) * (piece.distance / 4).clip(0, 1)
    where += GUIDE_WEIGHT * piece.lines
    ours = piece.features[..., :1] - smooth(piece.features[..., :1].copy(), DRAWING)
    seen, unseen = where[..., None] * (1 - lost), where[..., None] * lost
    shared = 2 * ours * theirs * seen
    total = (ours**2 + theirs**2 + 10) * seen + (0.6 * ours**2 + 3) * unseen
    local = smooth(shared, 0.8 * piece.radius) / (smooth(total, 0.8 * piece.radius) + 1e-2)
    return (local + shared.sum(axis=(0, 1)) / (total.sum(axis=(0, 1)) + 2000)) / 2


def _corroboration(
    piece: Piece, drawing: Pixels, lost: Pixels, agreement: Pixels, places: Points
) -> Pixels:
    """For each candidate, how far another likely one draws the same thing in the hole."""
    inside = piece.hole & (piece.depth >= min(3, piece.depth[piece.hole].max()))
    lines, sources = (drawing * (1 - lost))[inside], places[inside][:: inside.sum() // 16 + 1]
    products, energy = lines.T @ lines, (lines**2 + 10).sum(axis=0)
    apart = np.abs(sources[:, :, None] - sources[:, None]).max(axis=3).mean(axis=0) > 5
    likely = agreement[inside].mean(axis=0) > LIKELY
    return (2 * products / np.add.outer(energy, energy) * (apart & likely)).max(axis=1)
