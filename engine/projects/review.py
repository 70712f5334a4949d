"""Decisions about one loss: accepting its fill, reverting it, or giving it a finish.

An accepted fill is stored in the project, so later strokes and other models leave it as it is.
"""

from collections import defaultdict

import numpy as np

from engine.errors import InputError
from engine.imaging.fill import Fill, FilledTile, ScratchStore
from engine.imaging.marks import ACCEPTED, REVERTED, Marks
from engine.imaging.outlines import Bitmap, Point, bounds_of, unpack
from engine.imaging.rects import Rect
from engine.imaging.regions import region_at
from engine.murals.finishing.finish_names import FINISHES, Finish, finish_layer
from engine.networks.catalogue import method_of
from engine.projects.edits import Area, PackedTile
from engine.projects.versions import Version, frame_of, packed_tiles


def loss_at(marks: Marks, bounds: Rect, point: Point, reach: float) -> Bitmap:
    """The loss under `point`, or else the nearest within `reach` px."""
    near = bounds_of([point], reach) & bounds
    rows, columns = np.nonzero(marks.damage(near)) if not near.empty else ((), ())
    if not len(rows):
        raise InputError("There is no marked loss there.")
    xs, ys = np.add(columns, near.left), np.add(rows, near.top)
    nearest = np.hypot(xs + 0.5 - point[0], ys + 0.5 - point[1]).argmin()
    return region_at(
        marks.damage, bounds, Rect(0, 0, 1, 1).moved(int(xs[nearest]), int(ys[nearest]))
    )


def accepting(loss: Bitmap, fill: Fill, model: str) -> Area:
    """`fill` is the mimetic one that `model` made."""
    filled = Bitmap.collect(
        fill.wall.bounds, lambda rect: loss.read(rect) & fill.mask(rect), loss.tiles
    )
    if not filled.tiles:
        raise InputError("That loss has no fill to accept; restore it first.")
    tiles = []
    for tile in packed_tiles(filled):
        frame = frame_of(tile) & fill.wall.bounds
        values = fill.read(frame)[filled.read(frame), : fill.wall.colour.channels]
        tiles.append(tile.model_copy(update={"values": values.tobytes()}))
    return Area(adds=(ACCEPTED,), tiles=tuple(tiles), method=method_of(model))


def reverting(loss: Bitmap) -> Area:
    return Area(adds=(REVERTED,), erases=(ACCEPTED,), tiles=packed_tiles(loss))


def reopening(loss: Bitmap) -> Area:
    return Area(erases=(ACCEPTED, REVERTED), tiles=packed_tiles(loss))


def finishing(loss: Bitmap, finish: Finish | None) -> Area:
    """Give one loss its own finish, or with None the wall's."""
    adds = (finish_layer(finish),) if finish else ()
    return Area(adds=adds, erases=tuple(map(finish_layer, FINISHES)), tiles=packed_tiles(loss))


def acceptances(version: Version) -> list[Area]:
    edits = (step.edit for step in version.steps)
    return [edit for edit in edits if isinstance(edit, Area) and ACCEPTED in edit.adds]


def with_accepted(fill: Fill, version: Version, store: ScratchStore) -> Fill:
    """`fill`, with the stored pixels put back wherever they are still accepted."""
    stored: dict[Rect, list[PackedTile]] = defaultdict(list)
    for area in acceptances(version):
        for tile in area.tiles:
            stored[frame_of(tile) & fill.wall.bounds].append(tile)
    colour, tiles = fill.wall.colour, dict(fill.tiles)
    for frame in stored.keys() & tiles.keys():
        accepted = version.marks.read(frame, [ACCEPTED])
        pixels = fill.read(frame)[..., : colour.channels]
        for tile in stored[frame]:
            mask = unpack(tile.mask, frame_of(tile).shape)[: frame.height, : frame.width]
            if len(tile.values) != mask.sum() * colour.channels * colour.dtype.itemsize:
                raise InputError("An accepted fill in the project is damaged.")
            values = np.frombuffer(tile.values, colour.dtype).reshape(-1, colour.channels)
            pixels[mask & accepted] = values[accepted[mask]]
        filled = tiles[frame].mask
        tiles[frame] = FilledTile(store, filled, pixels[filled])
    return Fill(fill.wall, tiles)
