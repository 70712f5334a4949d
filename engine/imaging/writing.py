"""Writing pictures of any size, a tile at a time, whole or not at all."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyvips
import tifffile

from engine.errors import InputError
from engine.files import replacing
from engine.imaging.fill import Fill
from engine.imaging.formats import JPEG, PNG, TIFF, Format, check_destination, fitted
from engine.imaging.metadata import Metadata
from engine.imaging.rects import TILE, Mask, Pixels, Rect
from engine.imaging.wall import Wall
from engine.progress import Progress, part_of, unwatched

WITHOUT_EXIF = pyvips.ForeignKeep.ALL & ~pyvips.ForeignKeep.EXIF


def write_restored(fill: Fill, path: Path, progress: Progress = unwatched) -> list[str]:
    """Write the wall with its fill, and return what the format could not hold."""
    return _write_like(fill, fill.read, path, progress, whole=True)


def write_layer(fill: Fill, path: Path, progress: Progress = unwatched) -> list[str]:
    """Write the fill alone, on transparency."""
    colour = fill.wall.colour

    def layer(rect: Rect) -> Pixels:
        mask = fill.mask(rect)
        pixels = np.zeros((*rect.shape, colour.channels + 1), colour.dtype)
        pixels[mask, :-1] = fill.read(rect)[mask, : colour.channels]
        pixels[mask, -1] = colour.peak
        return pixels

    return _write_like(fill, layer, path, progress, whole=False)


def write_mask(read: Callable[[Rect], Mask], bounds: Rect, path: Path) -> None:
    """Write white on black."""
    form = check_destination(path, bounds, ())
    with (
        _assembled(lambda rect: read(rect)[..., None] * np.uint8(255), bounds, unwatched) as image,
        replacing(path) as draft,
    ):
        _save(image.copy(interpretation="b-w"), form, draft, unwatched)


def _write_like(
    fill: Fill, read: Callable[[Rect], Pixels], path: Path, progress: Progress, whole: bool
) -> list[str]:
    wall, original = fill.wall, fill.wall.image
    form = check_destination(path, wall.bounds, [wall.path])
    metadata = Metadata(fill, form, whole)
    with (
        _assembled(read, wall.bounds, part_of(progress, 0, 0.3)) as image,
        replacing(path) as draft,
    ):
        image = image.copy(
            interpretation=wall.colour.interpretation, xres=original.xres, yres=original.yres
        )
        undescribed = metadata.attach(image)
        image, lost = fitted(Wall(image), form)
        _save(image, form, draft, part_of(progress, 0.3, 1))
        metadata.append(draft)
    return lost + undescribed


@contextmanager
def _assembled(
    read: Callable[[Rect], Pixels], bounds: Rect, progress: Progress
) -> Iterator[pyvips.Image]:
    """Through a scratch TIFF, because libvips would map the whole of a raw file into memory."""
    corner, frames = read(Rect(0, 0, 1, 1)), [tile & bounds for tile in bounds.tiles()]

    def tiles() -> Iterator[Pixels]:
        for done, frame in enumerate(frames):
            progress(done / len(frames))
            yield read(frame)

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        path, bands = str(Path(scratch, "pixels.tif")), corner.shape[2]
        tifffile.imwrite(
            path,
            tiles(),
            shape=(*bounds.shape, bands) if bands > 1 else bounds.shape,
            dtype=corner.dtype,
            tile=(bounds.snapped(16) & Rect(0, 0, TILE, TILE)).shape,
            photometric="minisblack",
            planarconfig="contig" if bands > 1 else None,
            bigtiff=True,
            metadata=None,
        )
        image = pyvips.Image.tiffload(path).copy()
        image.remove("resolution-unit")
        yield image


def _save(image: pyvips.Image, form: Format, path: Path, progress: Progress) -> None:
    options = dict(form.options)
    if form in (PNG, JPEG):
        options["keep"] = WITHOUT_EXIF  # `Metadata` writes it
    if form is TIFF:
        size = image.width * image.height * image.bands * (1 if image.format == "uchar" else 2)
        options["bigtiff"] = size > 3.5e9
        if image.format == "ushort" and not image.hasalpha():
            options["compression"] = "none"  # the low bits are noise, which does not compress
    stopped: list[BaseException] = []

    def report(running: pyvips.Image, state: Any) -> None:
        try:
            progress(state.percent / 100)
        except BaseException as reason:  # it cannot be raised through libvips
            stopped.append(reason)
            running.set_kill(True)

    image = image.copy()
    image.set_progress(True)
    image.signal_connect("eval", report)
    try:
        getattr(image, f"{form.name.lower()}save")(str(path), **options)
    except pyvips.Error as error:
        if not stopped:
            cause = error.detail.strip().partition("\n")[0]
            raise InputError(f"The {form.name} could not be written ({cause}).") from error
    if stopped:
        raise stopped[0]
