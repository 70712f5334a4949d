"""Every file that can be made from a project."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

from engine.imaging.formats import data_url
from engine.imaging.reading import header
from engine.imaging.writing import write_layer, write_mask, write_restored
from engine.languages import Language
from engine.progress import Progress, part_of, unwatched
from engine.projects.archive import SUFFIX, write_archive
from engine.projects.edits import Recolour
from engine.projects.project import ORIGINAL
from engine.projects.report import write_report
from engine.projects.workbench import Workbench

Export = Literal[
    "restored", "jpeg", "layer", "mask", "recoloured", "svg", "csv", "report", "project"
]
BACKDROP_SIDE = 2400


def export(
    bench: Workbench,
    kind: Export,
    folder: Path,
    language: Language = "en",
    progress: Progress = unwatched,
) -> tuple[Path, list[str]]:
    """Write the latest state. Return the path, and what it lacks of the original."""
    project, wall = bench.project, bench.project.wall
    version = project.history.version
    lossless = header(project.folder / ORIGINAL, previews=True).lossless_suffix
    endings = {
        "restored": f"-restored{lossless}",
        "jpeg": "-restored.jpg",
        "layer": f"-fill{lossless}",
        "mask": "-mask.png",
        "recoloured": "-recoloured.png",
        "svg": "-damage.svg",
        "csv": "-damage.csv",
        "report": "-report.html",
        "project": SUFFIX,
    }
    path = folder / (Path(project.manifest.name).stem + endings[kind])
    match kind:
        case "restored" | "jpeg" | "layer":
            write = write_layer if kind == "layer" else write_restored
            if kind == "layer":
                unrecoloured = (s for s in version.steers if not isinstance(s, Recolour))
                version = replace(version, steers=tuple(unrecoloured))
            fill = bench.fill(version, part_of(progress, 0, 0.5))
            return path, write(fill, path, part_of(progress, 0.5, 1))
        case "mask":
            write_mask(version.marks.to_fill, wall.bounds, path)
        case "recoloured":
            write_mask(version.marks.recoloured, wall.bounds, path)
        case "svg":
            backdrop = data_url(bench.overview(bench.original, BACKDROP_SIDE), ".jpg")
            bench.damage_map.write_svg(version, backdrop, language, path)
        case "csv":
            bench.damage_map.write_csv(version, language, path)
        case "report":
            write_report(bench, version, language, path, progress)
        case "project":
            write_archive(project, path)
    return path, []
