"""An open project, with the fills of its versions."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from engine.caching import Recent
from engine.errors import InputError
from engine.evaluation.assessment import Assessment, assess
from engine.imaging.fill import Fill, Shelf
from engine.imaging.provenance import Provenance
from engine.imaging.pyramid import Layer, Pyramid
from engine.imaging.rects import Pixels
from engine.murals.finishes import Finisher, finishes_in
from engine.murals.painters import painter_for
from engine.murals.restorer import Restorer
from engine.networks.catalogue import MURAL_MODELS, method_of
from engine.progress import Progress, part_of, unwatched
from engine.projects.damage_map import DamageMap
from engine.projects.history import Version
from engine.projects.project import Project
from engine.projects.review import acceptances, with_accepted


class Workbench:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.original = Fill(project.wall, {})
        self.pyramid = Pyramid(project.wall.bounds)
        self.damage_map = DamageMap(project.wall.bounds)
        self._restorers: Recent[str, Restorer] = Recent(2)
        self._mimetic: Recent[Hashable, Fill] = Recent(8)
        self._assessments: Recent[Hashable, Assessment] = Recent(4)
        self._shelf, self._finisher = Shelf(), Finisher()

    def fill(self, version: Version, progress: Progress = unwatched) -> Fill:
        """With its finishes and its provenance."""
        marks, settings = version.marks, version.settings
        finishes = finishes_in(marks, settings.finish)
        share = 1 if finishes == ("mimetic",) else 0.7
        fill = self.mimetic(version, part_of(progress, 0, share))
        fill = self._finisher.finish(
            fill, marks, settings.finish, settings.pixels_per_cm, part_of(progress, share, 1)
        )
        methods = [
            method_of(settings.model),
            *(area.method for area in acceptances(version) if area.method),
        ]
        return replace(
            fill,
            provenance=Provenance(tuple(dict.fromkeys(methods)), finishes) if fill.tiles else None,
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

    def _restore(self, version: Version, progress: Progress) -> Fill:
        model, wall = version.settings.model, self.project.wall
        if model not in MURAL_MODELS:  # a project from elsewhere must not name a file to load
            raise InputError(f"This version of Intonaco has no model named {model}.")
        restorer = self._restorers.get(model, lambda: Restorer(wall, painter_for(model)))
        return with_accepted(restorer.restore(version.marks, progress), version, self._shelf)
