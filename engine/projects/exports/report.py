"""The report: one self-contained, printable HTML file."""

from collections import Counter
from collections.abc import Callable, Iterable
from datetime import date
from functools import partial
from typing import TypeVar

import numpy as np

from engine import __version__
from engine.files import replacing
from engine.imaging.borrowings import borrowings_in
from engine.imaging.fill import Fill
from engine.imaging.formats import data_url
from engine.imaging.marks import ACCEPTED, LOCKED, REVERTED, SOUND, dab_layer
from engine.imaging.origins import Origin, areas_by_basis
from engine.imaging.pyramid import Layer
from engine.imaging.raster import rounded
from engine.imaging.rects import Pixels, Rect
from engine.languages import translate
from engine.progress import part_of
from engine.projects import overlays
from engine.projects.damage_map import SCALE_CAVEAT
from engine.projects.edits import Found
from engine.projects.exports.base import Export, ExportJob
from engine.projects.open_project import OpenProject
from engine.projects.templating import TEMPLATES
from engine.projects.titles import title_of

PICTURE_SIDE, DETAIL_SIDE = 2000, 448
Key = TypeVar("Key")


def _write(job: ExportJob) -> None:
    opened, version, language, progress = job.opened, job.version, job.language, job.progress
    project, wall = opened.project, opened.project.wall
    mimetic, fill = opened.fill(version, part_of(progress, 0, 0.6))
    before, after = (opened.overview(each, PICTURE_SIDE) for each in (opened.original, fill))
    pictures = {"before": before, "after": after}
    for step, (name, base, overlay) in enumerate(
        [
            ("map", before, overlays.marks_overlay(version)),
            ("added", after, overlays.added_overlay(mimetic, fill)),
            ("uncertainty", after, overlays.uncertainty_overlay(mimetic)),
        ]
    ):
        progress(0.6 + step / 10)
        pictures[name] = _laid_over(opened, base, overlay)
    page = TEMPLATES.get_template("report.html").render(
        t=partial(translate, language),
        language=language,
        version=__version__,
        today=date.today(),
        manifest=project.manifest,
        title=title_of(project.folder),
        wall=wall,
        settings=version.settings,
        notes=project.history.notes,
        pictures={name: data_url(pixels, ".jpg") for name, pixels in pictures.items()},
        details=[data_url(pixels, ".jpg") for pixels in _details(fill)],
        extents=[extent for extent in opened.damage_map.extents(version) if extent.pixels],
        caveat=SCALE_CAVEAT,
        mimetic=mimetic,
        bases=overlays.BASES,
        basis_areas=areas_by_basis(mimetic.origins),
        borrowings=borrowings_in(mimetic),
        samplings=version.marks.samplings,
        record=_record(fill),
        finding=_finding(job),
        reviewed=_reviewed(job, fill),
        assessment=opened.assessment(version, mimetic),
        data_url=data_url,
    )
    with replacing(job.path) as draft:
        draft.write_text(page, "utf-8")


def _laid_over(opened: OpenProject, srgb: Pixels, overlay: Layer) -> Pixels:
    """Over a pale grey copy, so that the overlay's colours cannot be taken for paint."""
    colours = overlays.straightened(opened.pyramid.overview(overlay, PICTURE_SIDE))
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


def _record(fill: Fill) -> dict[str, object]:
    """What made the picture: each thing that some pixel's origin names, with its area."""
    origins = fill.origins

    def areas(named: Callable[[Origin], Iterable[Key | None]]) -> Counter[Key]:
        found: Counter[Key] = Counter()
        for origin, area in origins.items():
            found.update(dict.fromkeys(filter(None, named(origin)), area))
        return found

    return {
        "methods": areas(lambda origin: [origin.method]),
        "unaccepted_methods": areas(lambda origin: [] if origin.accepted else [origin.method]),
        "finishes": areas(lambda origin: [origin.finish]),
        "guides": areas(lambda origin: origin.guides),
        "sources": areas(lambda origin: [origin.source]),
        "quiet_fills": areas(lambda origin: [origin.quiet]),
        "clones": areas(lambda origin: [origin.clone]),
        "sampling_limited": sum(
            area for origin, area in origins.items() if origin.sampling_limited
        ),
        "recolourings": areas(lambda origin: origin.recolourings),
        "recoloured": sum(area for origin, area in origins.items() if not origin.method),
    }


def _finding(job: ExportJob) -> dict[str, object]:
    """The proposals that were taken, and the area of the dabs that stand."""
    version, area = job.version, partial(job.opened.damage_map.area, job.version.marks)
    names = {each.id: each.name for each in version.settings.classes}
    taken = [step.edit for step in version.steps if isinstance(step.edit, Found)]
    return {
        "taken": [(names[e.adds[0]], e) for e in taken if e.tiles and e.adds[0] in names],
        "detectors": sorted({each.detector for each in taken if each.detector}),
        "damage": sum(area(dab_layer(each)) for each in version.classes),
        "sound": area(SOUND),
    }


def _reviewed(job: ExportJob, fill: Fill) -> dict[str, int]:
    marks, bounds = job.version.marks, fill.wall.bounds
    return {
        ACCEPTED: sum(area for origin, area in fill.origins.items() if origin.accepted),
        REVERTED: sum(int(marks.reverted(tile).sum()) for tile in marks.tiles(bounds, [REVERTED])),
        LOCKED: job.opened.damage_map.area(marks, LOCKED),
    }


REPORT = Export("report", "Report", "-report", (".html", ".htm"), _write, shows_fill=True)
