"""Commands that add and withdraw guide lines, source areas and recolourings."""

from collections.abc import Iterable
from typing import Literal

from engine.imaging.steering import Recolouring
from engine.murals.filling.steers import check_steer
from engine.murals.finishing.recolouring import check_recolouring
from engine.progress import Progress
from engine.projects.command import Command
from engine.projects.edits import (
    AnySteer,
    Edit,
    OnSteer,
)
from engine.projects.open_project import OpenProject


class AddSteer(Command):
    """Steer the fill. A steer that would have no effect is refused."""

    kind: Literal["steer"] = "steer"
    steer: AnySteer

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        if isinstance(self.steer, Recolouring):
            check_recolouring(self.steer, opened.original)
        else:
            check_steer(opened.version.marks, self.steer, opened.bounds)
        yield OnSteer(kind="steer", steer=self.steer)


class WithdrawSteer(Command):
    """Take a steer back. Fills that were accepted with it stay, and still name it."""

    kind: Literal["withdraw"] = "withdraw"
    steer: AnySteer

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        yield OnSteer(kind="withdraw", steer=self.steer)
