"""`intonaco` with no command: the studio."""

import gc
from pathlib import Path
from typing import Annotated

import typer

from engine.tuning import tune_process


def serve(
    context: typer.Context,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default the first free one from 7860.")
    ] = None,
    examples: Annotated[
        Path | None, typer.Option(help="A folder of your pictures to offer.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the studio in a browser.")] = True,
    host: Annotated[
        str | None, typer.Option(help="Serve strangers on this address, such as 0.0.0.0.")
    ] = None,
) -> None:
    """Virtual restoration of murals and temples. With no command, start the studio."""
    tune_process()
    if context.invoked_subcommand is None:
        from studio.web.gradio_page import launch

        launch(port, examples, browser, host)
    else:  # sweeping torch's million objects, as they load and at exit, is a quarter of a short run
        gc.set_threshold(50_000)
        context.call_on_close(gc.freeze)


def publish_space(
    repository: Annotated[str, typer.Argument(help="owner/name on Hugging Face.")],
    examples: Annotated[
        Path | None, typer.Option(help="A folder of your pictures, published as they are.")
    ] = None,
    public: Annotated[
        bool, typer.Option("--public", help="A new one is private without it.")
    ] = False,
    zero_gpu: Annotated[bool, typer.Option("--zero-gpu", help="As free accounts need.")] = False,
    password: Annotated[bool, typer.Option("--password", help="Ask for one to set.")] = False,
) -> None:
    """Put the studio online as a Hugging Face Space."""
    from studio.web.hosting import space

    secret = (
        typer.prompt("Password", hide_input=True, confirmation_prompt=True) if password else None
    )
    typer.echo(f"Published {space.publish_space(repository, examples, public, zero_gpu, secret)}")
