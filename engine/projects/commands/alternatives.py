"""Commands that keep, recall and discard named alternatives."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal

from engine.errors import InputError
from engine.imaging.marks import ACCEPTED, LOCKED, PROPOSED, REVERTED, Marks
from engine.imaging.rects import Mask, Rect
from engine.imaging.wall import Wall
from engine.progress import Progress
from engine.projects import rules
from engine.projects.command import Command
from engine.projects.edits import (
    MAX_CLASSES,
    Acceptance,
    Area,
    Configure,
    Edit,
    Name,
    OnAlternative,
    Proposal,
    packed_tiles,
)
from engine.projects.open_project import OpenProject
from engine.projects.versions import Version


class LaterWorkError(InputError):
    """A recall that would drop work. The user must say whether to keep it."""


class Keep(Command):
    """Keep the present marks and settings under a name."""

    kind: Literal["keep"] = "keep"
    name: Name

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        yield OnAlternative(kind="keep", name=self.name)


class Discard(Command):
    """Forget an alternative."""

    kind: Literal["discard"] = "discard"
    name: Name

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        yield OnAlternative(kind="discard", name=self.name)


class Recall(Command):
    """Return to an alternative's model, finishes, steers and marks for filling.

    The locks, the verdicts with the damage under them, the recorded classes and a waiting proposal
    stay as they are now. `later_work` decides on whatever else the alternative lacks.
    """

    kind: Literal["recall"] = "recall"
    name: Name
    later_work: Literal["ask", "keep", "drop"] = "ask"
    effort = "brief"

    def edits(self, opened: OpenProject, progress: Progress) -> Iterable[Edit]:
        now, then = opened.version, opened.project.history.alternative(self.name)
        merge = _Merge(now, then, opened.project.wall)
        earlier = set(then.steers)
        steers = [steer for steer in now.steers if steer not in earlier]
        if self.later_work == "ask" and (steers or merge.has_later_marks()):
            raise LaterWorkError(
                "“{0}” lacks some of the present marks, finishes or steers.", self.name
            )
        keeps = self.later_work == "keep"
        settings = {"classes": merge.classes, "pixels_per_cm": now.settings.pixels_per_cm}
        edits: list[Edit] = [
            OnAlternative(kind="recall", name=self.name),
            Configure(settings=then.settings.model_copy(update=settings)),
            *merge.marks(keeps),
            *merge.decisions(keeps),
        ]
        merged = opened.project.history.after(*edits).version
        return [*edits, *rules.steering(merged, steers if keeps else [], merge.wall)]


class _Merge:
    """The edits that carry what must survive of `now` onto `then`."""

    def __init__(self, now: Version, then: Version, wall: Wall) -> None:
        self.now, self.then, self.wall = now, then, wall
        was_filled = {each.id: each.restored for each in then.settings.classes}
        kept = [
            each.model_copy(update={"restored": was_filled[each.id]})
            if each.id in was_filled and not (each.restored and self._is_judged(each.id))
            else each
            for each in now.settings.classes
        ]
        removed = then.marks.layers - now.classes
        revived = [each for each in then.settings.classes if each.id in removed]
        self.classes = (*kept, *revived)[:MAX_CLASSES]
        self.filled = now.filled_classes & {each.id for each in self.classes if each.restored}

    def has_later_marks(self) -> bool:
        """Whether a mark for filling, or a loss's finish, is neither in `then` nor judged."""
        return any(
            (self._new_in(layer, tile) & ~self._judged(tile)).any()
            for layer in self.filled.union(rules.FINISH_LAYERS)
            for tile in self._tiles(layer)
        )

    def marks(self, keeps_later: bool) -> Iterable[Edit]:
        """The classes, the locks and the proposal."""
        # After Clear, or from another branch, marks are missing that nobody erased.
        is_descendant = self.then.last in (None, *self.now.steps)
        for layer in [*sorted(self.now.classes), LOCKED]:
            only_judged = layer in self.filled and not keeps_later
            yield from self._adding(layer, self._judged if only_judged else None)
            if layer == LOCKED or (is_descendant and layer not in self._filled_in_either):
                erased = partial(_only_in, self.then.marks, self.now.marks, layer)
                tiles = self.then.marks.tiles(self.wall.bounds, [layer])
                yield from rules.drawn(rules.bitmap_of(erased, tiles), erases=[layer])
        if self.now.proposal or self.then.proposal:
            read = partial(self.now.marks.read, layers=[PROPOSED])
            tiles_now = packed_tiles(rules.bitmap_of(read, self._tiles(PROPOSED)))
            yield Proposal(tiles=tiles_now, like=(self.now.proposal or Proposal()).like)

    def decisions(self, keeps_later: bool) -> Iterable[Edit]:
        """The present verdicts, which outrank the alternative's; and the finishes that are kept."""
        marks = self.now.marks

        def is_carried(rect: Rect) -> Mask:
            return ~self.then.marks.damage(rect) & self._judged(rect)

        for layer in rules.FINISH_LAYERS:
            yield from self._adding(layer, None if keeps_later else is_carried, rules.FINISH_LAYERS)
        yield from self._adding(REVERTED, None, erases=[ACCEPTED])
        for edit in (step.edit for step in self.now.steps):
            if isinstance(edit, Acceptance):
                parts = (t.within(marks.read(t.square, [ACCEPTED]), self.wall) for t in edit.tiles)
                if tiles := tuple(filter(None, parts)):
                    yield Acceptance(tiles=tiles)

    @property
    def _filled_in_either(self) -> frozenset[str]:
        return self.now.filled_classes | self.then.filled_classes

    def _adding(
        self, layer: str, where: Callable[[Rect], Mask] | None, erases: Iterable[str] = ()
    ) -> list[Area]:
        def read(rect: Rect) -> Mask:
            return self._new_in(layer, rect) & (where(rect) if where else True)

        return rules.drawn(rules.bitmap_of(read, self._tiles(layer)), [layer], erases)

    def _new_in(self, layer: str, rect: Rect) -> Mask:
        return _only_in(self.now.marks, self.then.marks, layer, rect)

    def _judged(self, rect: Rect) -> Mask:
        return self.now.marks.read(rect, rules.VERDICTS)

    def _is_judged(self, layer: str) -> bool:
        marks = self.now.marks
        return any((marks.read(t, [layer]) & self._judged(t)).any() for t in self._tiles(layer))

    def _tiles(self, layer: str) -> list[Rect]:
        return self.now.marks.tiles(self.wall.bounds, [layer])


def _only_in(marks: Marks, others: Marks, layer: str, rect: Rect) -> Mask:
    return marks.read(rect, [layer]) & ~others.read(rect, [layer])
