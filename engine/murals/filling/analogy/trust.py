"""Telling a true repeat from a chance likeness, by its lines and not by its colours.

A candidate is trusted alone if its lines agree with the wall's all round the loss. One band or
edge proves only itself, so any other is trusted only where a second draws the same thing.
Agreements run from -1 to 1.
"""

import numpy as np

from engine.imaging.raster import ramp
from engine.imaging.rects import Pixels
from engine.murals.filling.analogy.pieces import MARGIN, Piece
from engine.murals.filling.analogy.placements import Points, grid
from engine.murals.filling.analogy.search import SECTORS, sectors_of
from engine.murals.filling.analogy.stacks import product, smooth

DRAWING = 2.5  # reduced px; the drawing is the lightness less this blur of it
NOISE = 10  # squared levels
GUIDE_WEIGHT = np.float32(4)  # of a guide line's pixel, beside one of paint
ITSELF = 8  # reduced px; a pixel that comes from nearer is no evidence
ALL_ROUND = 0.16, 0.22  # agreement in the middling sector, over which trust rises
SOMEWHERE = 0.12, 0.2  # the same for the agreement of one that is borne out
BORNE_OUT = 0.25, 0.45  # and for its agreement with the other, in the hole
ONE_SIDED = 0.6  # so much more is asked if none of the rim is paint
WITNESSES = 6  # the likeliest candidates, which are compared with each other


def trust_in(
    piece: Piece, lightness: Pixels, lost: Pixels, places: Points
) -> tuple[Pixels, Pixels]:
    """Each candidate's agreement with the wall near each pixel, and the trust that it earns."""
    ours, theirs = (
        each - smooth(each, DRAWING) for each in (piece.features[..., :1].copy(), lightness)
    )
    # Beside a mirror's axis the wall is compared with itself.
    own = grid(lost.shape) + piece.corner.astype(np.float32)
    away = np.abs(places - own[:, :, None])
    unseen = np.maximum(lost, np.maximum(away[..., 0], away[..., 1]) < ITSELF)
    # A candidate was fitted to the nearest pixels, so the farther ones count for more.
    where = (piece.original & (piece.distance <= MARGIN)) * (piece.distance / 4).clip(0, 1)
    where = (where + GUIDE_WEIGHT * piece.lines)[..., None]
    shared = 2 * ours * theirs * (1 - unseen) * where
    total = (
        (ours**2 + theirs**2 + NOISE) * (1 - unseen) + 0.3 * (2 * ours**2 + NOISE) * unseen
    ) * where
    overall = shared.sum(axis=(0, 1)) / (total.sum(axis=(0, 1)) + 200 * NOISE)
    near, weight = (smooth(each, 0.8 * piece.radius) for each in (shared, total))
    agreement = (overall + (near + overall) / (weight + 1)) / 2  # far from the rim, just `overall`
    handicap = ONE_SIDED * (1 - piece.enclosure) * (1 - np.exp(-piece.depth / 3))[..., None]
    alone = ramp(_all_round(piece, where[..., 0], shared, total) - handicap, *ALL_ROUND)
    likely = ramp(agreement - handicap, *SOMEWHERE)
    return agreement, np.maximum(alone, _borne_out(piece, theirs * (1 - lost), likely, places))


def _all_round(piece: Piece, where: Pixels, shared: Pixels, total: Pixels) -> Pixels:
    """Each candidate's median agreement, over the sectors that have paint."""
    sectors = sectors_of((grid(where.shape) - piece.centre).reshape(-1, 2))
    members = (sectors == np.arange(SECTORS)[:, None]).astype(np.float32)
    amounts = np.bincount(sectors, where.ravel(), SECTORS)
    members = members[amounts >= amounts.max() / 4]
    alike, whole = (product(members, each.reshape(where.size, -1)) for each in (shared, total))
    return np.median(alike / (whole + 20 * NOISE), axis=0)


def _borne_out(piece: Piece, drawing: Pixels, likely: Pixels, places: Points) -> Pixels:
    """Where a likely candidate draws what another does, from another part of the wall."""
    trust, merits = np.zeros_like(likely), likely[piece.hole].mean(axis=0)
    best = [k for k in np.argsort(-merits, kind="stable")[:WITNESSES] if merits[k] > 0]
    if len(best) > 1:
        lines, sources = drawing[..., best], places[piece.hole][:: piece.hole.sum() // 16 + 1, best]
        apart = np.abs(sources[:, :, None] - sources[:, None]).max(axis=3).mean(axis=0) > 5
        pairs = (lines[..., None] * lines[:, :, None]).reshape(*lines.shape[:2], -1)
        products = smooth(pairs, 0.35 * piece.radius).reshape(*lines.shape, -1)
        energy = np.einsum("...kk->...k", products) + NOISE
        alike = ramp(2 * products / (energy[..., None] + energy[:, :, None]), *BORNE_OUT)
        trust[..., best] = likely[..., best] * (alike * apart * likely[:, :, None, best]).max(
            axis=3
        )
    return trust
