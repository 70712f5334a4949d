"""The rules of editing that more than one command shares.

A decision is a verdict (accepted or reverted), or one loss's own finish.

- Marking pixels for filling takes back their verdicts. Other marks leave them alone.
- A pixel has one dab, the latest. Marking it as damage takes back its rejection.
- A decision lasts as long as the damage under it.
- A connected loss has one finish.
- A loss has one choice of paint: a source, or the quiet fill.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from engine.errors import InputError
from engine.imaging.marks import ACCEPTED, LOCKED, PROPOSED, REVERTED, SOUND, Marks, meeting
from engine.imaging.outlines import Bitmap, Point, bounds_of
from engine.imaging.raster import dilate
from engine.imaging.rects import Mask, Rect, reading_order
from engine.imaging.regions import region_at
from engine.imaging.steering import Quiet, Source, Steer
from engine.imaging.wall import Wall
from engine.murals.filling.steers import loss_finder
from engine.murals.finishing.finish_names import FINISHES, finish_layer
from engine.projects.edits import (
    Action,
    Area,
    Brush,
    Configure,
    DamageClass,
    Edit,
    Found,
    Loop,
    OnSteer,
    packed_tiles,
)
from engine.projects.history import History
from engine.projects.versions import Version

VERDICTS = (ACCEPTED, REVERTED)
FINISH_LAYERS = tuple(map(finish_layer, FINISHES))


def bitmap_of(read: Callable[[Rect], Mask], tiles: Iterable[Rect]) -> Bitmap:
    """What `read` gives in `tiles`, which are cut to the wall as `Marks.tiles` gives them."""
    parts = (Bitmap.collect(tile, read) for tile in sorted(set(tiles), key=reading_order))
    return Bitmap({square: mask for part in parts for square, mask in part.tiles.items()})


def nearest_pixel(
    read: Callable[[Rect], Mask], bounds: Rect, point: Point, reach: float
) -> Point | None:
    """The centre of the pixel that is nearest to a click, of those that `read` gives in `reach`."""
    near = bounds_of([point], reach) & bounds
    if near.empty or not (mask := read(near)).any():
        return None
    centres = np.argwhere(mask)[:, ::-1] + np.add(near[:2], 0.5)
    x, y = centres[np.hypot(*(centres - point).T).argmin()].tolist()
    return x, y


def drawn(shape: Bitmap, adds: Iterable[str] = (), erases: Iterable[str] = ()) -> list[Area]:
    """The edit that draws `shape`, or none if it is empty."""
    tiles = packed_tiles(shape)
    return [Area(tiles=tiles, adds=tuple(adds), erases=tuple(erases))] if tiles else []


def damage_class(version: Version, layer: str) -> DamageClass:
    """The class whose id is `layer`. Another tab may have removed it."""
    for each in version.settings.classes:
        if each.id == layer:
            return each
    raise InputError("There is no such class of damage.")


def with_classes(version: Version, classes: Iterable[DamageClass]) -> Configure:
    """The edit that replaces the list of classes."""
    return Configure(settings=version.settings.model_copy(update={"classes": tuple(classes)}))


def with_class(version: Version, changed: DamageClass) -> Configure:
    """The edit that puts `changed` in the place of the class with its id."""
    classes = version.settings.classes
    return with_classes(version, (changed if each.id == changed.id else each for each in classes))


def layers_reached(version: Version, chosen: str) -> tuple[str, ...]:
    """By erasing or growing: the locks, if they are `chosen`; or else the visible classes."""
    if chosen == LOCKED:
        return (LOCKED,)
    return tuple(each.id for each in version.settings.classes if each.visible)


def marking(
    version: Version, layer: str, shape: Brush | Loop | Area | Found, keep_verdicts: bool = False
) -> Iterator[Edit]:
    """Add `shape` to the locks, or to a class, which is then shown if it was hidden."""
    if layer != LOCKED and not (marked := damage_class(version, layer)).visible:
        yield with_class(version, marked.model_copy(update={"visible": True}))
    erases = [*VERDICTS] if layer in version.filled_classes and not keep_verdicts else []
    if layer != LOCKED and SOUND in version.marks.layers:
        erases.append(SOUND)
    yield shape.model_copy(update={"adds": (layer,), "erases": tuple(erases)})


def teaching(version: Version, shape: Brush | Loop | Area, layer: str) -> Edit:
    """Add `shape` to one layer of dabs, and take it from the others."""
    erases = version.dab_layers - {layer} | version.marks.layers & {PROPOSED}
    return shape.model_copy(update={"adds": (layer,), "erases": tuple(sorted(erases))})


def finishing(loss: Bitmap, layer: str | None) -> list[Area]:
    """Give `loss` the finish of `layer`, or with None the wall's."""
    return drawn(loss, adds=[layer] if layer else [], erases=FINISH_LAYERS)


