"""Composing one piece of a loss from the best candidates."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from engine.imaging.rects import Pixels
from engine.murals.filling.analogy import seams, search
from engine.murals.filling.analogy.alignment import aligned, bend
from engine.murals.filling.analogy.candidates import Candidate, Evidence, weigh
from engine.murals.filling.analogy.grounds import continued_grounds
from engine.murals.filling.analogy.judging import consensus, judged, meeting_the_rim
from engine.murals.filling.analogy.pieces import Offer, Piece
from engine.murals.filling.analogy.placements import Placement, sampled
from engine.murals.filling.analogy.scanning import Indices
from engine.murals.filling.analogy.stacks import length, picked, smooth
from engine.networks.loading import LoadedNetwork

BENT, KEPT = 6, 16  # of the best candidates
WORTH_BENDING = 0.18  # agreement
SLACK = 12  # the most reduced px by which a user's aim may be off
USABLE = 0.4  # the least share of the hole that a candidate must have paint for
# By a moderate loss's depth, the agreement at which a repeat fills it better than the model does.
CLOSE = [5, 12], [0.5, 0.4]
# What a pixel pays for a candidate:
UNFIT = 500.0  # if its paint is lost or forbidden
MISFIT, QUIET_MISFIT = 0.7, 0.07  # for meeting the ring badly; less, far from any evidence
DISSENT = 0.1  # for differing from what is expected
SALIENCE, STRIKING = 0.6, 20.0  # and with the square of that, for catching the eye
LICENCE = 0.6  # the share of which a true repeat is spared; a close one is spared it all
MARKS = 0.03  # for each squared level of lines and blots that are not expected
STRANGER = 6.0  # if it is neither a repeat nor from the ground near by
MISMATCH = 1.5  # for differing from the paint just outside the hole


class Composition(NamedTuple):
    """Which candidate each pixel of a piece takes."""

    candidates: list[Candidate]
    evidence: Evidence
    labels: Indices  # H×W; -1 outside the hole, and where there is no paint to be had
    expected: Pixels


def from_the_wall(
    piece: Piece, offer: Offer, quiet: bool, judge: LoadedNetwork | None
) -> Composition | None:
    """From repeats where there are any, and elsewhere from the grounds near by.

    A `quiet` fill takes only the grounds.
    """
    found: list[Candidate] = []
    evidence, expected = None, continued_grounds(piece)
    if not quiet and (listed := shortlist(piece, offer)):
        found, (evidence, expected) = listed[0], judged(piece, *listed, expected, judge)
    strangers = len(found)
    is_covered = evidence and evidence.trust[piece.hole].max(axis=1).min() == 1
    if plain := [] if is_covered else [*map(Candidate, search.grounds(piece, offer, expected))]:
        more = weigh(piece, offer, plain)
        found, evidence = found + plain, evidence.beside(more) if evidence else more
    if not evidence:
        return None
    return Composition(found, evidence, _labels(piece, evidence, expected, strangers), expected)


def from_close_repeats(piece: Piece, offer: Offer) -> Composition | None:
    """A quicker search, which gives nothing unless it is sure."""
    if not (found := _usable(piece, offer, search.repeats(piece, offer, thorough=False))):
        return None
    evidence = weigh(piece, offer, found)
    agreements = evidence.agreement[piece.hole].mean(axis=0)
    if not (close := np.flatnonzero(agreements > np.interp(piece.radius, *CLOSE)).tolist()):
        return None
    found, evidence = [found[k] for k in close], evidence.only(close)
    evidence = evidence._replace(trust=1 - evidence.unfit)
    expected = meeting_the_rim(piece, evidence, consensus(evidence))
    return Composition(found, evidence, _labels(piece, evidence, expected, 0), expected)


def from_source(piece: Piece, offer: Offer, aim: Placement, by_hand: bool) -> Composition:
    """Take the paint that the user has pointed to, wherever it survives.

    It is moved to fit the ring only if it is like the ring, and less if it is one of ours.
    """
    candidates = [Candidate(aim)]
    slack = int(np.clip(piece.radius / 2, 3, SLACK)) if by_hand else 1
    if (rough := search.near(piece, offer, aim, slack)) is not None:
        (placement,) = aligned(piece, offer, [search.Lead(rough, search.WINDOWS[0])])
        candidates = [Candidate(placement, bend(piece, offer, placement))]
    evidence = weigh(piece, offer, candidates)
    evidence = evidence._replace(trust=np.ones_like(evidence.trust))
    labels = np.where(piece.hole & (evidence.unfit[..., 0] < 0.5), 0, -1)
    return Composition(candidates, evidence, labels, evidence.features[:, :, 0])


def _usable(piece: Piece, offer: Offer, leads: Iterable[search.Lead]) -> list[Candidate]:
    found = (Candidate(each) for each in aligned(piece, offer, leads))
    return [
        each
        for each in found
        if sampled(offer.soundness, each.places(piece.hole.shape))[piece.hole, 1].mean() > USABLE
    ]


def shortlist(piece: Piece, offer: Offer) -> tuple[list[Candidate], Evidence] | None:
    """The candidates that lead somewhere in the hole. The likeliest are first, and bent to fit."""
    if not (found := _usable(piece, offer, search.repeats(piece, offer, thorough=True))):
        return None
    evidence = weigh(piece, offer, found)
    misfit = (evidence.misfit * (1 + 10 * evidence.unfit))[piece.hole]
    lead = ((misfit.min(axis=1, keepdims=True) / misfit) ** 8).sum(axis=0)
    ranked = np.argsort(-lead)[:KEPT].tolist()
    likely = [k for k in ranked if evidence.agreement[piece.hole, k].mean() > WORTH_BENDING][:BENT]
    rest = [k for k in ranked if k not in likely]
    bent = [Candidate(found[k].placement, bend(piece, offer, found[k].placement)) for k in likely]
    evidence = evidence.only(rest)
    if bent:
        evidence = weigh(piece, offer, bent).beside(evidence)
    return bent + [found[k] for k in rest], evidence


def _labels(piece: Piece, evidence: Evidence, expected: Pixels, strangers: int) -> Indices:
    """The cheapest choice, seams and all. The first `strangers` candidates come from afar."""
    trust, depth = evidence.trust, piece.depth[..., None]
    dissent = smooth(length(evidence.features - expected[:, :, None]), 1)
    behind = evidence.misfit - evidence.misfit.min(axis=2, keepdims=True)
    relevance = np.maximum(trust.max(axis=2, keepdims=True), np.exp(-depth / 3))
    licence = trust * (LICENCE + (1 - LICENCE) * evidence.closeness)
    salience = (1 - licence) * (dissent / STRIKING).clip(0, 3)
    inside = (
        UNFIT * evidence.unfit
        + (QUIET_MISFIT + (MISFIT - QUIET_MISFIT) * relevance) * behind
        + (DISSENT + SALIENCE * salience) * dissent
    )
    inside += (
        MARKS * (1 - evidence.closeness) * (1 - np.exp(-depth / 3)) * _marks(evidence, expected)
    )
    inside[..., :strangers] += STRANGER * (1 - trust[..., :strangers]) * (1 - relevance)
    area = piece.hole | (piece.known & (piece.distance < 1.5))
    area |= piece.lines
    labels = np.full(area.shape, -1)
    costs = np.where(piece.hole[..., None], inside, MISMATCH * evidence.errors)
    costs[piece.lines] = 0  # or scraps of other lines would be brought in to match them
    labels[area] = seams.choose(costs, evidence.features, area)
    labels[~piece.hole | (picked(evidence.unfit, labels) > 0.5)] = -1
    return labels


def _marks(evidence: Evidence, expected: Pixels) -> Pixels:
    """The energy of what each candidate draws unasked. Grain is even, so it does not count."""
    lines = evidence.features[..., 0] - expected[..., :1]
    roughness = evidence.features[..., 3].copy()
    blots = (roughness - np.minimum(smooth(roughness, 3), expected[..., 3:])).clip(0)
    return smooth((lines - smooth(lines, 2)) ** 2 + blots**2, 1)
