"""What a hole would hold if the plain grounds round it, and their straight edges, went on."""

import numpy as np

from engine.imaging.raster import blur_within
from engine.imaging.rects import Pixels
from engine.murals.filling.analogy.bands import crossing_bands
from engine.murals.filling.analogy.pieces import Piece
from engine.murals.filling.analogy.placements import points_in
from engine.murals.filling.analogy.stacks import product

SAMPLES = 160
ALIKE = 25.0  # levels; features that differ by less belong to one ground
MAJORITY = 8  # the higher, the more wholly one ground prevails at each place
PLAIN_DEPTH = 12.0  # reduced px, by which plainness counts as much as nearness
FALLOFF = 1.5  # of a sample's say, as a power of its squared distance


def continued_grounds(piece: Piece) -> Pixels:
    """The piece's features, with bands carried across the hole and plain grounds between them."""
    features, (bands, sureness) = _prevailing(piece), crossing_bands(piece)
    features[piece.hole] += sureness * (bands - features[piece.hole])
    return features


def _prevailing(piece: Piece) -> Pixels:
    """Each pixel of the hole takes the ground that prevails near it.

    A mean of the ring would be a colour that is nowhere on the wall.
    """
    ring, hole = points_in(piece.known & (piece.distance <= 4)), points_in(piece.hole)
    features = piece.features.copy()
    if len(ring):
        ring = np.random.default_rng(0).permutation(ring)[:SAMPLES]
        values = blur_within(piece.features, piece.known, 1)[ring[:, 1], ring[:, 0]]
        alike = np.exp(-_squared_distances(values, values) / (2 * ALIKE**2))
        nearness = (_squared_distances(hole, ring) + 9) ** -FALLOFF
        nearness /= nearness.sum(axis=1, keepdims=True)
        support = product(nearness, alike) * alike.mean(axis=0)
        # Deep in the hole the plainer ground wins, since the busier has motifs of its own.
        plainness = 1 / (1 + values[:, 3] / (np.median(values[:, 3]) + 1))
        support *= plainness ** (piece.depth[piece.hole, None] / PLAIN_DEPTH).clip(0, 2)
        says = nearness * (support / support.max(axis=1, keepdims=True)) ** MAJORITY
        features[piece.hole] = product(says, values) / says.sum(axis=1, keepdims=True)
    return features


def _squared_distances(first: Pixels, second: Pixels) -> Pixels:
    first, second = first.astype(np.float32), second.astype(np.float32)
    return (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * product(first, second.T)