def steering(version: Version, steers: Sequence[Steer], wall: Wall) -> list[OnSteer]:
    """Add `steers`, and withdraw the choices of paint that they replace."""
    points = [each.loss for each in steers if isinstance(each, Source | Quiet)]
    return unchoosing(version, points, wall) + [OnSteer(kind="steer", steer=s) for s in steers]


def unchoosing(version: Version, points: Sequence[Point], wall: Wall) -> list[OnSteer]:
    """Withdraw the choices of paint for the losses under `points`."""
    if not (points and (choices := version.marks.sources)):
        return []
    losses = list(filter(None, map(loss_finder(version.marks, wall), points)))
    replaced = (each for each in choices if any(loss.holds(each.loss) for loss in losses))
    return [OnSteer(kind="withdraw", steer=each) for each in dict.fromkeys(replaced)]


def consequences(history: History, edits: Sequence[Edit], bounds: Rect) -> list[Edit]:
    """The edits that must follow any command's `edits`, for the decisions to keep to the rules."""
    if any(isinstance(edit, Action) for edit in edits):  # undo and redo return to exactly what was
        return []
    before, after = history.version, history.after(*edits).version
    decisions = after.marks.layers & {*VERDICTS, *FINISH_LAYERS}
    if not decisions:
        return []
    changes = after.marks.changes_since(before.marks)
    tiles = after.marks.tiles(bounds, decisions)
    if before.classes == after.classes:
        tiles = [tile for tile in tiles if meeting(changes, tile.grown(1)).any()]
    orphaned = bitmap_of(partial(_orphaned, before, after, decisions), tiles)
    dropping = drawn(orphaned, erases=sorted(decisions))
    marks = History(after).after(*dropping).version.marks
    return [*dropping, *_one_finish_each(before.marks, marks, tiles, bounds)]


def _orphaned(before: Version, after: Version, decisions: frozenset[str], rect: Rect) -> Mask:
    """The decided pixels whose damage is gone. Only recording a class does not remove it."""
    old, new = before.marks, after.marks
    filled = (before.filled_classes | after.filled_classes) & after.classes
    erased = ~new.read(rect, after.classes) | (old.damage(rect) & ~new.read(rect, filled))
    left_behind = old.read(rect, decisions) & ~old.read(rect, before.classes)  # by formats 1 and 2
    return new.read(rect, decisions) & (erased | left_behind)


def _one_finish_each(old: Marks, new: Marks, tiles: list[Rect], bounds: Rect) -> Iterator[Area]:
    """A loss that was extended, or joined to another, takes the finish that most of it had."""
    layers = sorted(new.layers.intersection(FINISH_LAYERS))
    losses: list[Bitmap] = []
    for frame in (tile.grown(1) & bounds for tile in tiles if layers):
        damage, seams = new.damage(frame), np.zeros(frame.shape, np.bool_)
        for own in (new.read(frame, [layer]) for layer in layers):
            seams |= damage & own & dilate(damage & ~own, 1)
        for loss in losses:
            seams &= ~loss.read(frame)
        while seams.any():
            y, x = divmod(int(seams.argmax()), frame.width)
            seed = Rect(x, y, x + 1, y + 1).moved(frame.left, frame.top)
            losses.append(region_at(new.damage, bounds, seed))
            seams &= ~losses[-1].read(frame)
    for loss in losses:
        areas: Counter[str | None] = Counter()
        for square in loss.tiles:
            earlier = loss.read(square) & old.damage(square)
            for layer in layers:
                areas[layer] += int((earlier & new.read(square, [layer])).sum())
            areas[None] += int((earlier & ~new.read(square, layers)).sum())
        yield from finishing(loss, areas.most_common(1)[0][0])
