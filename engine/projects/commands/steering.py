"""Commands that add and withdraw steers."""

from collections.abc import Iterable
from typing import Literal

from engine.imaging.steering import Quiet, Recolouring
from engine.murals.filling.steers import check_steer
from engine.murals.finishing.recolouring import check_recolouring
from engine.progress import Progress
from engine.projects import rules
from engine.projects.command import Command
from engine.projects.edits import AnySteer, Edit, OnSteer, Spot
from engine.projects.open_project import OpenProject


class AddSteer(Command):
    """Steer the fill. A steer that would have no effect is refused.

    A source or the quiet fill takes the place of the earlier choice for its loss.
    """

    kind: Literal["steer"] = "steer"
    steer: AnySteer
    effort = "brief"

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        if isinstance(self.steer, Recolouring):
            check_recolouring(self.steer, opened.original)
        else:
            check_steer(opened.version.marks, self.steer, opened.project.wall)
        return rules.steering(opened.version, [self.steer], opened.project.wall)


class FillAutomatically(Command):
    """Take back the source, or the quiet fill, that was chosen for the loss under `point`."""

    kind: Literal["automatic"] = "automatic"
    point: Spot
    effort = "brief"

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        check_steer(opened.version.marks, Quiet(self.point), opened.project.wall)
        return rules.unchoosing(opened.version, [self.point], opened.project.wall)


class WithdrawSteer(Command):
    """Take a steer back. Fills that were accepted with it stay, and still name it."""

    kind: Literal["withdraw"] = "withdraw"
    steer: AnySteer

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        yield OnSteer(kind="withdraw", steer=self.steer)


class WithdrawClones(Command):
    """Take back the run of clone strokes that were made with one `offset`."""

    kind: Literal["withdraw-clones"] = "withdraw-clones"
    offset: tuple[int, int]
    effort = "brief"

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        clones = (each for each in opened.version.marks.clones if each.offset == self.offset)
        return [OnSteer(kind="withdraw", steer=each) for each in dict.fromkeys(clones)]
