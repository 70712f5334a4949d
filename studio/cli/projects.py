"""Commands that work from a project file."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import InputError
from engine.languages import Language
from engine.progress import part_of
from studio.cli.console import announce, progress_bar

if TYPE_CHECKING:
    from engine.projects.versions import Version
    from engine.projects.workbench import Workbench

ProjectFile = Annotated[Path, typer.Argument(help="An .intonaco file from the studio.")]
Output = Annotated[Path, typer.Option("--output", "-o")]
Alternative = Annotated[
    str | None, typer.Option(help="A named alternative, instead of the latest state.")
]


@contextmanager
def _opened(path: Path, alternative: str | None) -> Iterator[tuple["Workbench", "Version"]]:
    from engine.projects.archive import read_archive
    from engine.projects.workbench import Workbench

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        project = read_archive(path, Path(scratch, "project"))
        history = project.history
        yield (
            Workbench(project),
            history.alternative(alternative) if alternative else history.version,
        )


def replay(project: ProjectFile, output: Output, alternative: Alternative = None) -> None:
    """Restore a wall from its project file alone."""
    from engine.imaging.formats import check_destination
    from engine.imaging.writing import write_restored

    with _opened(project, alternative) as (bench, version), progress_bar(project.name) as progress:
        check_destination(output, bench.project.wall.bounds, [project])
        bench.project.refuse_original(output)
        fill = bench.fill(version, part_of(progress, 0, 0.8))
        lost = write_restored(fill, output, part_of(progress, 0.8, 1))
    announce(output, lost)


def report(
    project: ProjectFile,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="By default beside the project.")
    ] = None,
    language: Language = "en",
    alternative: Alternative = None,
) -> None:
    """Write a project's printable report, as one HTML file."""
    output = output or project.with_name(f"{project.stem}-report.html")
    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output.name} must end in .html.")

    from engine.projects.report import write_report

    with _opened(project, alternative) as (bench, version), progress_bar(project.name) as progress:
        write_report(bench, version, language, output, progress)
    announce(output)
