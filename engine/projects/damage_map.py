"""The damage map: each class's area, and its outlines."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from engine.caching import Cache
from engine.files import replacing
from engine.imaging.marks import Marks
from engine.imaging.rects import Pixels, Rect
from engine.languages import Language, translate
from engine.projects.edits import DamageClass
from engine.projects.templating import TEMPLATES
from engine.projects.versions import Version
from engine.spreadsheets import write_csv

SCALE_CAVEAT = "Areas in cm² are true only on a rectified photograph."


class Extent(NamedTuple):
    """How much of the wall one class covers."""

    damage_class: DamageClass
    pixels: int
    percent: float
    square_cm: float | None


class DamageMap:
    """Counts a tile again only when its marks have changed."""

    def __init__(self, bounds: Rect) -> None:
        self.bounds = bounds
        self._counts: Cache[object, int] = Cache(megabytes=32)

    def area(self, marks: Marks, layer: str) -> int:
        """The number of pixels in `layer`."""
        return sum(self._count(marks, layer, tile) for tile in marks.tiles(self.bounds, [layer]))

    def extents(self, version: Version) -> list[Extent]:
        """The extent of each class, in their order."""
        scale, extents = version.settings.pixels_per_cm, []
        for each in version.settings.classes:
            pixels = self.area(version.marks, each.id)
            percent = 100 * pixels / (self.bounds.width * self.bounds.height)
            extents.append(Extent(each, pixels, percent, pixels / scale**2 if scale else None))
        return extents

    def write_csv(self, version: Version, language: Language, path: Path) -> None:
        """One row a class, with its area."""
        rows = (
            [
                translate(language, each.name),
                each.colour,
                "yes" if each.restored else "no",
                pixels,
                f"{percent:.4f}",
            ]
            + (
                ["", ""]
                if square_cm is None
                else [f"{square_cm:.6g}", translate(language, SCALE_CAVEAT)]
            )
            for each, pixels, percent, square_cm in self.extents(version)
        )
        write_csv(path, ["class", "colour", "restored", "pixels", "percent", "cm2", "note"], rows)

    def write_svg(self, version: Version, backdrop: str, language: Language, path: Path) -> None:
        """One layer a class, over the picture at the data URL `backdrop`, with a legend below."""
        extents = [extent for extent in self.extents(version) if extent.pixels]
        pieces = TEMPLATES.get_template("damage-map.svg").generate(
            t=partial(translate, language),
            bounds=self.bounds,
            backdrop=backdrop,
            extents=extents,
            outlines=lambda layer: self._outlines(version.marks, layer),
            caveat=SCALE_CAVEAT if version.settings.pixels_per_cm else "",
        )
        with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
            file.writelines(pieces)

    def _count(self, marks: Marks, layer: str, tile: Rect) -> int:
        key = layer, tile, marks.near(tile)
        return self._counts.get(key, lambda: int(np.count_nonzero(marks.read(tile, [layer]))))

    def _outlines(self, marks: Marks, layer: str) -> Iterator[str]:
        """SVG path data for each tile. Tracing at twice the size follows the pixels' own edges."""
        for tile in marks.tiles(self.bounds, [layer]):
            doubled = marks.read(tile, [layer]).repeat(2, axis=0).repeat(2, axis=1)
            contours, _ = cv2.findContours(
                doubled.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
            )
            corners = ((contour[:, 0] + 1) // 2 + (tile.left, tile.top) for contour in contours)
            if path := "".join(map(_path, corners)):
                yield path


def _path(corners: Pixels) -> str:
    moves = np.diff(corners, axis=0)
    steps = moves[moves.any(axis=1)]
    return "M{} {}l{}z".format(*corners[0], " ".join(map(str, steps.ravel().tolist())))
