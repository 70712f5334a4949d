"""The whole way from marks to a finished fill, for the studio, the command line and Python."""

import threading
from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from engine.caching import Cache
from engine.imaging.fill import Fill
from engine.imaging.marks import Marks
from engine.imaging.origins import provenance_of
from engine.imaging.outlines import Point
from engine.imaging.provenance import Method
from engine.imaging.steering import Source
from engine.imaging.wall import Wall
from engine.murals.filling.cloning import Cloner
from engine.murals.filling.credits import Credits
from engine.murals.filling.painters import painter_for
from engine.murals.filling.restorer import Restorer
from engine.murals.finishing.acceptances import AcceptedFills
from engine.murals.finishing.finish_names import Finish
from engine.murals.finishing.finishes import Finisher, finishes_in
from engine.murals.finishing.recolouring import Recolourer
from engine.networks.catalogue import method_of, resolved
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
        self._credits, self._cloner = Credits(), Cloner()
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
        """The model's fill, cloning, finishes and recolouring. Accepted fills outrank them all."""
        share = 1 if finishes_in(marks, finish) == ("mimetic",) else MODEL_SHARE
        with self._turn:
            fill = self.model_fill(marks, model, part_of(progress, 0, share))
            mimetic = self._accepted.laid_over(self._cloner.cloned(fill, marks), marks, "mimetic")
            rest = part_of(progress, share, 1)
            fill = self._finisher.finish(mimetic, marks.as_mask(), finish, pixels_per_cm, rest)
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
        return self._restorer(model, method_of(model, self._compute))

    def model_fill(self, marks: Marks, model: str | Path, progress: Progress = unwatched) -> Fill:
        """The first stage alone: what `model` makes of the marks, guides and sources."""
        method = method_of(model, self._compute)
        fill = self._restorer(model, method).restore(marks.as_mask(), progress)
        return self._credits.added_to(fill, marks, method, bool(resolved(model).texture))

    def _restorer(self, model: str | Path, method: Method) -> Restorer:
        return self._restorers.get(
            (model, method), lambda: Restorer(self.wall, painter_for(model, self._compute))
        )
