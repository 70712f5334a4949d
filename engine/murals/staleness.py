"""The one rule for cached work: it is stale once its inputs differ in the part that it read."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from engine.caching import Cache, Key, bytes_in
from engine.imaging.fill import Fill
from engine.imaging.marks import Marks
from engine.imaging.rects import Rect


def inputs_within(rects: Iterable[Rect], *inputs: Fill | Marks) -> Hashable:
    """A cache key that is equal only if the `inputs` are the same within `rects`.

    Filled tiles and marks never change, so their identities stand for their contents. A stage
    that returns its cached tiles therefore keeps the next stage's keys valid too.
    """
    return tuple((rect, *(each.key_within(rect) for each in inputs)) for rect in rects)


class Reaching(Protocol):
    """Work that learns how far it reads only as it is done."""

    @property
    def reach(self) -> Rect:
        """The part of the wall whose marks it depends on."""


Work = TypeVar("Work", bound=Reaching)


@dataclass
class _Entry(Generic[Work]):
    work: Work
    marks: Marks  # the latest that it is known to agree with

    @property
    def nbytes(self) -> int:
        return bytes_in(self.work)


class ReachCache(Generic[Key, Work]):
    """For work whose inputs cannot be part of its key: they are compared when it is asked for."""

    def __init__(self, marks: Callable[[], Marks], megabytes: int) -> None:
        self._marks = marks
        self._entries: Cache[Key, _Entry[Work]] = Cache(megabytes=megabytes)

    def current(self, key: Key) -> Work | None:
        """The work kept under `key`, unless it is stale."""
        entry = self._entries.peek(key)
        return entry.work if entry and self._is_current(entry) else None

    def get(self, key: Key, make: Callable[[], Work]) -> Work:
        """The same, or else what `make` returns."""
        return self._entries.get(key, lambda: _Entry(make(), self._marks()), self._is_current).work

    def _is_current(self, entry: _Entry[Work]) -> bool:
        marks, reach = self._marks(), [entry.work.reach]
        if entry.marks is not marks:
            if inputs_within(reach, entry.marks) != inputs_within(reach, marks):
                return False
            entry.marks = marks
        return True
