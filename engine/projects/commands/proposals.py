"""Commands that look for damage, and decide on what is found."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from engine.imaging.marks import PROPOSED
from engine.murals.marking.wand import like_spot
from engine.progress import Progress
from engine.projects import rules
from engine.projects.command import Command
from engine.projects.edits import (
    Area,
    Edit,
    Layer,
    Proposal,
    Spot,
    packed_tiles,
)
from engine.projects.open_project import OpenProject


class Propose(Command):
    """Propose all the damage, or with the wand only what is `like` one spot."""

    kind: Literal["propose"] = "propose"
    sensitivity: Annotated[float, Field(ge=0, le=1)]
    like: Spot | None = None
    effort = "long"

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        likelihood = opened.damage_likelihood
        found = (
            like_spot(likelihood, self.like, self.sensitivity, progress)
            if self.like
            else likelihood.proposal(self.sensitivity, progress)
        )
        yield Proposal(tiles=packed_tiles(found), like=self.like)


class AcceptProposal(Command):
    """Add the proposal to `layer`. It covers losses that were already judged, so verdicts stay."""

    kind: Literal["accept-proposal"] = "accept-proposal"
    layer: Layer
    effort = "brief"

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        marks = opened.version.marks
        proposed = rules.bitmap_of(
            lambda rect: marks.read(rect, [PROPOSED]), marks.tiles(opened.bounds, [PROPOSED])
        )
        area = Area(tiles=packed_tiles(proposed))
        return [Proposal(), *rules.marking(opened.version, self.layer, area, keep_verdicts=True)]


class DiscardProposal(Command):
    """Drop the proposal."""

    kind: Literal["discard-proposal"] = "discard-proposal"

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        yield Proposal()
