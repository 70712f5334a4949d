"""`intonaco` with no command: the studio."""

from pathlib import Path
from typing import Annotated

import typer


def serve(
    context: typer.Context,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default the first free one from 7860.")
    ] = None,
    examples: Annotated[
        Path | None, typer.Option(help="A folder of your pictures to offer.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the studio in a browser.")] = True,
) -> None:
    """Virtual restoration of wall paintings. With no command, start the studio on 127.0.0.1."""
    if context.invoked_subcommand is None:
        from studio.page import launch

        launch(port, examples, browser)
