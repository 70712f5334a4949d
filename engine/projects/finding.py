"""From a version's search and dabs to the proposal that is waiting."""

import secrets
from collections.abc import Callable
from functools import cached_property

from engine.imaging.marks import PROPOSED, SOUND, dab_layer
from engine.imaging.outlines import Bitmap, Lasso, Point
from engine.imaging.rects import Mask, Rect
from engine.imaging.wall import Wall
from engine.murals.marking.dabs import Dabs
from engine.murals.marking.finding import Finder, ProposedDamage, Query
from engine.progress import Progress, unwatched
from engine.projects import rules
from engine.projects.edits import Search
from engine.projects.versions import Version


def dabs_of(version: Version, layer: str) -> Dabs:
    """As a search for that class reads them: what was dabbed as another class is not this one."""
    others = {dab_layer(each) for each in version.classes - {layer}}
    taken = version.filled_classes | {layer}
    return Dabs(version.marks, frozenset({dab_layer(layer)}), frozenset({SOUND, *others}), taken)


class Waiting:
    """A version's proposal. It is a function of the search and the dabs, so it is not stored."""

    def __init__(
        self, finder: Finder, version: Version, underlay: Callable[[], Wall | None]
    ) -> None:
        self._finder, self.version, self._underlay = finder, version, underlay
        self.token = secrets.token_hex(8)  # stands for it in caches, which then need not keep it
        self._whole: Bitmap | None = None

    @cached_property
    def found(self) -> ProposedDamage | None:
        """What the search finds, if one is waiting."""
        if not isinstance(search := self.version.proposal, Search):
            return None
        within = Lasso(search.within.points) if search.within else None
        query = Query(search.sensitivity, search.like, within, search.smallest, search.growth)
        return self._finder.proposal(query, dabs_of(self.version, search.layer), self._underlay())

    @property
    def is_whole(self) -> bool:
        """Whether all of it has been worked out at full size."""
        return self._whole is not None or not isinstance(self.version.proposal, Search)

    def read(self, rect: Rect) -> Mask:
        """Its pixels within `rect`."""
        if self.found is None:  # nothing, or what an earlier format stored
            return self.version.marks.read(rect, [PROPOSED])
        return self._whole.read(rect) if self._whole else self.found.read(rect)

    def whole(self, progress: Progress = unwatched, near: Point = (0, 0)) -> Bitmap:
        """All of it, worked out from `near` a point outward."""
        if self.found is None:
            bounds = self._finder.photograph.bounds(0)
            return rules.bitmap_of(self.read, self.version.marks.tiles(bounds, [PROPOSED]))
        self._whole = self._whole or self.found.collect(progress, near)
        return self._whole
