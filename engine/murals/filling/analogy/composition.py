"""Composing one piece of a loss from the best candidates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.imaging.rects import Pixels
from engine.murals.filling.analogy import seams, search
from engine.murals.filling.analogy.alignment import aligned, bend
from engine.murals.filling.analogy.candidates import (
    Candidate,
    Evidence,
    consensus,
    length,
    smooth,
    weigh,
)
from engine.murals.filling.analogy.grounds import continued_grounds
from engine.murals.filling.analogy.pieces import Offer, Piece
from engine.murals.filling.analogy.placements import Placement, Points, sampled
from engine.murals.filling.analogy.scanning import Indices

BENT, KEPT = 10, 28  # of the best candidates
USABLE = 0.4
SLACK = 14  # reduced px by which a user's aim may be off
# What a pixel pays for a candidate:
UNFIT = 500.0  # if its paint is lost or forbidden
MISFIT = 0.7  # for meeting the ring worse than the best does
DISSENT = 0.1  # for differing from the consensus
SALIENCE, STRIKING = 0.6, 20.0  # more, and with the square, unless it is a true repeat
MISMATCH = 1.5  # for differing from the paint just outside
QUIET_MISFIT = 0.1
STRANGER = 6.0
LICENCE = 1.0


class Composition(NamedTuple):
    """Which candidate each pixel of a piece takes."""

    candidates: list[Candidate]
    evidence: Evidence
    labels: Indices  # H×W; -1 outside the hole, and where there is no paint to be had
    expected: Pixels


def from_repeats(piece: Piece, offer: Offer, corner: Points, quiet: bool) -> Composition | None:
    """Search the offer, in which the piece lies at `corner`. A `quiet` fill trusts no repeat."""
    found = [Candidate(each) for each in aligned(piece, offer, list(search.repeats(piece, offer)))]
    found = [
        c
        for c in found
        if sampled(offer.fitness, c.places(piece.hole.shape))[piece.hole].mean() > USABLE
    ]
    if not found:
        return _with_grounds(piece, offer, corner, [], None, continued_grounds(piece))
    evidence = weigh(piece, offer, found)
    ranks = _ranked(piece, evidence)[:KEPT]
    found, evidence = [found[k] for k in ranks], evidence.only(ranks)
    if quiet:
        evidence = evidence._replace(trust=0 * evidence.trust)
    trusted = [k for k in range(len(found)) if evidence.trust[piece.hole, k].mean() > 0.5][:BENT]
    if trusted:
        bent = [
            Candidate(found[k].placement, bend(piece, offer, found[k].placement)) for k in trusted
        ]
        rest = [k for k in range(len(found)) if k not in trusted]
        found = bent + [found[k] for k in rest]
        evidence = weigh(piece, offer, bent).beside(evidence.only(rest))
    return _with_grounds(piece, offer, corner, found, evidence, consensus(piece, evidence))


def from_source(piece: Piece, offer: Offer, aim: Placement) -> Composition:
    """Take the paint that the user has pointed to, wherever it survives."""
    lead = search.Lead(search.near(piece, offer, aim, SLACK), search.WINDOWS[0])
    (placement,) = aligned(piece, offer, [lead])
    candidates = [Candidate(placement, bend(piece, offer, placement))]
    evidence = weigh(piece, offer, candidates)
    evidence = evidence._replace(trust=np.ones_like(evidence.trust))
    labels = np.where(piece.hole & (evidence.unfit[..., 0] < 0.5), 0, -1)
    return Composition(candidates, evidence, labels, evidence.features[:, :, 0])


def _ranked(piece: Piece, evidence: Evidence) -> Sequence[int]:
    """The candidates, those that lead somewhere in the hole first."""
    misfit = (evidence.misfit * (1 + 10 * evidence.unfit))[piece.hole]
    return np.argsort(-((misfit.min(axis=1, keepdims=True) / misfit) ** 8).sum(axis=0)).tolist()


def _with_grounds(
    piece: Piece,
    offer: Offer,
    corner: Points,
    found: list[Candidate],
    evidence: Evidence | None,
    expected: Pixels,
) -> Composition | None:
    """Add patches of the ground near by, for where no repeat serves, and cut the seams."""
    if plain := [Candidate(each) for each in search.grounds(piece, offer, expected, corner)]:
        more = weigh(piece, offer, plain)
        more = more._replace(trust=0 * more.trust)
        found, evidence = found + plain, evidence.beside(more) if evidence else more
    if evidence is None:
        return None
    trust, depth = evidence.trust, piece.depth[..., None]
    dissent = smooth(length(evidence.features - expected[:, :, None]), 1)
    behind = evidence.misfit - evidence.misfit.min(axis=2, keepdims=True)
    relevance = np.maximum(trust.max(axis=2, keepdims=True), np.exp(-depth / 3))
    stranger = (np.arange(len(found)) < len(found) - len(plain)) * (1 - trust) * (1 - relevance)
    salience = (1 - LICENCE * trust) * (dissent / STRIKING).clip(0, 3)
    inside = (
        UNFIT * evidence.unfit
        + STRANGER * stranger
        + MISFIT * behind * (QUIET_MISFIT + (1 - QUIET_MISFIT) * relevance)
        + (DISSENT + SALIENCE * salience) * dissent
    )
    area = piece.hole | (piece.known & (piece.distance < 1.5))
    labels = np.full(area.shape, -1)
    costs = np.where(piece.hole[..., None], inside, MISMATCH * evidence.errors)
    labels[area] = seams.choose(costs, evidence.features, area)
    labels[~piece.hole | (picked(evidence.unfit, labels) > 0.5)] = -1
    return Composition(found, evidence, labels, expected)


def picked(values: Pixels, labels: Indices) -> Pixels:
    """From H×W×K `values`, each pixel's under its label."""
    return values[(*np.indices(labels.shape, sparse=True), labels)]
