"""What the detector makes of a wall, before any dab."""

from pathlib import Path

import numpy as np

from engine.caching import Cache
from engine.imaging.raster import rounded
from engine.imaging.rects import Pixels, Rect, paste
from engine.murals.marking.floods import FloodedLoss
from engine.murals.marking.photographs import Photograph
from engine.murals.marking.scratch_tiles import ScratchTiles
from engine.murals.marking.wide_losses import wide_losses
from engine.networks.catalogue import DETECTOR
from engine.networks.compute import DEFAULT_COMPUTE, Compute
from engine.networks.devices import one_core
from engine.networks.loading import network_for
from engine.networks.models import Task
from engine.networks.tensors import as_array

WINDOW, APRON = 128, 16  # px; together a training crop, beyond which the network finds less
BOLDNESS = 2  # a factor on its odds, since real damage looks less sure than what it was taught
OVERVIEW = 1280  # px; a wall twice as long is also seen at this size, where its flakes are small
_SLOPE = np.minimum(*(np.arange(1, WINDOW + 2 * APRON + 1)[::way] for way in (1, -1)))
FADE = np.outer(*[_SLOPE.clip(max=2 * APRON)] * 2).astype(np.float32)


class DamageLikelihood:
    """Each pixel's chance of being damage, from 0 to 255. A tile is worked out once."""

    def __init__(
        self,
        photograph: Photograph,
        model: str | Path = DETECTOR,
        compute: Compute = DEFAULT_COMPUTE,
    ) -> None:
        self.photograph, self._model, self._compute = photograph, model, compute
        self._tiles = ScratchTiles()
        self._reduced: Cache[None, Pixels] = Cache(items=1)
        self._wide: Cache[None, list[tuple[FloodedLoss, float]]] = Cache(items=1)

    def around(self, level: int, tile: Rect) -> Pixels:
        """The chances in a grid square and its margin."""
        return self._tiles.get(level, tile, lambda: [self._surveyed(level, tile)])[0]

    def read(self, rect: Rect) -> Pixels:
        """The chances in `rect`, at full size."""
        chances = np.zeros(rect.shape, np.uint8)
        for tile in rect.tiles():
            paste(self.around(0, tile), self.photograph.frame(0, tile), chances, rect)
        return chances

    def _surveyed(self, level: int, tile: Rect) -> Pixels:
        photograph = self.photograph
        frame, seen = photograph.frame(level, tile), tile.grown(APRON) & photograph.bounds(level)
        chances = self._from_near(photograph.srgb(level, seen), seen, tile)[frame.within(seen)]
        if max(photograph.bounds(level).shape) >= 2 * OVERVIEW:
            reduced = self._reduced.get(None, lambda: self._chances(photograph.overview(OVERVIEW)))
            chances = np.maximum(chances, photograph.part_of(reduced, level, frame)[..., 0])
        for loss, chance in self._wide.get(None, self._wide_losses):
            chances = np.maximum(chances, np.float32(chance) * loss.read(photograph, level, frame))
        return rounded(255 * chances * photograph.painted(level, frame), np.uint8)

    def _from_near(self, srgb: Pixels, seen: Rect, tile: Rect) -> Pixels:
        """The chances in `seen`, from windows that fade into each other."""
        total, weight = np.zeros((2, *seen.shape), np.float32)
        for core in (tile & seen).tiles(WINDOW):
            window = core.grown(APRON) & seen
            fade = FADE[window.within(core.grown(APRON))]
            total[window.within(seen)] += fade * self._chances(srgb[window.within(seen)])
            weight[window.within(seen)] += fade
        chances = total / weight
        return BOLDNESS * chances / (1 + (BOLDNESS - 1) * chances)

    def _wide_losses(self) -> list[tuple[FloodedLoss, float]]:
        return list(wide_losses(self.photograph, self._chances))

    def _chances(self, srgb: Pixels) -> Pixels:
        detector = network_for(self._model, Task.DETECTION, self._compute)
        with detector.running(), one_core():
            return as_array(detector.module(detector.tensor(srgb)).sigmoid(), srgb.shape)[..., 0]
