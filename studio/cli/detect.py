"""`intonaco detect`."""

from pathlib import Path
from typing import Annotated

import typer

from engine.networks.catalogue import DETECTOR
from studio.cli.console import progress_bar
from studio.cli.folders import for_each_picture
from studio.cli.options import Overwrite


def detect(
    picture: Annotated[Path, typer.Argument(help="A picture, or a folder of them.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="By default NAME-proposed.png, beside it.")
    ] = None,
    sensitivity: Annotated[float, typer.Option(min=0, max=1, help="Higher marks more.")] = 0.5,
    model: Annotated[str, typer.Option(help="Or weights from `intonaco train`.")] = DETECTOR,
    overwrite: Overwrite = False,
) -> None:
    """Propose a mask of the damage, white on black. Look at it before you restore with it."""
    from engine.murals.tools import detect_file

    def detect_one(picture: Path, output: Path) -> None:
        with progress_bar(picture.name) as progress:
            share = detect_file(picture, output, sensitivity, model, progress, overwrite)
        typer.echo(f"Wrote {output}, which marks {share:.1%} of the picture.")

    if picture.is_dir():
        for_each_picture(picture, output, detect_one, suffix=".png")
    else:
        detect_one(picture, output or picture.with_name(f"{picture.stem}-proposed.png"))
