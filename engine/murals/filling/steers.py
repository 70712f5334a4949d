"""Whether a guide line or a source area has a loss to act on."""

from collections.abc import Iterable

from engine.errors import InputError
from engine.imaging.marks import ACCEPTED, Marks
from engine.imaging.outlines import Stroke, bounds_of
from engine.imaging.rects import Rect
from engine.imaging.steering import Guide, Source


def _reaches(marks: Marks, steer: Guide | Source, bounds: Rect, but: Iterable[str] = ()) -> bool:
    """Whether `steer` lies on damage that is filled, outside the layers in `but`."""
    on_a_loss = (
        Stroke(steer.points, steer.radius)
        if isinstance(steer, Guide)
        else Stroke((steer.loss,), 0.75)
    )
    if isinstance(steer, Source) and not bounds_of([steer.paint]).meets(bounds):
        return False
    tiles = {tile & bounds for rect in on_a_loss.footprint() for tile in (rect & bounds).tiles()}
    return any((on_a_loss.read(t) & marks.to_fill(t) & ~marks.read(t, but)).any() for t in tiles)


def check_steer(marks: Marks, steer: Guide | Source, bounds: Rect) -> None:
    """Refuse a steer that would have no effect."""
    if _reaches(marks, steer, bounds, but=[ACCEPTED]):
        return
    if _reaches(marks, steer, bounds):
        raise InputError("That fill is accepted; reopen it first.")
    if isinstance(steer, Guide):
        raise InputError("A guide line must cross a marked loss.")
    raise InputError("A source leads from inside a marked loss to paint in the picture.")
