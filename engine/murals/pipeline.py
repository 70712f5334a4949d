"""The whole way from marks to a finished fill, for the studio, the command line and Python."""

import threading
from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from engine.caching import Cache
from engine.imaging.fill import Fill, FilledTile
from engine.imaging.marks import Marks
from engine.imaging.origins import provenance_of
from engine.imaging.outlines import Point, Stroke
from engine.imaging.provenance import Method
from engine.imaging.rects import Rect
from engine.imaging.steering import Guide, Source
from engine.imaging.wall import Wall
from engine.murals.filling.painters import painter_for
from engine.murals.filling.restorer import Restorer
from engine.murals.finishing.acceptances import AcceptedFills
from engine.murals.finishing.finish_names import Finish
from engine.murals.finishing.finishes import Finisher, finishes_in
from engine.murals.finishing.recolouring import Recolourer
from engine.networks.catalogue import method_of
from engine.networks.compute import DEFAULT_COMPUTE, Compute
from engine.progress import CORES, Progress, part_of, unwatched

MODEL_SHARE = 0.7  # of the progress bar, when a finish follows


class Fills(NamedTuple):
    """What one run of the pipeline gives."""

    mimetic: Fill  # before finishes and recolouring; scores are of this one
    finished: Fill  # the picture, with its provenance


class FillPipeline:
    """Fills one wall. Run again with other marks or settings, it redoes only what they change."""

    def __init__(self, wall: Wall, compute: Compute = DEFAULT_COMPUTE) -> None:
        self.wall, self._compute = wall, compute
        self._restorers: Cache[Hashable, Restorer] = Cache(items=2)
        self._credited: Cache[Hashable, FilledTile] = Cache(megabytes=16)
        self._accepted, self._recolourer = AcceptedFills(), Recolourer()
        self._finisher = Finisher(compute.workers or CORES)
        self._turn = threading.Lock()

    def run(
        self,
        marks: Marks,
        model: str | Path,
        finish: Finish = "mimetic",
        pixels_per_cm: float | None = None,
        progress: Progress = unwatched,
    ) -> Fills:
        """The model's fill, then finishes, then recolouring. Accepted fills outrank them all."""
        share = 1 if finishes_in(marks, finish) == ("mimetic",) else MODEL_SHARE
        with self._turn:
            fill = self.model_fill(marks, model, part_of(progress, 0, share))
            mimetic = self._accepted.laid_over(fill, marks, "mimetic")
            rest = part_of(progress, share, 1)
            fill = self._finisher.finish(mimetic, marks, finish, pixels_per_cm, rest)
            fill = self._recolourer.recolour(fill, marks)
            fill = self._accepted.laid_over(fill, marks, "finished")
        provenance = provenance_of(fill.origins) if fill.tiles else None
        return Fills(mimetic, replace(fill, provenance=provenance))

    def candidates(self, marks: Marks, model: str | Path, point: Point) -> list[Source]:
        """The likeliest sources for the loss at `point`, each as the steer that would choose it."""
        with self._turn:
            return self.load(model).candidates(marks.as_mask(), point)

    def load(self, model: str | Path) -> Restorer:
        """The restorer for `model`, which is loaded on first use."""
        key = model, method_of(model, self._compute)
        return self._restorers.get(
            key, lambda: Restorer(self.wall, painter_for(model, self._compute))
        )

    def model_fill(self, marks: Marks, model: str | Path, progress: Progress = unwatched) -> Fill:
        """The first stage alone: what `model` makes of the marks, guides and sources."""
        method = method_of(model, self._compute)
        fill = self.load(model).restore(marks.as_mask(), progress)
        lines = [(guide, _tiles_under(guide, self.wall.bounds)) for guide in marks.guides]
        tiles = {}
        for frame, tile in fill.tiles.items():
            guides = tuple(guide for guide, frames in lines if frame in frames)
            credit = partial(_credited, frame, tile, method, guides)
            tiles[frame] = self._credited.get((tile, method, guides), credit)
        return Fill(self.wall, tiles)


def _tiles_under(guide: Guide, bounds: Rect) -> set[Rect]:
    footprint = Stroke(guide.points, guide.radius).footprint()
    return {tile & bounds for rect in footprint for tile in (rect & bounds).tiles()}


def _credited(
    frame: Rect, tile: FilledTile, method: Method, guides: tuple[Guide, ...]
) -> FilledTile:
    """`tile`, with the model and the guide lines added to its origins."""
    origins = tile.origins.changed(
        lambda origin: replace(origin, method=method, finish="mimetic", basis=origin.basis or "rim")
    )
    for guide in guides:
        on_line = Stroke(guide.points, guide.radius).read(frame)[tile.mask]
        origins = origins.guided(guide, on_line)
    return tile.with_origins(origins)
