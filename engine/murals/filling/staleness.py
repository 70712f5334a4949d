"""The one rule for the cached work of a fill: it is dropped when the marks in its reach change."""

from typing import Any, Protocol

from engine.caching import Cache
from engine.imaging.marks import Marks, meeting
from engine.imaging.rects import Rect


class Work(Protocol):
    """Anything that is computed from the marks."""

    @property
    def reach(self) -> Rect:
        """The part of the wall whose marks it depends on."""


class MarkedWork:
    """The current marks, and the caches of `Work` that are kept true to them."""

    def __init__(self) -> None:
        self._marks = Marks()
        self._caches: list[Cache[Any, Work]] = []

    @property
    def marks(self) -> Marks:
        """Those that all the cached work agrees with."""
        return self._marks

    def cache(self, megabytes: int) -> Cache[Any, Any]:
        """A new cache, whose values are `Work`."""
        self._caches.append(cache := Cache[Any, Any](megabytes=megabytes))
        return cache

    def update(self, marks: Marks) -> None:
        """Take up new marks, and drop the work that they make stale."""
        changes = marks.changes_since(self._marks)
        for cache in self._caches:
            cache.drop(lambda work: bool(meeting(changes, work.reach).any()))
        self._marks = marks
