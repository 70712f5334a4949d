"""A project while it is open in a browser."""

import threading
import time
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from engine.caching import Cache
from engine.imaging.fill import Fill
from engine.imaging.marks import Marks
from engine.imaging.origins import Basis, areas_by_basis
from engine.imaging.outlines import bounds_of
from engine.imaging.pyramid import top_level
from engine.imaging.steering import Clone, Source
from engine.progress import Progress
from engine.projects.open_project import OpenProject
from engine.projects.overlays import BASES
from engine.scratch import scratch_folder


class CancelledError(Exception):
    """The user stopped the work under way."""


class MuralSession:
    """One project's page. Long work takes turns here; strokes and tiles never wait for it."""

    def __init__(self, opened: OpenProject) -> None:
        self.project, self.opened = opened.project, opened
        self.downloads = scratch_folder()
        self.compared = self.opened.original  # the picture beside the restoration
        self.shown_at = time.time()  # when either last changed
        self.model_fills: dict[str, Fill] = {}  # of the comparison of models
        self.tags: Cache[Hashable, str] = Cache(megabytes=1)  # the ETags of tiles
        self.idle_steers = 0  # steers that made no pixel of the restoration
        self.basis_areas: Counter[Basis | None] = Counter()  # of the restoration
        self.done: float | None = None  # the share of the work under way
        self._turn = threading.Lock()
        self._cancellations = 0

    @contextmanager
    def working(self) -> Iterator[Progress]:
        """Wait for a turn at long work. The progress that it yields raises when cancelled."""
        cancellations = self._cancellations

        def progress(done: float) -> None:
            if self._cancellations != cancellations:
                raise CancelledError
            self.done = done

        with self._turn:
            try:
                progress(0)
                yield progress
            finally:
                self.done = None

    def cancel(self) -> None:
        """Stop the work that is under way or waiting, but none that is asked for later."""
        self._cancellations += 1

    def restore(self) -> None:
        """Show the version that the user last asked to see filled."""
        with self.working() as progress:
            self.opened.show(progress)
            self.shown_at = time.time()
            version, mimetic, _ = self.opened.shown
            self.idle_steers = _idle_steers(version.marks, mimetic)
            self.basis_areas = areas_by_basis(mimetic.origins)

    def compare(self, alternative: str | None) -> None:
        """Put an alternative beside the restoration, or with None the original."""
        if alternative is None:
            self.compared = self.opened.original
        else:
            with self.working() as progress:
                version = self.opened.alternative(alternative)
                self.compared = self.opened.fill(version, progress).finished
        self.shown_at = time.time()

    def state(self) -> dict[str, Any]:
        """All that the page shows of the project, but its pictures."""
        moment, history, wall = time.time(), self.project.history, self.project.wall
        proposal, shown = history.version.proposal, self.opened.shown
        return {
            "moment": moment,
            "id": self.project.folder.name,
            "name": self.project.manifest.name,
            "width": wall.bounds.width,
            "height": wall.bounds.height,
            "bits": 8 * wall.colour.dtype.itemsize,
            "topLevel": top_level(wall.bounds),
            "settings": history.version.settings.model_dump(),
            "alternatives": list(history.alternatives),
            "canUndo": history.undoable is not None,
            "canRedo": history.redoable is not None,
            "marked": bool(history.version.last or history.version.steers),
            "proposal": proposal and {"like": proposal.like},
            "steers": [
                asdict(steer) for steer in history.version.steers if not isinstance(steer, Clone)
            ],
            "clones": _clone_runs(history.version.marks.clones),
            "conjecture": self.basis_areas["conjecture"],
            "legend": legend(self.basis_areas),
            "wasRestored": history.restored is not None,
            "upToDate": shown.version.fill_key == history.version.fill_key,
            "shownAt": self.shown_at,
            "filled": shown.mimetic.area,
            "idleSteers": self.idle_steers,
            "altered": shown.finished.area,
            "notes": history.notes,
            "reference": (self.project.folder / "reference").exists(),
            "underlay": (self.project.folder / "underlay").exists(),
        }


def legend(areas: Counter[Basis | None]) -> list[dict[str, Any]]:
    """A row for each basis: its label, its colour and its area."""
    return [
        {"label": BASES[basis][0], "colour": BASES[basis][1], "pixels": pixels}
        for basis, pixels in areas.items()
    ]


def _clone_runs(clones: tuple[Clone, ...]) -> list[dict[str, Any]]:
    """The strokes are too many to send with every state, so they are counted by their offset."""
    starts = {each.offset: each.points[0] for each in reversed(clones)}
    counts = Counter(each.offset for each in clones)
    return [{"offset": o, "start": starts[o], "strokes": count} for o, count in counts.items()]


def _idle_steers(marks: Marks, fill: Fill) -> int:
    used = {each for origin in fill.origins for each in (*origin.guides, origin.source)}
    unused = {*marks.guides, *(each for each in marks.sources if isinstance(each, Source))} - used
    points = [
        each.loss for each in (*marks.sources, *marks.samplings) if each.loss and each not in unused
    ]
    return len(unused) + sum(not fill.mask(bounds_of([point])).any() for point in points)
