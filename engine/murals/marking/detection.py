"""What the detector makes of a wall, before any dab."""

from pathlib import Path

import cv2
import numpy as np

from engine.caching import Cache
from engine.imaging.raster import rounded
from engine.imaging.rects import Pixels, Rect, paste
from engine.murals.marking.photographs import Photograph
from engine.murals.marking.shelves import TileShelf
from engine.networks.catalogue import DETECTOR
from engine.networks.compute import DEFAULT_COMPUTE, Compute
from engine.networks.devices import one_core
from engine.networks.loading import network_for
from engine.networks.models import Task
from engine.networks.tensors import as_array

APRON = 64  # px that the network sees round a tile
AFAR = (256, 160, 112)  # px; the sizes of the whole picture at which a wide loss is small


class DamageLikelihood:
    """Each pixel's chance of being damage, from 0 to 255. A tile is worked out once."""

    def __init__(
        self,
        photograph: Photograph,
        model: str | Path = DETECTOR,
        compute: Compute = DEFAULT_COMPUTE,
    ) -> None:
        self.photograph, self._model, self._compute = photograph, model, compute
        self._shelf = TileShelf()
        self._afar: Cache[None, Pixels] = Cache(items=1)

    def around(self, level: int, tile: Rect) -> Pixels:
        """The chances in a grid square and its margin."""
        return self._shelf.get(level, tile, lambda: [self._surveyed(level, tile)])[0]

    def read(self, rect: Rect) -> Pixels:
        """The chances in `rect`, at full size."""
        chances = np.zeros(rect.shape, np.uint8)
        for tile in rect.tiles():
            paste(self.around(0, tile), self.photograph.frame(0, tile), chances, rect)
        return chances

    def from_afar(self) -> Pixels:
        """A small map of the chances of a wide loss, from 0 to 1."""
        return self._afar.get(None, self._wide_losses)

    def _surveyed(self, level: int, tile: Rect) -> Pixels:
        photograph = self.photograph
        frame, seen = photograph.frame(level, tile), tile.grown(APRON) & photograph.bounds(level)
        near = _chances(self._logits(photograph.srgb(level, seen))[frame.within(seen)])
        chances = np.maximum(near, photograph.part_of(self.from_afar(), level, frame)[..., 0])
        return rounded(255 * chances * photograph.painted(level, frame), np.uint8)

    def _wide_losses(self) -> Pixels:
        looks = [self._logits(self.photograph.overview(side)) for side in AFAR]
        return _chances(np.mean([cv2.resize(each, looks[0].shape[::-1]) for each in looks], axis=0))

    def _logits(self, srgb: Pixels) -> Pixels:
        detector = network_for(self._model, Task.DETECTION, self._compute)
        with detector.running(), one_core():
            return as_array(detector.module(detector.tensor(srgb)), srgb.shape)[..., 0]


def _chances(logits: Pixels) -> Pixels:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)
