"""How commands speak: messages, progress bars and tables."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import typer
from rich import box, progress
from rich.console import Console
from rich.table import Table

from engine.errors import ExistingFileError, MostlyDamageError
from engine.networks.catalogue import fetch, is_missing, weights_of
from engine.progress import Progress


def complain(error: Exception) -> None:
    """Print an error, with the option that gets round it."""
    message = str(error)
    if isinstance(error, MostlyDamageError):
        message += ": add --invert-mask if black is damage, or --allow-large-mask if it is right."
    if isinstance(error, ExistingFileError):
        message = error.advising("add --overwrite")
    typer.echo(message, err=True)


def announce(path: Path, lost: Sequence[str] = ()) -> None:
    """Say that a file was written, and what it lacks of its original."""
    typer.echo(f"Wrote {path}")
    if lost:
        typer.echo(f"It could not keep {', '.join(lost)}.")


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar on a terminal, and nothing elsewhere."""
    console = Console(stderr=True)
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(label, total=1)
        yield lambda done: bar.update(task, completed=done)


def require_model(model: str | Path) -> None:
    """Before any work: download the model if it has to be, or refuse one that is unknown."""
    if is_missing(model):
        typer.echo(f"Downloading {model}.", err=True)
        with progress_bar(str(model)) as progress:
            fetch(model, progress)
    weights_of(model)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """As Markdown. The first row is the header."""
    table = Table(*rows[0], box=box.MARKDOWN)
    for row in rows[1:]:
        table.add_row(*row)
    console = Console(markup=False)
    console.width = console.width if console.is_terminal else 200
    console.print(table)
