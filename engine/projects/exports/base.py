"""What an export is."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from engine.languages import Language
from engine.progress import Progress, unwatched
from engine.projects.open_project import OpenProject
from engine.projects.versions import Version


@dataclass(frozen=True)
class ExportJob:
    """One version of a project, to be written to `path`."""

    opened: OpenProject
    version: Version
    path: Path
    language: Language = "en"
    progress: Progress = unwatched


@dataclass(frozen=True)
class Export:
    """A kind of file that the studio and `intonaco export` can make from a project."""

    name: str  # for the route and for --kind
    label: str  # of its button
    ending: str  # follows the picture's stem, in the studio's name for the file
    suffixes: tuple[str, ...]  # the usual one first; none for a picture in any format
    write: Callable[[ExportJob], list[str] | None]  # may return what it lacks of the original
    shows_fill: bool = False  # then the page restores first, so that the two agree
