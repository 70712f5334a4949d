"""Reading the journal lines of formats 1 and 2. They stay on the disk as they were written."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from engine.imaging.accepted import AcceptedPixels, AcceptedTile
from engine.imaging.fill import Fill
from engine.imaging.marks import ACCEPTED, REVERTED
from engine.imaging.origins import Origin, Origins
from engine.imaging.outlines import Bitmap, Stroke, bounds_of
from engine.imaging.provenance import Method
from engine.imaging.rects import Mask, Rect
from engine.imaging.steering import Source
from engine.projects.edits import Acceptance, Action, Edit, Entry, PackedTile, Record
from engine.projects.history import History
from engine.projects.versions import Version

Json = dict[str, Any]


class _TileWithValues(PackedTile):
    values: bytes


class _AcceptedArea(Record):
    tiles: tuple[_TileWithValues, ...]
    method: Method


def migrated(line: Json, history: History) -> Entry:
    """A line of format 1 or 2, which followed `history`, as an entry of the later formats."""
    edit = line["edit"]
    if edit["kind"] == "area" and ACCEPTED in edit.get("adds", ()):
        area = _AcceptedArea.model_validate_json(json.dumps(_only(edit, "tiles", "method")))
        return Entry(id=line["id"], edits=(_acceptance(area, history.restored or history.version),))
    return Entry.model_validate_json(json.dumps({"id": line["id"], "edits": _edits(edit)}))


def acceptances_as_shown(
    history: History, edits: Sequence[Edit], shown: Version, mimetic: Fill, finished: Fill
) -> list[Acceptance]:
    """The edit that stores older acceptances as they were `shown`, if `edits` leave any.

    Formats 1 and 2 stored a fill without its finish, so until then a new finish would alter it.
    """
    before, accepted = history.version, _accepted_tiles(history.version)
    squares = dict.fromkeys(tile.square for tile in accepted if not tile.finished)
    if not squares or accepted != _accepted_tiles(shown):
        return []
    after, tiles = history.after(*edits).version, []
    if after is before or any(isinstance(edit, Action) for edit in edits):  # no new step of undo
        return []
    for square in squares:
        if (mask := _unfinished(after, square)).any():
            mask &= _unfinished(before, square) & _unfinished(shown, square) & mimetic.mask(square)
        if mask.any():
            tiles.append(AcceptedTile.of(square, mask, mimetic, finished))
    return [Acceptance(tiles=tuple(tiles))] if tiles else []


def _accepted_tiles(version: Version) -> list[AcceptedTile]:
    edits = (step.edit for step in version.steps)
    return [tile for edit in edits if isinstance(edit, Acceptance) for tile in edit.tiles]


def _unfinished(version: Version, square: Rect) -> Mask:
    """The accepted pixels of `square` that were stored without their finish."""
    mask = np.zeros(square.shape, np.bool_)
    for tile in _accepted_tiles(version):
        if tile.square == square:
            mask[tile.read()] = not tile.finished
    return mask & version.marks.read(square, [ACCEPTED]) if mask.any() else mask


def _only(record: Json, *names: str) -> Json:
    return {name: record[name] for name in names if name in record}


def _edits(edit: Json) -> list[Json]:
    tiles = [_only(tile, "column", "row", "mask") for tile in edit.get("tiles", ())]
    match edit["kind"]:
        case "guide" | "source" | "recolour":
            return [{"kind": "steer", "steer": _steer(edit)}]
        case "withdraw":
            return [{"kind": "withdraw", "steer": _steer(edit["steer"])}]
        case "area":
            return [_only(edit, "kind", "adds", "erases") | {"tiles": tiles}]
        case "proposal" if edit.get("accepted_as"):
            layers = {"adds": [edit["accepted_as"]], "erases": [ACCEPTED, REVERTED]}
            return [{"kind": "proposal"}, {"kind": "area", "tiles": tiles} | layers]
        case "proposal":
            return [_only(edit, "kind", "like") | {"tiles": tiles}]
        case _:
            return [edit]


def _steer(steer: Json) -> Json:
    match steer["kind"]:
        case "guide":
            return steer | {"colour": list(bytes.fromhex(steer["colour"][1:]))}
        case "recolour":
            return steer | {name: {"points": steer[name]} for name in ("area", "sample")}
        case _:
            return steer


def _acceptance(area: _AcceptedArea, shown: Version) -> Acceptance:
    """These formats stored only the model. The steers are those of the fill that was `shown`."""
    loss = Bitmap({tile.square: tile.mask for tile in area.tiles})
    steers = (each for each in shown.marks.sources if isinstance(each, Source))
    sources = [each for each in steers if loss.read(bounds_of([each.loss])).any()]
    origin = Origin(area.method, source=sources[-1] if sources else None, finish="mimetic")
    tiles = []
    for tile in area.tiles:
        mask = loss.read(tile.square)
        origins = Origins.uniform(replace(origin, accepted=True), int(mask.sum()))
        for guide in shown.marks.guides:
            origins = origins.guided(
                guide, Stroke(guide.points, guide.radius).read(tile.square)[mask]
            )
        pixels = AcceptedPixels.packed(tile.values, origins)
        tiles.append(AcceptedTile(tile.square, tile.mask, pixels, None))
    return Acceptance(tiles=tuple(tiles))
