"""`intonaco restore`, for a picture or a folder."""

from pathlib import Path
from typing import Annotated

import typer

from engine.imaging.folders import Pairing
from engine.murals.finishing.finish_names import Finish
from engine.networks.blueprints import Activation
from engine.networks.catalogue import DEFAULT_MODEL, Quality, at_quality, variant
from studio.cli.console import announce, progress_bar, require_model
from studio.cli.folders import for_each_picture
from studio.cli.options import InvertMask, Overwrite


def restore(
    picture: Annotated[Path, typer.Argument(help="A picture, or a folder of them.")],
    mask: Annotated[
        Path, typer.Option(help="White is damage. For a folder, masks named NAME or NAME_mask.")
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="By default NAME-restored.png or .tif, beside the picture."
        ),
    ] = None,
    model: Annotated[
        str, typer.Option(help="See `intonaco models`, or give a weights file or hf://owner/name.")
    ] = DEFAULT_MODEL,
    activation: Annotated[
        Activation | None, typer.Option(help="For dunhuang; relu by default.")
    ] = None,
    quality: Annotated[
        Quality, typer.Option(help="For swift; best is a little truer, and twice as slow.")
    ] = "default",
    finish: Annotated[
        Finish, typer.Option(help="All but mimetic keep the fill distinguishable.")
    ] = "mimetic",
    sample_from: Annotated[
        Path | None,
        typer.Option(
            metavar="MASK",
            help="Borrow only from what is white. For a folder, one mask or a folder of them.",
        ),
    ] = None,
    invert_mask: InvertMask = False,
    allow_large_mask: Annotated[
        bool, typer.Option("--allow-large-mask", help="The mask does cover most of the picture.")
    ] = False,
    again: Annotated[
        bool, typer.Option("--again", help="In a folder, redo finished pictures.")
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Fill the masked damage. No other pixel changes."""
    from engine.murals.api import Restoration

    chosen = at_quality(variant(model, activation), quality)
    require_model(chosen)
    restoration = Restoration(chosen, finish, invert_mask, allow_large_mask, overwrite)
    skips_finished = picture.is_dir() and not again
    is_paired = picture.is_dir() and sample_from and sample_from.is_dir()
    areas = Pairing(picture, sample_from) if sample_from and is_paired else None

    def restore_one(picture: Path, mask: Path, output: Path | None) -> None:
        area = areas.mask_of(picture) if areas else sample_from
        result = restoration.result(picture, mask, output, area)
        if skips_finished and result.is_finished:
            typer.echo(f"Skipped {picture.name}: {result.path} is finished (--again redoes it).")
            return
        with progress_bar(picture.name) as progress:
            lost = restoration.write(picture, mask, result, progress, area)
        announce(result.path, lost)

    if picture.is_dir():
        for_each_picture(picture, output, restore_one, masks=mask, further_input=sample_from)
    else:
        restore_one(picture, mask, output)
