"""Restoring an array or a file in one call."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.arguments import checked
from engine.errors import InputError
from engine.forks import fork_safe
from engine.imaging.arrays import Picture
from engine.imaging.destinations import destination
from engine.imaging.fill import Fill
from engine.imaging.marks import Mark, Marks
from engine.imaging.masks import mask_from_array, read_area, read_mask
from engine.imaging.outlines import Bitmap
from engine.imaging.reading import header
from engine.imaging.rects import Mask, Pixels
from engine.imaging.steering import Guide, Quiet, Sampling, Source
from engine.imaging.wall import Wall, check_bounds
from engine.imaging.writing import write_restored
from engine.limits import MAX_STEERS
from engine.murals.filling.steers import FillSteer, check_steer
from engine.murals.finishing.finish_names import FINISHES, Finish
from engine.murals.tools import detect
from engine.networks.catalogue import (
    DEFAULT_MODEL,
    Quality,
    at_quality,
    checksum_of,
    fetch,
    variant,
)
from engine.networks.compute import DEFAULT_COMPUTE, Compute, Precision
from engine.progress import Progress, part_of, unwatched
from engine.results import Result


def fill_of(
    wall: Wall,
    marks: Marks,
    model: str | Path,
    finish: Finish = "mimetic",
    progress: Progress = unwatched,
    compute: Compute = DEFAULT_COMPUTE,
) -> Fill:
    """The finished fill of `marks`, with its provenance."""
    if finish not in FINISHES:
        raise InputError(f"There is no finish named {finish}; choose from {', '.join(FINISHES)}.")
    # Imported here, so that a bad file is refused before torch and numba have loaded.
    from engine.murals.pipeline import FillPipeline

    return FillPipeline(wall, compute).run(marks, model, finish, progress=progress).finished


@checked
@fork_safe
def restore(
    image: Picture,
    mask: Mask,
    model: str | Path = DEFAULT_MODEL,
    activation: str | None = None,
    *,
    quality: Quality = "default",
    finish: Finish = "mimetic",
    guides: Sequence[Guide] = (),
    sources: Sequence[Source | Quiet] = (),
    sample_from: Mask | None = None,
    device: str | None = None,
    precision: Precision | None = None,
    workers: int | None = None,
) -> Pixels:
    """A copy of `image` (H×W×3 RGB, uint8 or uint16), filled where `mask` is True.

    With `sample_from`, paint is borrowed only from where that is True.
    """
    if len(guides) + len(sources) > MAX_STEERS:
        raise InputError(f"There can be at most {MAX_STEERS} guides and sources in all.")
    wall = Wall.from_array(image)
    damage = Mark(mask_from_array(mask, wall.bounds))
    marks = Marks((damage,), guides=tuple(guides), sources=tuple(sources))
    steers: list[FillSteer] = [*guides, *sources]
    for steer in steers:
        check_steer(marks, steer, wall)
    if sample_from is not None:
        marks = _sampling(marks, mask_from_array(sample_from, wall.bounds, "sampling area"), wall)
    model = at_quality(variant(model, activation), quality)
    compute = Compute(device, precision, workers)
    fetch(model)
    return fill_of(wall, marks, model, finish, unwatched, compute).like(image)


def _sampling(marks: Marks, area: Bitmap, wall: Wall) -> Marks:
    check_steer(marks, Sampling(area), wall)
    return replace(marks, samplings=(Sampling(area),))


@dataclass(frozen=True)
class Restoration:
    """How files are to be restored."""

    model: str | Path
    finish: Finish
    invert_mask: bool
    allow_large_mask: bool
    overwrite: bool
    compute: Compute = DEFAULT_COMPUTE

    def result(
        self, picture: Path, mask: Path, output: str | Path | None, sample_from: Path | None = None
    ) -> Result:
        """The file that restoring `picture` would write. Inputs that do not match are refused."""
        path = destination(picture, output, "restored")
        masks = [mask, sample_from] if sample_from else [mask]
        for each in masks:
            check_bounds(each.name, header(each).bounds, header(picture).bounds)
            if picture.samefile(each):
                raise InputError(f"{each.name} cannot be both the picture and its mask.")
        model = Path(self.model).name, checksum_of(self.model), self.compute.allows_integers
        settings = *masks, *model, self.finish, self.invert_mask
        return Result(path, ("restored", picture), settings, self.overwrite)

    def write(
        self,
        picture: Path,
        mask: Path,
        result: Result,
        progress: Progress,
        sample_from: Path | None = None,
    ) -> list[str]:
        """Restore and write, and return what the result lacks of the original."""
        with result.writing() as draft:
            bounds = header(picture).bounds
            damage = Mark(read_mask(mask, bounds, self.invert_mask, self.allow_large_mask))
            wall, marks = Wall.open(picture), Marks((damage,))
            if sample_from:
                area = read_area(sample_from, bounds)
                try:
                    marks = _sampling(marks, area, wall)
                except InputError as error:
                    raise InputError(f"{sample_from.name}: {error}") from error
            fill = fill_of(
                wall, marks, self.model, self.finish, part_of(progress, 0, 0.8), self.compute
            )
            return write_restored(fill, draft, part_of(progress, 0.8, 1))


@checked
@fork_safe
def restore_file(
    picture: str | Path,
    mask: str | Path,
    output: str | Path | None = None,
    model: str | Path = DEFAULT_MODEL,
    activation: str | None = None,
    *,
    quality: Quality = "default",
    finish: Finish = "mimetic",
    sample_from: str | Path | None = None,
    invert_mask: bool = False,
    allow_large_mask: bool = False,
    overwrite: bool = False,
    progress: Progress = unwatched,
    device: str | None = None,
    precision: Precision | None = None,
    workers: int | None = None,
) -> tuple[Path, list[str]]:
    """Return the path written, and what it lacks of the original.

    With no `output`, the result goes beside the picture in a lossless format. With
    `sample_from`, paint is borrowed only from what is white in that mask file.
    """
    model = at_quality(variant(model, activation), quality)
    compute = Compute(device, precision, workers)
    fetch(model)
    restoration = Restoration(model, finish, invert_mask, allow_large_mask, overwrite, compute)
    area = None if sample_from is None else Path(sample_from)
    result = restoration.result(Path(picture), Path(mask), output, area)
    return result.path, restoration.write(Path(picture), Path(mask), result, progress, area)


def warm_up(compute: Compute = DEFAULT_COMPUTE) -> None:
    """Load the default model and compile the searches, so that the first fill does not wait."""
    mask = np.zeros((192, 192), np.bool_)
    mask[24:104, 24:104] = True
    restore(np.random.default_rng(0).integers(0, 2**16, (192, 192, 3), np.uint16), mask)
    detect(np.zeros((*mask.shape, 3), np.uint8), damage=mask)
