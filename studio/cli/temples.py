"""`intonaco reconstruct` and `render-temples`."""

from pathlib import Path
from typing import Annotated

import typer

from engine.errors import InputError
from engine.networks.blueprints import Activation
from engine.networks.catalogue import TEMPLES, variant
from studio.cli.console import announce, progress_bar, require_model
from studio.cli.folders import for_each_picture
from studio.cli.options import Overwrite


def reconstruct(
    ruin: Annotated[
        Path, typer.Argument(help="A picture of a ruined temple, or a folder of them.")
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="By default NAME-reconstructed.png or .tif, beside it."
        ),
    ] = None,
    activation: Annotated[Activation | None, typer.Option(help="relu by default.")] = None,
    model: Annotated[str, typer.Option(help="Or weights from `intonaco train`.")] = TEMPLES,
    overwrite: Overwrite = False,
) -> None:
    """Add what a Doric temple has lost. The result is a hypothesis."""
    from engine.temples.api import reconstruct_file

    require_model(variant(model, activation))

    def reconstruct_one(ruin: Path, output: Path | None) -> None:
        with progress_bar(ruin.name) as progress:
            written = reconstruct_file(
                ruin, output, activation, model=model, overwrite=overwrite, progress=progress
            )
        announce(*written)

    if ruin.is_dir():
        for_each_picture(ruin, output, reconstruct_one)
    else:
        reconstruct_one(ruin, output)


def render_temples(
    folder: Annotated[Path, typer.Argument(help="Gets <temple>/<view>/complete.png and ruins.")],
    temples: Annotated[int, typer.Option(min=1, max=100_000)] = 32,
    views: Annotated[int, typer.Option(min=1, max=360, help="Less those at the corners.")] = 8,
    size: Annotated[int, typer.Option(min=32, max=4096, help="In px.")] = 512,
    seed: Annotated[int, typer.Option(min=0, help="No two seeds share a temple.")] = 0,
    plan: Annotated[
        list[str] | None, typer.Option(help="Repeat it for several; all by default.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Render Doric temples, complete and at three degrees of ruin."""
    from engine.datasets.doric import folders
    from engine.datasets.doric.order import PLANS

    plans = [each for each in PLANS if each in (plan or PLANS)]
    if set(plan or ()) - set(plans):
        raise InputError(f"The plans are {', '.join(PLANS)}.")
    with progress_bar("Rendering") as progress:
        folders.render_temples(
            folder, temples, views, size, seed, plans, progress, overwrite=overwrite
        )
    announce(folder)
