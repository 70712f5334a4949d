"""The `intonaco` command. Commands import the engine when they run, so that `--help` is instant."""

import sys

import typer

from engine.errors import InputError
from studio.cli import evaluate, models, projects, restore, serve, train
from studio.cli.console import complain

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.callback(invoke_without_command=True)(serve.serve)
for command in (
    restore.restore,
    projects.replay,
    projects.report,
    models.models,
    train.train,
    train.pack,
):
    app.command()(command)
app.add_typer(evaluate.app, name="evaluate")


def main() -> None:
    try:
        app(prog_name="intonaco")
    except (InputError, OSError) as error:
        complain(error)
        sys.exit(1)
