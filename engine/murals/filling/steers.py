"""Whether a steer has a loss to act on and paint to act with, and which loss that is."""

from collections.abc import Callable, Iterable

import numpy as np

from engine.errors import InputError
from engine.imaging.fill import Fill, FilledTile, ScratchStore
from engine.imaging.marks import ACCEPTED, Marks
from engine.imaging.outlines import Outline, Point, Stroke, bounds_of, tiles_under
from engine.imaging.rects import Mask, Rect
from engine.imaging.steering import Clone, Guide, Quiet, Sampling, Source, forbidden
from engine.imaging.wall import Wall
from engine.murals.filling.analogy.losses import Loss, LossFinder
from engine.murals.filling.cloning import cloned_paint

FillSteer = Guide | Source | Quiet | Sampling[Outline] | Clone


def check_steer(marks: Marks, steer: FillSteer, wall: Wall) -> None:
    """Refuse a steer that would have no effect."""
    match steer:
        case Guide():
            line = Stroke(steer.points, steer.radius)
            if not _acts(marks, line.read, tiles_under(line, wall.bounds)):
                raise InputError("A guide line must cross a marked loss.")
        case Source():
            has_paint = bounds_of([steer.paint]).meets(wall.bounds)
            if not (has_paint and _acts_at(marks, steer.loss, wall)):
                raise InputError(
                    "A source leads from inside a marked loss to paint in the picture."
                )
        case Clone():
            _check_clone(marks, steer, wall)
        case _:
            if steer.loss and not _acts_at(marks, steer.loss, wall):
                raise InputError("There is no marked loss there.")
            if isinstance(steer, Sampling):
                _check_sampling(marks, steer, wall)


def loss_finder(marks: Marks, wall: Wall) -> Callable[[Point], Loss | None]:
    """Gives the loss that a steer at a point acts on. It needs no model, only the marks' shape."""
    store, finder = ScratchStore(), LossFinder()
    masks = ((tile, marks.to_fill(tile)) for tile in marks.tiles(wall.bounds, marks.restored))
    blank = {
        tile: FilledTile(store, mask, np.zeros((mask.sum(), 0), np.uint8))
        for tile, mask in masks
        if mask.any()
    }
    return lambda point: finder.loss_at(Fill(wall, blank), point)


def _acts(marks: Marks, read: Callable[[Rect], Mask], tiles: Iterable[Rect]) -> bool:
    """Whether `read` meets damage that is filled. Refuses if all of that is accepted."""
    is_accepted = False
    for tile in tiles:
        if (reached := read(tile) & marks.to_fill(tile)).any():
            if (reached & ~marks.read(tile, [ACCEPTED])).any():
                return True
            is_accepted = True
    if is_accepted:
        raise InputError("That fill is accepted; reopen it first.")
    return False


def _acts_at(marks: Marks, point: Point, wall: Wall) -> bool:
    dab = Stroke((point,), 0.75)
    return _acts(marks, dab.read, tiles_under(dab, wall.bounds))


def _check_clone(marks: Marks, clone: Clone, wall: Wall) -> None:
    stroke, box = Stroke(clone.points, clone.radius), bounds_of(clone.points, clone.radius)
    parts = [tile & box for tile in tiles_under(stroke, wall.bounds)]
    if not _acts(marks, stroke.read, parts):
        raise InputError("The clone brush paints only inside marked losses.")
    if not _acts(marks, lambda rect: cloned_paint(wall, marks, clone, rect)[1] > 0, parts):
        raise InputError("The clone brush has no intact paint to copy there; move its source.")


def _check_sampling(marks: Marks, sampling: Sampling[Outline], wall: Wall) -> None:
    def has_paint(tile: Rect, wanted: Mask) -> bool:
        wanted = wanted & ~marks.damage(tile) if wanted.any() else wanted
        return bool(wanted.any() and (wanted & ~wall.transparent(wall.read(tile))).any())

    area, tiles = sampling.area, tiles_under(sampling.area, wall.bounds)
    if not any(area.read(tile).any() for tile in tiles):
        raise InputError("The sampling area is empty: it covers nothing in the picture.")
    if not any(has_paint(tile, area.read(tile)) for tile in tiles):
        raise InputError("The sampling area is wholly damaged; take in some intact paint.")
    limits = *marks.wall_samplings, sampling
    everywhere = (tile & wall.bounds for tile in wall.bounds.tiles())
    if not any(has_paint(tile, ~forbidden(limits, tile, 1)) for tile in everywhere):
        raise InputError("That would leave no intact paint to sample from.")
