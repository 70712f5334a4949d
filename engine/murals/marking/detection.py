"""Finding damage. The result is a proposal: nothing here restores anything."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.imaging.fill import ScratchStore
from engine.imaging.outlines import Bitmap
from engine.imaging.pyramid import srgb_overview, top_level
from engine.imaging.raster import dilate, resampled, rounded
from engine.imaging.rects import Mask, Pixels, Rect, paste
from engine.imaging.wall import Wall
from engine.networks.catalogue import DETECTOR
from engine.networks.compute import DEFAULT_COMPUTE, Compute
from engine.networks.devices import one_core
from engine.networks.loading import network_for
from engine.networks.models import Task
from engine.networks.tensors import as_array
from engine.progress import CORES, Progress, in_parallel, unwatched

APRON = 48  # px that the network sees round a tile
OVERVIEW = 1536  # px; a larger wall is also looked at from afar, where wide losses are small
RIM = 1  # px added to what is found


class DamageLikelihood:
    """Each pixel's chance of being damage, worked out once for a wall, from 0 to 255."""

    def __init__(
        self, wall: Wall, model: str | Path = DETECTOR, compute: Compute = DEFAULT_COMPUTE
    ) -> None:
        self.wall, self._model, self._store = wall, model, ScratchStore()
        self._compute = compute
        self._tiles: dict[Rect, tuple[int, int]] = {}

    def proposal(self, sensitivity: float, progress: Progress = unwatched) -> Bitmap:
        """The likely damage. A higher `sensitivity`, from 0 to 1, marks more."""
        least = 255 * (1 - valid_sensitivity(sensitivity)) * 0.94 + 5
        return self.where(lambda rect: self.read(rect) > least, progress)

    def where(self, test: Callable[[Rect], Mask], progress: Progress) -> Bitmap:
        """The pixels that pass `test`, which may `read` the chances, with their rims."""
        bounds = self.wall.bounds
        pending = [tile for tile in bounds.tiles() if tile not in self._tiles]
        self._tiles.update(
            in_parallel(self._surveyed, pending, progress, self._compute.workers or CORES)
        )

        def read(rect: Rect) -> Mask:
            frame = rect.grown(8) & bounds
            return dilate(test(frame), RIM)[rect.within(frame)]

        return Bitmap.collect(bounds, read)

    def read(self, rect: Rect) -> Pixels:
        """The chances in `rect`."""
        chances = np.zeros(rect.shape, np.uint8)
        for tile in rect.tiles():
            if tile not in self._tiles:
                self._tiles[tile] = self._surveyed(tile)
            frame = tile & self.wall.bounds
            stored = np.frombuffer(self._store.get(self._tiles[tile]), np.uint8)
            paste(stored.reshape(frame.shape), frame, chances, rect)
        return chances

    def _surveyed(self, tile: Rect) -> tuple[int, int]:
        wall = self.wall
        tile, frame = tile & wall.bounds, tile.grown(APRON) & wall.bounds
        pixels = wall.read(frame)
        chances = self._chances(wall.colour.to_srgb(pixels))[tile.within(frame)]
        if level := top_level(wall.bounds, OVERVIEW):
            chances = np.maximum(chances, resampled(self._from_afar, 2.0**-level, tile))
        painted = ~wall.transparent(pixels)[tile.within(frame)]
        return self._store.put(rounded(255 * chances[..., 0] * painted, np.uint8).tobytes())

    @cached_property
    def _from_afar(self) -> Pixels:
        return self._chances(srgb_overview(self.wall, OVERVIEW))

    def _chances(self, srgb: Pixels) -> Pixels:
        detector = network_for(self._model, Task.DETECTION, self._compute)
        with detector.running(), one_core():
            return as_array(detector.module(detector.tensor(srgb)).sigmoid(), srgb.shape)


def valid_sensitivity(sensitivity: float) -> float:
    """Return it, unless it is out of range."""
    if not 0 <= sensitivity <= 1:
        raise InputError("The sensitivity must be between 0 and 1.")
    return sensitivity
