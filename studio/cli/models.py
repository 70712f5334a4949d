"""`intonaco models` and `publish`."""

from pathlib import Path
from typing import Annotated

import typer

from engine.networks import hub
from engine.networks.blueprints import ACTIVATIONS
from engine.networks.catalogue import (
    DEFAULT_MODEL,
    MURAL_MODELS,
    TEMPLES,
    adopt,
    studio_models,
    weights_of,
)
from studio.cli.console import print_table, require_model


def models(
    add: Annotated[
        str | None,
        typer.Option(
            help="For the studio: lama, a weights file, a big-LaMa checkpoint or hf://owner/name."
        ),
    ] = None,
) -> None:
    """List the models."""
    if add and add in MURAL_MODELS:
        require_model(add)
        typer.echo(f"{add} is ready.")
    elif add and (weights := weights_of(add)):
        from engine.murals.filling.painters import painter_for

        painter_for(add)  # what cannot be loaded is refused now, not in the studio
        label = weights.resolve().parent.name if Path(add).name == hub.FILE else Path(add).stem
        typer.echo(f"Added {adopt(weights, label)}.")
    rows = [
        (name + " (default)" * (name == DEFAULT_MODEL), about)
        for name, about in studio_models(downloadable=True).items()
    ]
    temples = (TEMPLES, f"For `reconstruct`, with --activation {', '.join(ACTIVATIONS)}.")
    print_table([("model", "what it does"), *rows, temples])


def publish(
    weights: Annotated[Path, typer.Argument(help="A generator.safetensors from `intonaco train`.")],
    repository: Annotated[str, typer.Argument(help="owner/name on Hugging Face.")],
    public: Annotated[
        bool, typer.Option("--public", help="A new one is private without it.")
    ] = False,
) -> None:
    """Upload weights to your own Hub repository."""
    typer.echo(f"Published. Load it with --model {hub.publish(weights, repository, public)}")
