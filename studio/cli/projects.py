"""Commands that work from a project file."""

from pathlib import Path
from typing import Annotated

import typer

from engine.languages import Language
from engine.scratch import scratch_folder
from studio.cli.console import announce, progress_bar
from studio.cli.options import Overwrite

ProjectFile = Annotated[Path, typer.Argument(help="An .intonaco file from the studio.")]
Output = Annotated[Path, typer.Option("--output", "-o")]
Alternative = Annotated[
    str | None, typer.Option(help="A named alternative, instead of the latest state.")
]


def export(
    project: ProjectFile,
    output: Output,
    kind: Annotated[
        str | None, typer.Option(help="Such as mask or layer. By default the suffix decides.")
    ] = None,
    language: Language = "en",
    alternative: Alternative = None,
    overwrite: Overwrite = False,
) -> None:
    """Write any of the studio's exports from a project file."""
    from engine.projects.archive import read_archive
    from engine.projects.exports import export_for
    from engine.projects.exports.base import ExportJob
    from engine.projects.open_project import OpenProject

    chosen = export_for(output, kind)
    # The receipts of restored pictures carry this name, whichever command wrote them.
    job = "replay" if chosen.name in ("restored", "jpeg") else chosen.name
    with scratch_folder() as scratch:
        opened = OpenProject(read_archive(project, Path(scratch, "project")), may_download=True)
        version = opened.alternative(alternative) if alternative else opened.version
        with (
            progress_bar(project.name) as progress,
            opened.project.result(job, project, output, overwrite).writing() as draft,
        ):
            lost = chosen.write(ExportJob(opened, version, draft, language, progress))
    announce(output, lost or [])


def replay(
    project: ProjectFile,
    output: Output,
    alternative: Alternative = None,
    overwrite: Overwrite = False,
) -> None:
    """Restore a wall from its project file alone."""
    export(project, output, "restored", "en", alternative, overwrite)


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
    export(project, output, "report", language, alternative, overwrite)
