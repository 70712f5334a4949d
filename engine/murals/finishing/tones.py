"""The mean colour of each separate loss, however many tiles it crosses."""

from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from engine.caching import Cache
from engine.imaging.fill import Fill, FilledTile
from engine.imaging.rects import Mask, Pixels, Rect

Piece = tuple[Rect, int]  # a tile, and a label within it


class Pieces(NamedTuple):
    """The parts of losses that lie in one tile."""

    totals: Pixels  # for each label: the sums of its channels, then its area
    edges: Pixels  # for each filled pixel on the tile's border: x, y, label


def labels_of(mask: Mask) -> Pixels:
    """A number from 1 for each connected part of `mask`."""
    return cv2.connectedComponents(mask.view(np.uint8))[1]


class Tones:
    """Measures a tile again only when it has changed."""

    def __init__(self) -> None:
        self._pieces: Cache[Hashable, Pieces] = Cache(megabytes=64)

    def of(self, fill: Fill) -> dict[Rect, Pixels]:
        """For each tile, the colour of each of its labels, in the file's own values."""
        pieces = {f: self._pieces.get(t, partial(_pieces, f, t)) for f, t in fill.tiles.items()}
        totals = {frame: each.totals.copy() for frame, each in pieces.items()}
        for loss in _joined(pieces):
            total = sum(pieces[frame].totals[label] for frame, label in loss)
            for frame, label in loss:
                totals[frame][label] = total
        return {frame: sums[:, :-1] / sums[:, -1:].clip(1) for frame, sums in totals.items()}


def _pieces(frame: Rect, tile: FilledTile) -> Pieces:
    mask = tile.mask
    labels = labels_of(mask)
    columns = [*tile.values.T, np.ones(tile.area)]
    totals = np.stack([np.bincount(labels[mask], column) for column in columns], axis=1)
    labels[1:-1, 1:-1] = 0
    y, x = np.nonzero(labels)
    return Pieces(totals, np.stack([x + frame.left, y + frame.top, labels[y, x]], axis=1))


def _joined(pieces: dict[Rect, Pieces]) -> list[set[Piece]]:
    """The groups of pieces that touch across the borders of tiles."""
    from scipy.cluster.hierarchy import DisjointSet  # slow to load, and only this finish needs it

    owners = {
        (x, y): (frame, n) for frame, each in pieces.items() for x, y, n in each.edges.tolist()
    }
    groups = DisjointSet(owners.values())
    for (x, y), piece in owners.items():
        for neighbour in [(x + 1, y - 1), (x + 1, y), (x + 1, y + 1), (x, y + 1)]:
            groups.merge(piece, owners.get(neighbour, piece))
    return [group for group in groups.subsets() if len(group) > 1]
