"""A project in use: it takes commands, and gives the fills of its versions."""

import threading
import time
from collections.abc import Hashable
from contextlib import nullcontext
from functools import partial
from typing import NamedTuple

from engine.caching import Cache
from engine.errors import InputError
from engine.evaluation.assessment import Assessment, assess
from engine.imaging.fill import Fill
from engine.imaging.marks import LOCKED
from engine.imaging.outlines import Point
from engine.imaging.pyramid import Layer, Pyramid
from engine.imaging.rects import Pixels
from engine.imaging.steering import Source
from engine.murals.marking.finding import Finder
from engine.murals.marking.photographs import Photograph
from engine.murals.pipeline import FillPipeline, Fills
from engine.murals.staleness import inputs_within
from engine.networks.catalogue import fetch, studio_models
from engine.networks.compute import DEFAULT_COMPUTE, Compute
from engine.progress import Progress, unwatched
from engine.projects import rules
from engine.projects.command import Command
from engine.projects.damage_map import DamageMap
from engine.projects.finding import Waiting
from engine.projects.history import History
from engine.projects.migration import acceptances_as_shown
from engine.projects.project import Project
from engine.projects.versions import Version


class Shown(NamedTuple):
    """The restoration that the user is looking at."""

    version: Version
    mimetic: Fill
    finished: Fill


class ModelRun(NamedTuple):
    """One model's result in a comparison of models."""

    fill: Fill
    seconds: float
    assessment: Assessment


class OpenProject:
    """A project, with all that is computed from it and worth keeping while it is open.

    If it `may_download`, a model that is not here yet is fetched when a fill first needs it.
    """

    def __init__(
        self, project: Project, compute: Compute = DEFAULT_COMPUTE, may_download: bool = False
    ) -> None:
        self._compute, self._may_download = compute, may_download
        self.project, self.bounds = project, project.wall.bounds
        self.original = Fill(project.wall, {})
        self.shown = Shown(Version(), self.original, self.original)
        self.pyramid, self.damage_map = Pyramid(self.bounds), DamageMap(self.bounds)
        self.finder = Finder(Photograph(project.wall, self.pyramid), compute=compute)
        self._waiting: Cache[Hashable, Waiting] = Cache(items=4)
        self._pipeline = FillPipeline(project.wall, compute)
        self._fills: Cache[Hashable, Fills] = Cache(megabytes=64)
        self._assessments: Cache[Hashable, Assessment] = Cache(megabytes=16)
        self._editing = threading.RLock()

    @property
    def version(self) -> Version:
        """The latest one."""
        return self.project.history.version

    def execute(
        self, command: Command, identifier: str | None = None, progress: Progress = unwatched
    ) -> None:
        """Carry out `command` and save it. Sent again with the same `identifier`, it is ignored."""
        command.check_within(self.project.limits)
        with nullcontext() if command.effort == "long" else self._editing:
            if self.project.has_applied(identifier):
                return
            edits = list(command.edits(self, progress))
            with self._editing:
                edits += rules.consequences(self.project.history, edits, self.bounds)
                edits += acceptances_as_shown(self.project.history, edits, *self.shown)
                self.project.apply(*edits, identifier=identifier)

    def show(self, progress: Progress = unwatched) -> None:
        """Fill the version that the user last asked to see. Accepting takes its pixels."""
        version = self.project.history.restored or Version()
        self.shown = Shown(version, *self.fill(version, progress))

    def alternative(self, name: str) -> Version:
        """The version that was kept under `name`, with the zones that were locked since."""
        kept, marks = self.project.history.alternative(name), self.version.marks
        locks = rules.bitmap_of(
            lambda rect: marks.read(rect, [LOCKED]) & ~kept.marks.read(rect, [LOCKED]),
            marks.tiles(self.bounds, [LOCKED]),
        )
        return History(kept).after(*rules.drawn(locks, adds=[LOCKED])).version

    def fill(self, version: Version, progress: Progress = unwatched) -> Fills:
        """The version's restoration, before and after its finishes."""
        settings = version.settings
        choices = self._fetched(settings.model, progress), settings.finish, settings.pixels_per_cm
        run = partial(self._pipeline.run, version.marks, *choices, progress)
        return self._fills.get(version.fill_key, run)

    def waiting(self, version: Version) -> Waiting:
        """The version's proposal, which is empty if it has none."""
        file = self.project.folder / "underlay"
        attached = file.exists() and file.stat().st_mtime_ns
        key = version.last, version.settings.classes, attached
        underlay = partial(self.project.companion, "underlay")
        return self._waiting.get(key, partial(Waiting, self.finder, version, underlay))

    def candidates(self, version: Version, point: Point) -> list[Source]:
        """The likeliest sources for the loss at `point`."""
        self.check_model(version.settings.model)
        return self._pipeline.candidates(version.marks, version.settings.model, point)

    def assessment(self, version: Version, fill: Fill) -> Assessment:
        """The scores of `fill`, the version's mimetic one. Other finishes differ on purpose."""
        model, reference = version.settings.model, self.project.companion("reference")
        key = model, reference, inputs_within([self.bounds], fill, version.marks)
        return self._assessments.get(
            key, partial(assess, fill, version.marks, model, reference, self._compute)
        )

    def overview(self, fill: Fill, side: int) -> Pixels:
        """The whole picture in sRGB, at most `side` px long."""
        return fill.wall.colour.to_srgb(self.pyramid.overview(Layer.of(fill), side))

    def run_model(self, version: Version, model: str, progress: Progress) -> ModelRun:
        """The same marks through another model, with nothing cached, so that it can be timed."""
        pipeline = FillPipeline(self.project.wall, self._compute)
        pipeline.load(self._fetched(model, progress))
        started = time.perf_counter()
        fill = pipeline.model_fill(version.marks, model, progress)
        seconds, reference = time.perf_counter() - started, self.project.companion("reference")
        return ModelRun(fill, seconds, assess(fill, version.marks, model, reference, self._compute))

    def check_model(self, model: str) -> None:
        """Refuse any but the studio's models. A project from elsewhere must not name a file."""
        if model not in studio_models(self._may_download):
            raise InputError("There is no model named {0} here; choose another.", model)

    def _fetched(self, model: str, progress: Progress) -> str:
        self.check_model(model)
        fetch(model, progress)
        return model
