"""Commands that look for damage, teach the search, and decide on what it finds."""

from collections.abc import Iterable
from typing import Literal

from engine.errors import InputError
from engine.imaging.marks import LOCKED, SOUND, dab_layer
from engine.murals.marking.photographs import pixel_under
from engine.networks.catalogue import DETECTOR, checksum_of
from engine.progress import Progress
from engine.projects import rules
from engine.projects.command import Command
from engine.projects.edits import (
    FIRST_CLASS,
    Brush,
    Edit,
    Found,
    Layer,
    Loop,
    Points,
    Proposal,
    Radius,
    Region,
    Search,
    Sensitivity,
    SpeckSize,
    Spot,
    packed_tiles,
)
from engine.projects.open_project import OpenProject
from engine.projects.versions import Version


class Propose(Command):
    """Propose the damage of class `layer`, or with the wand only what is `like` one spot."""

    kind: Literal["propose"] = "propose"
    layer: Layer = FIRST_CLASS
    sensitivity: Sensitivity = 0.5
    like: Spot | None = None
    within: Region | None = None
    smallest: SpeckSize = 0

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        _check_class(opened.version, self.layer)
        if self.like:
            pixel_under(self.like, opened.bounds)
        yield Search(**self.model_dump(exclude={"kind"}))


class Dab(Command):
    """Say "this is damage" of class `layer`, or "this is paint". The proposal follows.

    A waiting search goes on as it was set. Otherwise one begins, with these settings.
    """

    kind: Literal["dab"] = "dab"
    points: Points
    radius: Radius
    layer: Layer
    damage: bool
    sensitivity: Sensitivity = 0.5
    smallest: SpeckSize = 0

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        version, stroke = opened.version, Brush(points=self.points, radius=self.radius)
        _check_class(version, self.layer)
        yield rules.teaching(version, stroke, dab_layer(self.layer) if self.damage else SOUND)
        if not isinstance(waiting := version.proposal, Search):
            yield Search(layer=self.layer, sensitivity=self.sensitivity, smallest=self.smallest)
        elif self.damage and (waiting.like or waiting.layer != self.layer):
            yield waiting.model_copy(update={"layer": self.layer, "like": None})


class ForgetDabs(Command):
    """Take back every dab and rejection."""

    kind: Literal["forget-dabs"] = "forget-dabs"

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        left, top, right, bottom = opened.bounds
        corners = (left, top), (right, top), (right, bottom), (left, bottom)
        if layers := opened.version.dab_layers:
            yield Loop(points=corners, erases=tuple(sorted(layers)))


class AcceptProposal(Command):
    """Add the proposal to `layer`. It may cover losses that were judged, so verdicts stay."""

    kind: Literal["accept-proposal"] = "accept-proposal"
    layer: Layer
    effort = "long"

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        version = opened.version
        _check_class(version, self.layer)
        proposed, search = opened.waiting(version).whole(progress), version.proposal
        if opened.version.last is not version.last:
            raise InputError("The marks changed meanwhile; look at the proposal again.")
        is_learned = isinstance(search, Search) and not search.like
        taught = is_learned and any(
            opened.damage_map.area(version.marks, each) for each in version.dab_layers
        )
        area = Found(
            tiles=packed_tiles(proposed),
            search=search if isinstance(search, Search) else None,
            detector=checksum_of(DETECTOR) if isinstance(search, Search) else None,
            taught=taught,
            read_underlay=taught and opened.project.companion("underlay") is not None,
        )
        return [Proposal(), *rules.marking(version, self.layer, area, keep_verdicts=True)]


class DiscardProposal(Command):
    """Drop the proposal. The dabs stay."""

    kind: Literal["discard-proposal"] = "discard-proposal"

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        yield Proposal()


def _check_class(version: Version, layer: str) -> None:
    if layer == LOCKED:
        raise InputError("Choose a class of damage first.")
    rules.damage_class(version, layer)
