"""Decisions about one loss: accepting its fill, reverting it, or giving it a finish."""

from collections.abc import Iterable
from typing import Literal

from engine.errors import InputError
from engine.imaging.accepted import AcceptedTile
from engine.imaging.marks import ACCEPTED, REVERTED
from engine.imaging.outlines import Bitmap, bounds_of
from engine.imaging.regions import region_at
from engine.murals.finishing.finish_names import Finish, finish_layer
from engine.progress import Progress
from engine.projects import rules
from engine.projects.command import Command, Tool
from engine.projects.edits import (
    Acceptance,
    Edit,
    Reach,
    Spot,
)
from engine.projects.open_project import OpenProject


class OnLoss(Command):
    """A command about the loss under `point`, or else the nearest within `reach` px."""

    point: Spot
    reach: Reach = 0
    effort = "brief"

    def loss(self, opened: OpenProject) -> Bitmap:
        """The whole connected loss that is meant."""
        damage = opened.version.marks.damage
        if not (pixel := rules.nearest_pixel(damage, opened.bounds, self.point, self.reach)):
            raise InputError("There is no marked loss there.")
        return region_at(damage, opened.bounds, bounds_of([pixel]))


class Accept(OnLoss):
    """Store the loss's fill just as it is shown, so that nothing later changes it."""

    kind: Literal["accept"] = "accept"
    tool = Tool(
        "Accept", "click", "review", "a", "Click a loss to keep its fill just as it is shown."
    )

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        loss, (_, mimetic, finished) = self.loss(opened), opened.shown
        if not any((loss.read(t) & opened.version.marks.to_fill(t)).any() for t in loss.tiles):
            raise InputError("That loss is reverted or locked, so it has no fill to accept.")
        tiles = tuple(
            AcceptedTile.of(square, mask, mimetic, finished)
            for square in loss.tiles
            if (mask := loss.read(square) & mimetic.mask(square)).any()
        )
        if not tiles:
            raise InputError("That loss has no fill to accept; restore it first.")
        yield Acceptance(tiles=tiles)


class Revert(OnLoss):
    """Show the original in the loss."""

    kind: Literal["revert"] = "revert"
    tool = Tool("Revert", "click", "review", "v", "Click a loss to show the original there.")

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        return rules.drawn(self.loss(opened), adds=[REVERTED], erases=[ACCEPTED])


class Reopen(OnLoss):
    """Take back the verdict on the loss."""

    kind: Literal["reopen"] = "reopen"
    tool = Tool("Reopen", "click", "review", hint="Click a loss to take back its verdict.")

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        return rules.drawn(self.loss(opened), erases=rules.VERDICTS)


class FinishLoss(OnLoss):
    """Give the loss its own finish, or with None the wall's."""

    kind: Literal["finish"] = "finish"
    finish: Finish | None = None

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        loss, marks = self.loss(opened), opened.version.marks
        if any((loss.read(tile) & marks.read(tile, [ACCEPTED])).any() for tile in loss.tiles):
            raise InputError("That fill is accepted; reopen it first.")
        return rules.finishing(loss, finish_layer(self.finish) if self.finish else None)
