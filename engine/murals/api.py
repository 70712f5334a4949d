"""Restoring an array or a file in one call."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.imaging.fill import Fill
from engine.imaging.formats import check_destination, lossless_suffix
from engine.imaging.marks import Mark, Marks
from engine.imaging.masks import read_mask
from engine.imaging.outlines import Bitmap
from engine.imaging.provenance import Provenance
from engine.imaging.rects import Mask, Pixels
from engine.imaging.wall import Wall
from engine.imaging.writing import write_restored
from engine.murals.finish_names import FINISHES, Finish
from engine.murals.finishes import Finisher
from engine.networks.catalogue import DEFAULT_MODEL, method_of
from engine.progress import Progress, part_of, unwatched


def fill_of(
    wall: Wall,
    damage: Bitmap,
    model: str | Path,
    finish: Finish = "mimetic",
    progress: Progress = unwatched,
) -> Fill:
    if finish not in FINISHES:
        raise InputError(f"There is no finish named {finish}; choose from {', '.join(FINISHES)}.")
    # Imported here, so that a bad file is refused before torch and numba have loaded.
    from engine.murals.painters import painter_for
    from engine.murals.restorer import Restorer

    marks, share = Marks((Mark(damage),)), 1 if finish == "mimetic" else 0.7
    fill = Restorer(wall, painter_for(model)).restore(marks, part_of(progress, 0, share))
    fill = Finisher().finish(fill, marks, finish, None, part_of(progress, share, 1))
    return replace(fill, provenance=Provenance((method_of(model),), (finish,)))


def restore(
    image: Pixels, mask: Mask, model: str | Path = DEFAULT_MODEL, *, finish: Finish = "mimetic"
) -> Pixels:
    """A copy of `image` (H×W×3 RGB, uint8 or uint16), filled where `mask` is True."""
    image, mask = np.asarray(image), np.asarray(mask)
    wall = Wall.from_array(image)
    if mask.shape != image.shape[:2]:
        raise InputError(
            f"The mask's shape is {mask.shape}, but the picture's is {image.shape[:2]}."
        )
    if mask.dtype != np.bool_ and len(np.unique(mask[mask != 0])) > 1:
        raise InputError("The mask must be bool, or 0 and one other value; try `mask > 127`.")
    fill = fill_of(wall, Bitmap.from_array(mask != 0), model, finish)
    return fill.read(wall.bounds).reshape(image.shape)


def restore_file(
    picture: str | Path,
    mask: str | Path,
    output: str | Path | None = None,
    model: str | Path = DEFAULT_MODEL,
    *,
    finish: Finish = "mimetic",
    invert_mask: bool = False,
    allow_large_mask: bool = False,
    progress: Progress = unwatched,
) -> tuple[Path, list[str]]:
    """Return the path written, and what its format could not hold.

    With no `output`, the result goes beside the picture in a lossless format.
    """
    picture, mask = Path(picture), Path(mask)
    wall = Wall.open(picture)
    beside = picture.with_name(f"{picture.stem}-restored{lossless_suffix(wall.image)}")
    output = Path(output) if output else beside
    check_destination(output, wall.bounds, [picture, mask])
    damage = read_mask(mask, wall.bounds, invert_mask, allow_large_mask)
    fill = fill_of(wall, damage, model, finish, part_of(progress, 0, 0.8))
    return output, write_restored(fill, output, part_of(progress, 0.8, 1))


def warm_up() -> None:
    """Load the default model and compile the patch search, so that the first fill does not wait."""
    mask = np.zeros((96, 96), np.bool_)
    mask[40:50, 40:50] = True
    restore(np.zeros((96, 96, 3), np.uint16), mask)
