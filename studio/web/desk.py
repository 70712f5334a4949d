"""A project while it is open in a browser."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from engine.imaging.fill import Fill
from engine.imaging.pyramid import top_level
from engine.murals.filling.steers import without_idle_steers
from engine.progress import Progress
from engine.projects.project import Project
from engine.projects.versions import Version
from engine.projects.workbench import Workbench
from engine.scratch import scratch_folder
from studio.web.tiles import Tags


class CancelledError(Exception):
    pass


class Shown(NamedTuple):
    """The restoration on the screen."""

    version: Version
    mimetic: Fill
    finished: Fill


class Desk:
    """Long work takes turns here. Edits and tiles never wait for it."""

    def __init__(self, project: Project) -> None:
        self.project, self.bench = project, Workbench(project)
        self.downloads = scratch_folder()
        original = self.bench.original
        self.shown = Shown(Version(), original, original)
        self.compared = original  # the picture beside it
        self.shown_at = time.time()  # when either last changed
        self.contenders: dict[str, Fill] = {}  # by model
        self.tags = Tags(items=1024)
        self.idle = 0  # steers that had no part in it
        self.done: float | None = None
        self._turn = threading.Lock()
        self._cancellations = 0

    @contextmanager
    def working(self) -> Iterator[Progress]:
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
        self._cancellations += 1

    def restore(self) -> None:
        with self.working() as progress:
            version = self.project.history.restored or Version()
            finished = self.bench.fill(version, progress)
            self.shown = Shown(version, self.bench.mimetic(version), finished)
            self.shown_at = time.time()
            marks, active = version.marks, without_idle_steers(version.marks, finished.wall.bounds)
            self.idle = len([*marks.guides, *marks.sources]) - len(
                [*active.guides, *active.sources]
            )

    def compare(self, alternative: str | None) -> None:
        if alternative is None:
            self.compared = self.bench.original
        else:
            with self.working() as progress:
                version = self.project.history.alternative(alternative)
                self.compared = self.bench.fill(version, progress)
        self.shown_at = time.time()

    def state(self) -> dict[str, Any]:
        moment, history, wall = time.time(), self.project.history, self.project.wall
        proposal = history.version.proposal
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
            "steers": [steer.model_dump() for steer in history.version.steers],
            "wasRestored": history.restored is not None,
            "upToDate": self.shown.version.finished_key == history.version.finished_key,
            "shownAt": self.shown_at,
            "filled": self.shown.mimetic.area,
            "idleSteers": self.idle,
            "altered": self.shown.finished.area,
            "notes": history.notes,
            "reference": (self.project.folder / "reference").exists(),
            "underlay": (self.project.folder / "underlay").exists(),
        }
