"""`intonaco detect`."""

from pathlib import Path
from typing import Annotated

import typer

from engine.errors import InputError
from engine.limits import MAX_SPECK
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
    damage: Annotated[Path | None, typer.Option(help="A mask of dabs on damage.")] = None,
    sound: Annotated[Path | None, typer.Option(help="A mask of dabs on sound paint.")] = None,
    within: Annotated[Path | None, typer.Option(help="A mask of where to look.")] = None,
    smallest: Annotated[
        int, typer.Option(min=0, max=MAX_SPECK, help="Drop specks under so many px across.")
    ] = 0,
    underlay: Annotated[
        Path | None, typer.Option(help="A second photograph, in which to read the dabs too.")
    ] = None,
    model: Annotated[str, typer.Option(help="Or weights from `intonaco train`.")] = DETECTOR,
    overwrite: Overwrite = False,
) -> None:
    """Propose a mask of the damage, white on black. Look at it before you restore with it."""
    from engine.murals.tools import detect_file

    def detect_one(picture: Path, output: Path) -> None:
        with progress_bar(picture.name) as progress:
            share = detect_file(
                picture,
                output,
                sensitivity,
                model,
                progress,
                overwrite,
                damage=damage,
                sound=sound,
                within=within,
                smallest=smallest,
                underlay=underlay,
            )
        typer.echo(f"Wrote {output}, which marks {share:.1%} of the picture.")

    if picture.is_dir():
        if damage or sound or underlay:
            raise InputError("Dabs and an underlay belong to one picture, not to a folder.")
        for_each_picture(picture, output, detect_one, suffix=".png")
    else:
        detect_one(picture, output or picture.with_name(f"{picture.stem}-proposed.png"))
