"""Working through a folder of pictures, alone or among torchrun's processes."""

import os
from collections.abc import Callable, Sequence
from datetime import timedelta
from pathlib import Path

import typer

from engine.errors import InputError
from engine.imaging.folders import Pairing, by_stem, pictures_in, refuse_namesakes
from studio.cli.console import complain


def for_each_picture(
    folder: Path,
    results: Path | None,
    work: Callable[..., None],
    masks: Path | None = None,
    suffix: str | None = None,
    again: bool = True,
) -> None:
    """Call `work` with each picture, its mask if there are `masks`, and the path of its result."""
    from engine.imaging.formats import lossless_suffix
    from engine.imaging.reading import header

    if results is None:
        raise InputError("Name a folder for the results with -o.")
    pictures, pairing = pictures_in(folder), Pairing(folder, masks) if masks else None
    if results.exists() and any(results.samefile(each) for each in (folder, masks) if each):
        raise InputError(
            f"{results} holds the inputs, which are never overwritten; choose another folder."
        )
    rank, processes = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))
    share, namesakes, failures = pictures[rank::processes], by_stem(pictures), 0
    for picture in share:
        try:
            refuse_namesakes(namesakes[picture.stem.casefold()])
            inputs = [picture, pairing.mask_of(picture)] if pairing else [picture]
            result = results / (picture.stem + (suffix or lossless_suffix(header(picture))))
            if not again and _is_newer(result, inputs):
                typer.echo(f"Skipped {picture.name}: {result} is finished (--again redoes it).")
            else:
                work(*inputs, result)
        except (InputError, OSError) as error:
            complain(error)
            failures += 1
    if processes > 1:
        _wait_for_the_others()
    if failures:
        raise InputError(f"{failures} of {len(share)} pictures could not be done.")


def _is_newer(result: Path, inputs: Sequence[Path]) -> bool:
    changed = max(path.stat().st_mtime_ns for path in inputs)
    return result.exists() and result.stat().st_mtime_ns >= changed


def _wait_for_the_others() -> None:
    """torchrun stops every process as soon as one exits with a failure."""
    from torch import distributed

    distributed.init_process_group("gloo", timeout=timedelta(days=7))
    distributed.barrier()
    distributed.destroy_process_group()
