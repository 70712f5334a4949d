"""How the stages after the model know that their cached work is stale."""

from collections.abc import Hashable

from engine.imaging.fill import Fill
from engine.imaging.marks import Marks
from engine.imaging.rects import Rect


def inputs_within(fill: Fill, marks: Marks, *rects: Rect) -> Hashable:
    """A cache key that is equal only if the fill and the marks are the same within `rects`.

    Filled tiles and marks never change, so their identities stand for their contents. A stage
    that returns its cached tiles therefore keeps the next stage's keys valid too.
    """
    near = tuple((rect, marks.near(rect), tuple(fill.near(rect).values())) for rect in rects)
    return marks.restored, near
