"""Telling a true repeat from a chance likeness, by its lines and not by its colours.

Without the judge, a candidate is trusted alone if its lines agree with the wall's all round the
loss. One band or edge proves only itself, so any other is trusted only where a second draws the
same thing. Agreements run from -1 to 1.
"""

import numpy as np

from engine.imaging.raster import ramp
from engine.imaging.rects import Mask, Pixels
from engine.murals.filling.analogy.bands import crossing_bands
from engine.murals.filling.analogy.pieces import MARGIN, Piece
from engine.murals.filling.analogy.placements import grid
from engine.murals.filling.analogy.search import SECTORS, sectors_of
from engine.murals.filling.analogy.stacks import length, product, smooth

DRAWING = 2.5  # reduced px; the drawing is the lightness less this blur of it
NOISE = 10  # squared levels
GUIDE_WEIGHT = np.float32(4)  # of a guide line's pixel, beside one of paint
ALL_ROUND = 0.3, 0.42  # agreement in the middling sector, over which trust rises
SOMEWHERE = 0.12, 0.2  # the same for the agreement of one that is borne out
BORNE_OUT = 0.35, 0.55  # and for its agreement with the other, in the hole
ONE_SIDED = 0.6  # so much more is asked if none of the rim is paint
LEAD = 0.12, 0.2  # in agreement all round, over every other part of the wall
BROKEN, MOST_BROKEN = 45, (0.15, 0.22)  # levels from a band; and the share of the hole that is so
WITNESSES = 6  # the likeliest candidates, which are compared with each other


def agreement_of(piece: Piece, features: Pixels, unseen: Pixels) -> Pixels:
    """Each candidate's agreement with the wall near each pixel."""
    shared, total = _compared(piece, features, unseen)
    overall = shared.sum(axis=(0, 1)) / (total.sum(axis=(0, 1)) + 200 * NOISE)
    near, weight = (smooth(each, 0.8 * piece.radius) for each in (shared, total))
    return (overall + (near + overall) / (weight + 1)) / 2  # far from the rim, just `overall`


def trust_by_rule(piece: Piece, features: Pixels, unseen: Pixels, overlaps: Pixels) -> Pixels:
    """From 0 for a chance likeness to 1 for a true repeat."""
    handicap = ONE_SIDED * (1 - piece.enclosure) * (1 - np.exp(-piece.depth / 3))[..., None]
    alone = ramp(_all_round(piece, *_compared(piece, features, unseen)) - handicap, *ALL_ROUND)
    likely = ramp(agreement_of(piece, features, unseen) - handicap, *SOMEWHERE)
    drawing = _drawing(features) * (1 - unseen)
    return np.maximum(alone, _borne_out(piece, drawing, likely, overlaps < 0.5))


def unrivalled(piece: Piece, features: Pixels, unseen: Pixels, overlaps: Pixels) -> Pixels:
    """From 0 to 1 for a candidate that agrees all round, as no other part of the wall does."""
    alike = _all_round(piece, *_compared(piece, features, unseen))
    lead = alike - np.where(overlaps < 0.1, alike, 0).max(axis=1)
    lone = ramp(alike - ONE_SIDED * (1 - piece.enclosure), *ALL_ROUND) * ramp(lead, *LEAD)
    if lone.any():  # a figure that stands before a long band fits so too, but breaks the band
        bands, sureness = crossing_bands(piece)
        apart = length(features[piece.hole] - bands[:, None]) > BROKEN
        lone *= 1 - ramp((sureness * apart).mean(axis=0), *MOST_BROKEN)
    return lone


def _drawing(features: Pixels) -> Pixels:
    lightness = features[..., 0].copy()
    return lightness - smooth(lightness, DRAWING)


def _weights(piece: Piece) -> Pixels:
    """A candidate was fitted to the nearest pixels, so the farther ones count for more."""
    ring = (piece.original & (piece.distance <= MARGIN)) * (piece.distance / 4).clip(0, 1)
    return ring + GUIDE_WEIGHT * piece.lines


def _compared(piece: Piece, features: Pixels, unseen: Pixels) -> tuple[Pixels, Pixels]:
    """The energy that each candidate's drawing shares with the wall's, and all that they have."""
    ours, theirs = _drawing(piece.features[:, :, None]), _drawing(features)
    weights = _weights(piece)[..., None]
    seen = (1 - unseen) * weights
    hidden = 0.3 * (2 * ours**2 + NOISE) * weights * unseen
    return 2 * ours * theirs * seen, (ours**2 + NOISE + theirs**2) * seen + hidden


def _all_round(piece: Piece, shared: Pixels, total: Pixels) -> Pixels:
    """Each candidate's median agreement, over the sectors that have paint."""
    where = _weights(piece)
    sectors = sectors_of((grid(where.shape) - piece.centre).reshape(-1, 2))
    members = (sectors == np.arange(SECTORS)[:, None]).astype(np.float32)
    amounts = np.bincount(sectors, where.ravel(), SECTORS)
    members = members[amounts >= amounts.max() / 4]
    alike, whole = (product(members, each.reshape(where.size, -1)) for each in (shared, total))
    return np.median(alike / (whole + 20 * NOISE), axis=0)


def _borne_out(piece: Piece, drawing: Pixels, likely: Pixels, independent: Mask) -> Pixels:
    """Where a likely candidate draws what another does, from another part of the wall."""
    trust, merits = np.zeros_like(likely), likely[piece.hole].mean(axis=0)
    best = [k for k in np.argsort(-merits, kind="stable")[:WITNESSES] if merits[k] > 0]
    if len(best) > 1:
        lines, apart = drawing[..., best], independent[np.ix_(best, best)]
        pairs = (lines[..., None] * lines[:, :, None]).reshape(*lines.shape[:2], -1)
        products = smooth(pairs, 0.35 * piece.radius).reshape(*lines.shape, -1)
        energy = np.einsum("...kk->...k", products) + NOISE
        alike = ramp(2 * products / (energy[..., None] + energy[:, :, None]), *BORNE_OUT)
        trust[..., best] = likely[..., best] * (alike * apart * likely[:, :, None, best]).max(
            axis=3
        )
    return trust
