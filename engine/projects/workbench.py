"""An open project, with the fills of its versions."""

import time
from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

from engine.caching import Cache
from engine.errors import InputError
from engine.evaluation.assessment import Assessment, assess
from engine.imaging.fill import Fill, ScratchStore
from engine.imaging.pyramid import Layer, Pyramid
from engine.imaging.rects import Pixels
from engine.murals.completion import Completer, mimetic_share
from engine.murals.filling.painters import painter_for
from engine.murals.filling.restorer import Restorer
from engine.murals.marking.detection import DamageLikelihood
from engine.networks.catalogue import method_of, studio_models
from engine.progress import Progress, part_of, unwatched
from engine.projects.damage_map import DamageMap
from engine.projects.project import Project
from engine.projects.review import acceptances, with_accepted
from engine.projects.versions import Version


class Contender(NamedTuple):
    fill: Fill
    seconds: float
    assessment: Assessment


class Workbench:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.original = Fill(project.wall, {})
        self.pyramid = Pyramid(project.wall.bounds)
        self.damage_map = DamageMap(project.wall.bounds)
        self.suspicion = DamageLikelihood(project.wall)
        self._restorers: Cache[str, Restorer] = Cache(items=2)
        self._mimetic: Cache[Hashable, Fill] = Cache(items=8)
        self._assessments: Cache[Hashable, Assessment] = Cache(items=4)
        self._store, self._completer = ScratchStore(), Completer()

    def fill(self, version: Version, progress: Progress = unwatched) -> Fill:
        """With its finishes, recolourings and provenance."""
        marks, settings = version.marks, version.settings
        share = mimetic_share(marks, settings.finish)
        fill = self.mimetic(version, part_of(progress, 0, share))
        accepted = (area.method for area in acceptances(version) if area.method)
        methods, rest = (
            [method_of(_installed(settings.model)), *accepted],
            part_of(progress, share, 1),
        )
        return self._completer.complete(
            fill, marks, methods, settings.finish, settings.pixels_per_cm, rest
        )

    def mimetic(self, version: Version, progress: Progress = unwatched) -> Fill:
        return self._mimetic.get(version.mimetic_key, partial(self._restore, version, progress))

    def assessment(self, version: Version, fill: Fill) -> Assessment:
        """Of `fill`, the version's mimetic one: other finishes differ on purpose."""
        reference = self.project.companion("reference")
        make = partial(assess, fill, version.marks, version.settings.model, reference)
        return self._assessments.get((fill, reference), make)

    def overview(self, fill: Fill, side: int) -> Pixels:
        """The whole picture in sRGB, at most `side` px long."""
        return fill.wall.colour.to_srgb(self.pyramid.overview(Layer.of(fill), side))

    def contender(self, version: Version, model: str, progress: Progress) -> Contender:
        """The same marks through another model, from the beginning, so that it can be timed."""
        painter, started = painter_for(_installed(model)), time.perf_counter()
        fill = Restorer(self.project.wall, painter).restore(version.marks, progress)
        seconds, reference = time.perf_counter() - started, self.project.companion("reference")
        return Contender(fill, seconds, assess(fill, version.marks, model, reference))

    def _restore(self, version: Version, progress: Progress) -> Fill:
        model, wall = version.settings.model, self.project.wall
        restorer = self._restorers.get(
            model, lambda: Restorer(wall, painter_for(_installed(model)))
        )
        return with_accepted(restorer.restore(version.marks, progress), version, self._store)


def _installed(model: str) -> str:
    if model not in studio_models():  # a project from elsewhere must not name a file to load
        raise InputError(f"There is no model named {model} here; choose another.")
    return model
