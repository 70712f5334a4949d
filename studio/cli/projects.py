"""Commands that work from a project file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import InputError
from engine.languages import Language
from engine.progress import part_of
from engine.scratch import scratch_folder
from studio.cli.console import announce, progress_bar
from studio.cli.options import Overwrite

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

    with scratch_folder() as scratch:
        project = read_archive(path, Path(scratch, "project"))
        history = project.history
        yield (
            Workbench(project),
            history.alternative(alternative) if alternative else history.version,
        )


def replay(
    project: ProjectFile,
    output: Output,
    alternative: Alternative = None,
    overwrite: Overwrite = False,
) -> None:
    """Restore a wall from its project file alone."""
    from engine.imaging.formats import format_of
    from engine.imaging.writing import write_restored

    with _opened(project, alternative) as (bench, version), progress_bar(project.name) as progress:
        format_of(output, bench.project.wall.bounds)
        with bench.project.result("replay", project, output, overwrite).writing() as draft:
            fill = bench.fill(version, part_of(progress, 0, 0.8))
            lost = write_restored(fill, draft, part_of(progress, 0.8, 1))
    announce(output, lost)


def report(
    project: ProjectFile,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="By default beside the project.")
    ] = None,
    language: Language = "en",
    alternative: Alternative = None,
    overwrite: Overwrite = False,
) -> None:
    """Write a project's printable report, as one HTML file."""
    output = output or project.with_name(f"{project.stem}-report.html")
    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output.name} must end in .html.")

    from engine.projects.report import write_report

    with (
        _opened(project, alternative) as (bench, version),
        progress_bar(project.name) as progress,
        bench.project.result("report", project, output, overwrite).writing() as draft,
    ):
        write_report(bench, version, language, draft, progress)
    announce(output)
