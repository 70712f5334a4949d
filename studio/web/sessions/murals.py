"""A project while it is open in a browser."""

import threading
import time
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from engine.caching import Cache
from engine.errors import InputError
from engine.imaging.fill import Fill
from engine.imaging.marks import Marks
from engine.imaging.origins import Basis, areas_by_basis
from engine.imaging.outlines import Point, bounds_of
from engine.imaging.pyramid import top_level
from engine.imaging.steering import Clone, Source
from engine.languages import Language
from engine.progress import Progress
from engine.projects.edits import Search
from engine.projects.exports import export
from engine.projects.open_project import OpenProject
from engine.projects.rules import FINISH_LAYERS
from engine.projects.titles import title_of
from engine.projects.versions import Version
from engine.scratch import scratch_folder
from studio.web.responses.murals import CloneRun, Exported, ProjectState, WaitingProposal, legend
from studio.web.responses.problems import CancelledError, GoneError


class OvertakenError(Exception):
    """The work is for a version that is no longer the latest."""


class MuralSession:
    """One project's page. Long work takes turns here; strokes and tiles never wait for it."""

    def __init__(self, opened: OpenProject) -> None:
        self.project, self.opened = opened.project, opened
        self.opened_at = self.shown_at = time.time()
        self.model_fills: dict[str, Fill] = {}  # of the comparison of models
        self.tags: Cache[Hashable, str] = Cache(megabytes=1)  # the ETags of tiles
        self.idle_steers = 0  # steers that made no pixel of the restoration
        self.basis_areas: Counter[Basis | None] = Counter()  # of the restoration
        self.middle_column = 0  # of the restoration
        self.done: float | None = None  # the share of the work under way
        self._compared: Cache[Hashable, Fill] = Cache(items=4)  # by the alternative's fill key
        self._downloads: Cache[str, TemporaryDirectory[str]] = Cache(items=4)  # by the file's name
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
            version, mimetic, finished = self.opened.shown
            self.idle_steers = _idle_steers(version.marks, mimetic)
            self.basis_areas = areas_by_basis(mimetic.origins)
            self.middle_column = _middle_column(finished)

    def find(self, near: Point) -> None:
        """Work out all of the proposal, from `near` a point. A change to the marks ends it."""
        with self.working() as progress, suppress(OvertakenError):
            version = self.opened.version

            def until_overtaken(done: float) -> None:
                progress(done)
                if self.opened.version.last is not version.last:
                    raise OvertakenError

            self.opened.waiting(version).whole(until_overtaken, near)

    def compare(self, alternative: str) -> None:
        """Make an alternative's picture ready for any page that asks for its tiles."""
        with self.working() as progress:
            key = self.project.history.alternative(alternative).fill_key
            fills = self.opened.fill(self.opened.alternative(alternative), progress)
            self._compared.put(key, fills.finished)

    def compared(self, alternative: str) -> Fill:
        """The picture that `compare` has made ready."""

        def gone() -> Fill:
            raise GoneError("Run the comparison again.")

        return self._compared.get(self.project.history.alternative(alternative).fill_key, gone)

    def export(self, kind: str, language: Language) -> Exported:
        """Write one export for `download` to find. The last few are kept."""
        with self.working() as progress:
            scratch = scratch_folder()
            path, lost = export(self.opened, kind, Path(scratch.name), language, progress)
            self._downloads.put(path.name, scratch)
        return Exported(name=path.name, lost=lost)

    def download(self, name: str) -> TemporaryDirectory[str]:
        """The folder of the export with that name. It lasts while anything refers to it."""

        def expired() -> TemporaryDirectory[str]:
            raise InputError("That download has expired; export it again.")

        return self._downloads.get(name, expired)

    def state(self) -> ProjectState:
        """All that the page shows of the project, but its pictures."""
        moment, history, wall = time.time(), self.project.history, self.project.wall
        version, shown, kept = history.version, self.opened.shown, history.alternatives
        return ProjectState(
            id=self.project.folder.name,
            name=title_of(self.project.folder),
            width=wall.bounds.width,
            height=wall.bounds.height,
            bits=8 * wall.colour.dtype.itemsize,
            top_level=top_level(wall.bounds),
            moment=moment,
            opened_at=self.opened_at,
            shown_at=self.shown_at,
            settings=version.settings,
            alternatives=list(kept),
            compared=[name for name in kept if kept[name].fill_key in self._compared],
            can_undo=history.undoable is not None,
            can_redo=history.redoable is not None,
            marked=bool(version.last or version.steers),
            marks_edition=str(hash((self.opened_at, version.last_marking, version.settings))),
            proposal=self._proposal(version) if version.proposal else None,
            dabbed=version.is_dabbed,
            steers=[steer for steer in version.steers if not isinstance(steer, Clone)],
            clones=_clone_runs(version.marks.clones),
            idle_steers=self.idle_steers,
            has_own_finishes=not version.marks.layers.isdisjoint(FINISH_LAYERS),
            was_restored=history.restored is not None,
            up_to_date=shown.version.fill_key == version.fill_key,
            filled=shown.mimetic.area,
            altered=shown.finished.area,
            middle_column=self.middle_column,
            conjecture=self.basis_areas["conjecture"],
            legend=legend(self.basis_areas),
            notes=history.notes,
            reference=(self.project.folder / "reference").exists(),
            underlay=(self.project.folder / "underlay").exists(),
        )

    def _proposal(self, version: Version) -> WaitingProposal:
        waiting, search = self.opened.waiting(version), version.proposal
        return WaitingProposal(
            search=search if isinstance(search, Search) else None,
            edition=waiting.token,
            whole=waiting.is_whole,
            empty=waiting.is_whole and not waiting.whole().tiles,
        )


def _clone_runs(clones: tuple[Clone, ...]) -> list[CloneRun]:
    starts = {each.offset: each.points[0] for each in reversed(clones)}
    counts = Counter(each.offset for each in clones)
    return [CloneRun(offset=o, start=starts[o], strokes=count) for o, count in counts.items()]


def _middle_column(fill: Fill) -> int:
    counts = np.zeros(fill.wall.bounds.width, np.int64)
    for frame, tile in fill.tiles.items():
        counts[frame.left : frame.right] += tile.mask.sum(axis=0)
    return int(counts.cumsum().searchsorted(fill.area / 2))


def _idle_steers(marks: Marks, fill: Fill) -> int:
    used = {each for origin in fill.origins for each in (*origin.guides, origin.source)}
    unused = {*marks.guides, *(each for each in marks.sources if isinstance(each, Source))} - used
    points = [
        each.loss for each in (*marks.sources, *marks.samplings) if each.loss and each not in unused
    ]
    return len(unused) + sum(not fill.mask(bounds_of([point])).any() for point in points)
