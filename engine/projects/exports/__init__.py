"""The table of exports: every file that can be made from a project."""

from pathlib import Path
from pkgutil import resolve_name

from engine.errors import InputError
from engine.imaging.reading import header
from engine.languages import Language
from engine.progress import Progress, unwatched
from engine.projects.exports.base import Export, ExportJob
from engine.projects.open_project import OpenProject
from engine.projects.project import ORIGINAL
from engine.projects.titles import stem_of

_TABLE = (  # a module in this folder, and an export in it
    "pictures:RESTORED",
    "pictures:JPEG",
    "pictures:LAYER",
    "pictures:MASK",
    "pictures:RECOLOURED",
    "maps:SVG",
    "maps:CSV",
    "report:REPORT",
    "project_file:PROJECT_FILE",
)
EXPORTS: tuple[Export, ...] = tuple(resolve_name(f"{__name__}.{row}") for row in _TABLE)


def export_named(name: str) -> Export:
    """The row of the table with that name."""
    for each in EXPORTS:
        if each.name == name:
            return each
    names = ", ".join(each.name for each in EXPORTS)
    raise InputError("There is no export named {0}; choose from {1}.", name, names)


def export_for(path: Path, name: str | None = None) -> Export:
    """The export that is to write `path`: the one named, or else the one its suffix implies."""
    suffix = path.suffix.lower()
    if name is None:  # a PNG may be a mask too, but is taken for the restoration
        implied = (each for each in EXPORTS if suffix in each.suffixes and suffix != ".png")
        return next(implied, export_named("restored"))
    found = export_named(name)
    if found.suffixes and suffix not in found.suffixes:
        raise InputError("{0} must end in {1}.", path.name, found.suffixes[0])
    return found


def export(
    opened: OpenProject,
    name: str,
    folder: Path,
    language: Language = "en",
    progress: Progress = unwatched,
) -> tuple[Path, list[str]]:
    """Write the latest version into `folder`. Return the path, and what the file lacks."""
    found, project = export_named(name), opened.project
    lossless = header(project.folder / ORIGINAL, previews=True).lossless_suffix
    suffix = found.suffixes[0] if found.suffixes else lossless
    path = folder / (stem_of(project.folder) + found.ending + suffix)
    return path, found.write(ExportJob(opened, opened.version, path, language, progress)) or []
