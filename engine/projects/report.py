"""The report: one self-contained, printable HTML file."""

from collections import Counter
from datetime import date
from functools import partial
from pathlib import Path

import numpy as np

from engine import __version__
from engine.evaluation.trials import CONJECTURE_WIDTH
from engine.files import replacing
from engine.imaging.fill import Fill
from engine.imaging.formats import data_url
from engine.imaging.marks import ACCEPTED, LOCKED, REVERTED, Marks
from engine.imaging.pyramid import Layer
from engine.imaging.raster import rounded
from engine.imaging.rects import Pixels, Rect
from engine.languages import Language, translate
from engine.murals.filling.steers import without_idle_steers
from engine.murals.finishing.finishes import finish_masks
from engine.progress import Progress, part_of
from engine.projects import overlays
from engine.projects.damage_map import SCALE_CAVEAT
from engine.projects.templating import TEMPLATES
from engine.projects.versions import Version
from engine.projects.workbench import Workbench

PICTURE_SIDE, DETAIL_SIDE = 2000, 448


def write_report(
    bench: Workbench, version: Version, language: Language, path: Path, progress: Progress
) -> None:
    project, wall = bench.project, bench.project.wall
    fill, mimetic = bench.fill(version, part_of(progress, 0, 0.6)), bench.mimetic(version)
    before, after = (bench.overview(each, PICTURE_SIDE) for each in (bench.original, fill))
    pictures = {"before": before, "after": after}
    for step, (name, base, overlay) in enumerate(
        [
            ("map", before, overlays.marks_overlay(version, proposal=False)),
            ("added", after, overlays.added_overlay(mimetic, fill)),
            ("uncertainty", after, overlays.uncertainty_overlay(mimetic)),
        ]
    ):
        progress(0.6 + step / 10)
        pictures[name] = _laid_over(bench, base, overlay)
    page = TEMPLATES.get_template("report.html").render(
        t=partial(translate, language),
        language=language,
        version=__version__,
        today=date.today(),
        manifest=project.manifest,
        wall=wall,
        settings=version.settings,
        notes=project.history.notes,
        pictures={name: data_url(pixels, ".jpg") for name, pixels in pictures.items()},
        details=[data_url(pixels, ".jpg") for pixels in _details(fill)],
        extents=[extent for extent in bench.damage_map.extents(version) if extent.pixels],
        caveat=SCALE_CAVEAT,
        fill=fill,
        mimetic=mimetic,
        steering=without_idle_steers(version.marks, wall.bounds),
        recoloured=fill.area - mimetic.area,
        finishes=_areas_by_finish(mimetic, version),
        reviewed=_reviewed(bench, mimetic, version.marks),
        assessment=bench.assessment(version, mimetic),
        conjecture_width=CONJECTURE_WIDTH,
        data_url=data_url,
    )
    with replacing(path) as draft:
        draft.write_text(page, "utf-8")


def _laid_over(bench: Workbench, srgb: Pixels, overlay: Layer) -> Pixels:
    """Over a pale grey copy, so that the overlay's colours cannot be taken for paint."""
    colours = overlays.straightened(bench.pyramid.overview(overlay, PICTURE_SIDE))
    pale, cover = 110 + 0.55 * srgb.mean(axis=2, keepdims=True), colours[..., 3:] / 255
    return rounded(pale + (colours[..., :3] - pale) * cover, np.uint8)


def _details(fill: Fill) -> list[Pixels]:
    """Before and after at full resolution, where most was filled."""
    if not fill.tiles or max(fill.wall.bounds.shape) < 1.5 * DETAIL_SIDE:
        return []
    tile, wall = max(fill.tiles, key=lambda tile: fill.tiles[tile].area), fill.wall
    y, x = np.argwhere(fill.tiles[tile].mask).mean(axis=0).astype(int).tolist()
    rect = Rect(x, y, x, y).moved(tile.left, tile.top).grown(DETAIL_SIDE // 2) & wall.bounds
    return [wall.colour.to_srgb(picture.read(rect)) for picture in (wall, fill)]


def _areas_by_finish(fill: Fill, version: Version) -> Counter[str]:
    areas: Counter[str] = Counter()
    for tile in fill.tiles:
        masks = finish_masks(fill, version.marks, version.settings.finish, tile)
        areas.update({finish: int(np.count_nonzero(mask)) for finish, mask in masks.items()})
    return areas


def _reviewed(bench: Workbench, fill: Fill, marks: Marks) -> dict[str, int]:
    accepted = (marks.read(tile, [ACCEPTED]) & filled.mask for tile, filled in fill.tiles.items())
    others = {layer: bench.damage_map.area(marks, layer) for layer in (REVERTED, LOCKED)}
    return {ACCEPTED: sum(int(np.count_nonzero(mask)) for mask in accepted)} | others
