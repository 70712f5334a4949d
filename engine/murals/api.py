"""Restoring an array or a file in one call."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.imaging.fill import Fill
from engine.imaging.formats import destination
from engine.imaging.marks import Mark, Marks
from engine.imaging.masks import mask_from_array, read_mask
from engine.imaging.rects import Mask, Pixels
from engine.imaging.steering import Guide, Source
from engine.imaging.wall import Wall
from engine.imaging.writing import write_restored
from engine.murals.finish_names import FINISHES, Finish
from engine.murals.steers import check_steer
from engine.networks.catalogue import DEFAULT_MODEL, Quality, at_quality, method_of, variant
from engine.progress import Progress, part_of, unwatched


def fill_of(
    wall: Wall,
    marks: Marks,
    model: str | Path,
    finish: Finish = "mimetic",
    progress: Progress = unwatched,
) -> Fill:
    if finish not in FINISHES:
        raise InputError(f"There is no finish named {finish}; choose from {', '.join(FINISHES)}.")
    # Imported here, so that a bad file is refused before torch and numba have loaded.
    from engine.murals.completion import Completer, mimetic_share
    from engine.murals.painters import painter_for
    from engine.murals.restorer import Restorer

    share = mimetic_share(marks, finish)
    fill = Restorer(wall, painter_for(model)).restore(marks, part_of(progress, 0, share))
    return Completer().complete(
        fill, marks, [method_of(model)], finish, None, part_of(progress, share, 1)
    )


def restore(
    image: Pixels,
    mask: Mask,
    model: str | Path = DEFAULT_MODEL,
    activation: str | None = None,
    *,
    quality: Quality = "default",
    finish: Finish = "mimetic",
    guides: Sequence[Guide] = (),
    sources: Sequence[Source] = (),
) -> Pixels:
    """A copy of `image` (H×W×3 RGB, uint8 or uint16), filled where `mask` is True."""
    image = np.asarray(image)
    wall = Wall.from_array(image)
    damage = Mark(mask_from_array(mask, wall.bounds))
    marks = Marks((damage,), guides=tuple(guides), sources=tuple(sources))
    steers: list[Guide | Source] = [*guides, *sources]
    for steer in steers:
        check_steer(marks, steer, wall.bounds)
    fill = fill_of(wall, marks, at_quality(variant(model, activation), quality), finish)
    return fill.read(wall.bounds).reshape(image.shape)


def restore_file(
    picture: str | Path,
    mask: str | Path,
    output: str | Path | None = None,
    model: str | Path = DEFAULT_MODEL,
    activation: str | None = None,
    *,
    quality: Quality = "default",
    finish: Finish = "mimetic",
    invert_mask: bool = False,
    allow_large_mask: bool = False,
    progress: Progress = unwatched,
) -> tuple[Path, list[str]]:
    """Return the path written, and what its format could not hold.

    With no `output`, the result goes beside the picture in a lossless format.
    """
    model, wall = at_quality(variant(model, activation), quality), Wall.open(Path(picture))
    output = destination(wall, output, "restored", Path(mask))
    damage = Mark(read_mask(Path(mask), wall.bounds, invert_mask, allow_large_mask))
    fill = fill_of(wall, Marks((damage,)), model, finish, part_of(progress, 0, 0.8))
    return output, write_restored(fill, output, part_of(progress, 0.8, 1))


def warm_up() -> None:
    """Load the default model and compile the patch search, so that the first fill does not wait."""
    mask = np.zeros((96, 96), np.bool_)
    mask[40:50, 40:50] = True
    restore(np.zeros((96, 96, 3), np.uint16), mask)
