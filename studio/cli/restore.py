"""`intonaco restore`, for a picture or a folder."""

import os
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import InputError
from engine.imaging.folders import Pairing
from engine.murals.finish_names import Finish
from engine.networks.catalogue import DEFAULT_MODEL, weights_of
from studio.cli.console import announce, complain, progress_bar

InvertMask = Annotated[bool, typer.Option("--invert-mask", help="Black is damage.")]


def restore(
    picture: Annotated[Path, typer.Argument(help="A picture, or a folder of them.")],
    mask: Annotated[
        Path, typer.Option(help="White is damage. For a folder, masks of the same stems.")
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="By default NAME-restored.png or .tif, beside the picture."
        ),
    ] = None,
    model: Annotated[
        str, typer.Option(help="See `intonaco models`, or give a weights file.")
    ] = DEFAULT_MODEL,
    finish: Annotated[
        Finish, typer.Option(help="All but mimetic keep the fill distinguishable.")
    ] = "mimetic",
    invert_mask: InvertMask = False,
    allow_large_mask: Annotated[
        bool, typer.Option("--allow-large-mask", help="The mask does cover most of the picture.")
    ] = False,
    again: Annotated[
        bool, typer.Option("--again", help="In a folder, redo finished pictures.")
    ] = False,
) -> None:
    """Fill the masked damage. No other pixel changes."""
    from engine.murals.api import restore_file

    weights_of(model)  # an unknown model is refused before any work

    def restore_one(picture: Path, mask: Path, output: Path | None) -> None:
        with progress_bar(picture.name) as progress:
            written = restore_file(
                picture,
                mask,
                output,
                model,
                finish=finish,
                invert_mask=invert_mask,
                allow_large_mask=allow_large_mask,
                progress=progress,
            )
        announce(*written)

    if not picture.is_dir():
        restore_one(picture, mask, output)
    elif output is None:
        raise InputError("Name a folder for the results with -o.")
    else:
        _restore_folder(picture, mask, output, again, restore_one)


def _restore_folder(
    pictures: Path,
    masks: Path,
    results: Path,
    again: bool,
    restore_one: Callable[[Path, Path, Path], None],
) -> None:
    from engine.imaging.formats import lossless_suffix
    from engine.imaging.reading import header

    pairing = Pairing(pictures, masks)
    if results.exists() and (results.samefile(pictures) or results.samefile(masks)):
        raise InputError(
            f"{results} holds the inputs, which are never overwritten; choose another folder."
        )
    rank, processes = (
        int(os.environ.get("RANK", 0)),
        int(os.environ.get("WORLD_SIZE", 1)),
    )  # torchrun's
    share, failures = pairing.pictures[rank::processes], 0
    for picture in share:
        try:
            mask = pairing.mask_of(picture)
            result = results / (picture.stem + lossless_suffix(header(picture)))
            changed = max(path.stat().st_mtime_ns for path in (picture, mask))
            if not again and result.exists() and result.stat().st_mtime_ns >= changed:
                typer.echo(f"Skipped {picture.name}: {result} is finished (--again redoes it).")
            else:
                restore_one(picture, mask, result)
        except (InputError, OSError) as error:
            complain(error)
            failures += 1
    if processes > 1:
        _wait_for_the_others()
    if failures:
        raise InputError(f"{failures} of {len(share)} pictures could not be restored.")


def _wait_for_the_others() -> None:
    """torchrun stops every process as soon as one exits with a failure."""
    from torch import distributed

    distributed.init_process_group("gloo", timeout=timedelta(days=7))
    distributed.barrier()
    distributed.destroy_process_group()
