"""Working through a folder of pictures, alone or among torchrun's processes."""

import os
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path

from engine.errors import InputError
from engine.files import reached
from engine.imaging.folders import (
    Pairing,
    by_stem,
    files_in,
    folded,
    name_the_rest,
    pictures_in,
    refuse_namesakes,
)
from engine.results import input_in_the_way
from studio.cli.console import complain


def for_each_picture(
    folder: Path,
    results: Path | None,
    work: Callable[..., None],
    masks: Path | None = None,
    suffix: str | None = None,
    further_input: Path | None = None,
) -> None:
    """Call `work` with each picture, its mask if there are `masks`, and the path of its result.

    `further_input` is a file or a folder that `work` reads too, and that no result may replace.
    """
    from engine.imaging.reading import header

    if results is None:
        raise InputError("Name a folder for the results with -o.")
    pictures, pairing = pictures_in(folder), Pairing(folder, masks) if masks else None
    further = [further_input] if further_input else []
    if further_input and further_input.is_dir():
        further += files_in(further_input)
    elif further_input:
        pictures = [each for each in pictures if not each.samefile(further_input)]
    place = reached(results)
    if place.exists() and any(place.samefile(each) for each in (folder, masks, *further) if each):
        raise InputError(
            f"{results} holds the inputs, which are never overwritten; choose another folder."
        )
    rank, processes = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))
    inputs = {path.resolve() for path in (*pictures, *further, *(pairing.masks if pairing else ()))}
    if rank == 0:
        name_the_rest(folder, complain, [*inputs, results, masks or folder])
    share, namesakes, failures = pictures[rank::processes], by_stem(pictures), 0
    for picture in share:
        try:
            refuse_namesakes(namesakes[folded(picture.stem)])
            masks_by_stem = pairing.masks_of(picture) if pairing else {picture.stem: None}
            for stem, mask in masks_by_stem.items():
                if stem != picture.stem:  # a numbered result must not take another's name
                    refuse_namesakes([picture, *namesakes[folded(stem)]])
                result = results / (stem + (suffix or header(picture).lossless_suffix))
                if result.resolve() in inputs:  # through a link
                    raise input_in_the_way(result)
                work(*filter(None, (picture, mask)), result)
        except (InputError, OSError) as error:
            complain(error)
            failures += 1
    if processes > 1:
        _wait_for_the_others()
    if failures:
        raise InputError(f"{failures} of {len(share)} pictures could not be done.")


def _wait_for_the_others() -> None:
    """torchrun stops every process as soon as one exits with a failure."""
    from torch import distributed

    distributed.init_process_group("gloo", timeout=timedelta(days=7))
    distributed.barrier()
    distributed.destroy_process_group()
