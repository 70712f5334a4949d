"""Training batches for the judge: what the search finds for a loss in a picture of a pack."""

from functools import partial
from typing import NamedTuple

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import Dataset

from engine.caching import Cache
from engine.datasets.crops import recolour
from engine.datasets.damage import Picture, paint_damage, plaster_colour
from engine.datasets.packs import Pack
from engine.datasets.repeats import repeating, tessellated
from engine.datasets.shapes import noise
from engine.imaging.fill import Fill
from engine.imaging.raster import dilate, rounded
from engine.imaging.rects import Mask, Pixels
from engine.imaging.wall import Wall
from engine.murals.filling.analogy.composition import KEPT, shortlist
from engine.murals.filling.analogy.grounds import continued_grounds
from engine.murals.filling.analogy.judging import case_of
from engine.murals.filling.analogy.pieces import Offer, Piece
from engine.murals.filling.analogy.placements import grid
from engine.murals.filling.analogy.reduction import ReducedWall
from engine.murals.smoothing import interpolate
from engine.networks.judge import Case

WALL = 416  # px, before it is reduced by half
# Shares of the walls that are made to repeat, are made mosaics, have unmarked damage, or cut the
# loss at their edge.
REPEATING, MOSAIC, DAMAGED, CUT = 0.4, 0.1, 0.3, 0.25
ECHOES, RECENT = 4, 128  # a search costs more than a step, so a recent case is used several times


class JudgingBatch(NamedTuple):
    """Cases, and the features of the paint that was lost."""

    case: Case
    truth: Tensor


class JudgingBatches(Dataset[JudgingBatch]):
    """An endless dataset of whole batches. Each depends only on the seed and its number."""

    def __init__(self, pack: Pack, side: int, size: int, seed: int) -> None:
        self.pack, self.side, self.size, self.seed = pack, side, size, seed

    def __getitem__(self, number: int) -> JudgingBatch:
        rng = np.random.default_rng([self.seed, number])
        chosen = number * self.size // ECHOES + rng.integers(RECENT, size=self.size)
        cases = [_recent.get((self, n), partial(self._case, n)) for n in chosen.tolist()]
        overlaps, *maps = (torch.cat(each) for each in zip(*cases, strict=True))
        flipped = [axis for axis in (-1, -2) if rng.random() < 0.5]
        *maps, truth = (each.flip(flipped) for each in maps)
        return JudgingBatch(Case(overlaps, *maps), truth)

    def _case(self, number: int) -> tuple[Tensor, ...]:
        rng, found = np.random.default_rng([self.seed, number, 1]), None
        while not found:
            piece, offer, truth = self._loss(rng)
            found = shortlist(piece, offer)
        candidates, evidence = found
        padded = [k % len(candidates) for k in range(KEPT)]
        candidates, grounds = [candidates[k] for k in padded], continued_grounds(piece)
        case = case_of(piece, candidates, evidence.only(padded), grounds)
        return *case, torch.from_numpy(truth).float().permute(2, 0, 1)[None]

    def _loss(self, rng: Generator) -> tuple[Piece, Offer, Pixels]:
        picture = self._picture(rng)
        if rng.random() < REPEATING:
            other: Pixels = cv2.resize(self._picture(rng), picture.shape[1::-1])
            picture = repeating(rng, picture, other)
        elif rng.random() < MOSAIC:
            picture = tessellated(rng, picture)
        truth, size = _features(picture), (picture.shape[0], picture.shape[1])
        features = truth.copy()
        if rng.random() < DAMAGED:
            damage = noise(rng, size, rng.uniform(8, 30), 3) > rng.uniform(1.6, 2.6)
            features = _features(paint_damage(rng, picture, damage, plaster_colour(rng)))
        top, left = rng.integers(np.subtract(truth.shape[:2], self.side - 1))
        at, (hole, known) = np.s_[top : top + self.side, left : left + self.side], self._hole(rng)
        lost = np.zeros(truth.shape[:2], np.bool_)
        lost[at] = ~known
        round_it = (truth if rng.random() < 0.5 else features)[at]
        features[at] = rounded(interpolate(round_it, ~known), np.uint8)
        ours, no_lines, lost = features[at].astype(np.float32), hole & False, dilate(lost, 1)
        piece = Piece(np.array([left, top]), ours, hole, known, known, no_lines)
        return piece, Offer(features, lost, lost), truth[at]

    def _picture(self, rng: Generator) -> Picture:
        whole = self.pack.draw(rng)[..., :3]
        zoom = max(rng.uniform(0.3, 0.9), 2.8 * self.side / min(whole.shape[:2]))
        side = int(WALL / zoom)
        top, left = rng.integers(np.subtract(whole.shape[:2], side).clip(0) + 1)
        part = whole[top : top + side, left : left + side]
        small = cv2.resize(part, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        return recolour(rng, small.astype(np.float32) / 255)

    def _hole(self, rng: Generator) -> tuple[Mask, Mask]:
        """A loss in the middle of a square, and what is known round it."""
        size = self.side, self.side
        places = grid(size) - self.side / 2
        radii = self.side * np.exp(rng.uniform(-2, -1.1)) * rng.uniform(0.8, 1.1, 2)
        hole = np.linalg.norm(places / radii, axis=2) + 0.15 * noise(rng, size, 10, 2) < 1
        angle, edge = rng.uniform(0, 2 * np.pi), rng.uniform(0, 16) if rng.random() < CUT else 99
        return hole, ~hole & (places @ [np.cos(angle), np.sin(angle)] < edge)


_recent: Cache[tuple[JudgingBatches, int], tuple[Tensor, ...]] = Cache(items=3 * RECENT)


def _features(picture: Picture) -> Pixels:
    wall = Wall.from_array(rounded(picture * 255, np.uint8))
    return ReducedWall().read(Fill(wall, {}), 2, wall.bounds.reduced(2)).features
