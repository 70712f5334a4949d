"""Straight bands and edges, which go into a hole on one side and come out on the other.

Each pixel of the hole lies on a chord in every direction. A chord follows a band if the paint is
alike at its two ends, and unlike that at the ends of the chords beside it.
"""

import cv2
import numpy as np

from engine.imaging.raster import blur_within, ramp
from engine.imaging.rects import Pixels
from engine.murals.filling.analogy.pieces import Piece
from engine.murals.filling.analogy.placements import points_in
from engine.murals.filling.analogy.stacks import smooth

DIRECTIONS = 36
STRIDES = 7  # from a pixel to the rim, each as long as the hole is deep there
BEYOND = {1: 1.0, 4: 1.0, 8: 0.8}  # reduced px past the rim at which paint is read, and its weight
ACROSS = 4.0  # reduced px; the blur within which chords are beside each other
NOISE = 60  # squared levels
SHARPNESS = 15  # the higher, the more wholly one direction prevails
PROVEN = 0.42, 0.68  # the share of the variance that lies between chords, not along them


def crossing_bands(piece: Piece) -> tuple[Pixels, Pixels]:
    """For the N pixels of the hole: N×4 features along the best chords, and how sure they are."""
    lengths, ends, spreads, is_whole = _chords(piece)
    mean = ends.mean(axis=0)
    along = spreads.mean(axis=0) + _squared(ends[0] - mean)
    terms = np.concatenate([mean, np.dstack([_squared(mean), along, np.ones_like(along)])], 2)
    maps = np.zeros((*piece.hole.shape, terms[0].size), np.float32)
    maps[piece.hole] = (terms * is_whole[..., None]).reshape(len(terms), -1)
    sums = smooth(maps, ACROSS)[piece.hole].reshape(terms.shape)
    near = sums / (sums[..., -1:] + 1e-6)
    between = (near[..., 4] - _squared(near[..., :4])).clip(0)
    proof = is_whole * between / (between + near[..., 5] + NOISE)
    best = proof.max(axis=1, keepdims=True)
    says = np.exp(SHARPNESS * (proof - best))
    nearness = (lengths[::-1] + 1) / (lengths.sum(axis=0) + 2)
    features = np.einsum("end,endc->nc", nearness * says, ends) / says.sum(axis=1, keepdims=True)
    return features, ramp(best, *PROVEN)


def _chords(piece: Piece) -> tuple[Pixels, Pixels, Pixels, Pixels]:
    """Each end's distance, features and variance, 2×N×D; and whether both ends are on paint."""
    angles = np.arange(2 * DIRECTIONS).reshape(2, 1, -1) * np.pi / DIRECTIONS
    ways = np.array([np.cos(angles), np.sin(angles)], np.float32)
    starts = points_in(piece.hole).T[:, None, :, None].astype(np.float32)
    lengths = np.zeros((2, np.count_nonzero(piece.hole), DIRECTIONS), np.float32)

    def read(picture: Pixels, beyond: int = 0) -> Pixels:
        xs, ys = (starts + (lengths + beyond) * ways).reshape(2, 2 * DIRECTIONS, -1)
        values = cv2.remap(picture, xs, ys, cv2.INTER_LINEAR)  # 0 beyond the edge
        return values.reshape(*lengths.shape, *picture.shape[2:])

    for _ in range(STRIDES):
        lengths += read(piece.depth)
    paint, known = blur_within(piece.features, piece.known, 0.7), piece.known.astype(np.float32)
    values = np.stack([read(paint, each) for each in BEYOND])
    weights = np.stack([(read(known, at) > 0.5) * np.float32(w) for at, w in BEYOND.items()])
    shares = (weights + 1e-6) / (weights + 1e-6).sum(axis=0)
    ends = np.einsum("s...,s...c->...c", shares, values)
    spreads = (shares * _squared(values - ends)).sum(axis=0)
    return lengths, ends, spreads, weights[0].all(axis=0)


def _squared(features: Pixels) -> Pixels:
    return np.einsum("...c,...c->...", features, features)
