"""The `intonaco` command. Commands import the engine when they run, so that `--help` is instant."""

import io
import sys

import typer

from engine.errors import InputError
from studio.cli import detect, evaluate, models, projects, restore, serve, temples, train
from studio.cli.console import complain
from studio.signals import Stopped, stop_tidily

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.callback(invoke_without_command=True)(serve.serve)
for command in (
    restore.restore,
    detect.detect,
    temples.reconstruct,
    temples.render_temples,
    projects.replay,
    projects.report,
    projects.export,
    models.models,
    models.publish,
    serve.publish_space,
    train.train,
    train.train_all,
    train.search,
    train.pack,
):
    app.command()(command)
app.add_typer(evaluate.app, name="evaluate")


def main() -> None:
    """Run a command. A problem that the user can put right gives one sentence and status 1."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows redirects in a code page of 256 letters
            stream.reconfigure(
                encoding=None if stream.isatty() else "utf-8", errors="backslashreplace"
            )
    stop_tidily()
    try:
        app(prog_name="intonaco")
    except (InputError, OSError) as error:
        complain(error)
        sys.exit(1)
    except SystemExit as ending:  # typer gives every interruption the status of Ctrl-C
        sys.exit(128 + Stopped.number if ending.code == 130 else ending.code)
