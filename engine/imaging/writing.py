"""Writing pictures with their metadata, whole or not at all."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyvips

from engine.errors import InputError
from engine.files import replacing
from engine.imaging import pipelines
from engine.imaging.encodings import Encoding
from engine.imaging.fill import Fill
from engine.imaging.formats import JPEG, PNG, TIFF, WEBP, Format, fitted, format_of
from engine.imaging.metadata import jpeg, png, webp
from engine.imaging.metadata.carrying import carried
from engine.imaging.metadata.png_colour import implied_profile
from engine.imaging.metadata.record import Metadata
from engine.imaging.omissions import Omission, listed
from engine.imaging.profiles import profile_of, with_profile
from engine.imaging.rects import Mask, Pixels, Rect
from engine.imaging.tiling import Raster, assembled, write_tiff
from engine.imaging.wall import Wall
from engine.progress import Progress, part_of, unwatched
from engine.scratch import folder_beside

METADATA_WRITERS = {PNG.name: png.write, JPEG.name: jpeg.write, WEBP.name: webp.write}


def write_restored(fill: Fill, path: Path, progress: Progress = unwatched) -> list[str]:
    """Write the wall with its fill, and return what the result lacks of the original."""
    wall = fill.wall
    form = format_of(path, wall.bounds)
    stored = form is TIFF and wall.stored is not None
    read, image = (fill.read_stored, wall.stored) if stored else (fill.read, wall.image)
    picture = Raster(read, wall.bounds, wall.encoding, profile_of(image))
    return _write(picture, carried(wall, form, fill.provenance), path, progress)


def write_layer(fill: Fill, path: Path, progress: Progress = unwatched) -> list[str]:
    """Write the fill alone, on transparency."""
    wall, colour = fill.wall, fill.wall.colour

    def layer(rect: Rect) -> Pixels:
        mask = fill.mask(rect)
        pixels = np.zeros((*rect.shape, colour.channels + 1), colour.dtype)
        pixels[mask, :-1] = fill.read(rect)[mask, : colour.channels]
        pixels[mask, -1] = colour.peak
        return pixels

    metadata = carried(wall, format_of(path, wall.bounds), fill.provenance)
    metadata.lose(Omission.LAB, when=wall.encoding.is_lab)
    encoding = Encoding.plain(colour.channels, colour.channels + 1)
    picture = Raster(layer, wall.bounds, encoding, profile_of(wall.image))
    return _write(picture, metadata, path, progress)


def write_mask(read: Callable[[Rect], Mask], bounds: Rect, path: Path) -> None:
    """Write white on black."""
    white = Raster(lambda rect: read(rect)[..., None] * np.uint8(255), bounds, Encoding.plain(1, 1))
    _write(white, Metadata(), path, unwatched)


def _write(picture: Raster, metadata: Metadata, path: Path, progress: Progress) -> list[str]:
    form = format_of(path, picture.bounds)
    with replacing(path) as draft, draft.open("wb+") as file:
        if form is TIFF:
            write_tiff(picture, metadata, file, progress)
        else:
            with folder_beside(path) as folder:
                _save_pixels(picture, metadata, form, folder / "pixels", progress)
                with (folder / "pixels").open("rb") as bare:
                    METADATA_WRITERS[form.name](metadata, bare, file)
    return listed(metadata.lost)


def _save_pixels(
    picture: Raster, metadata: Metadata, form: Format, path: Path, progress: Progress
) -> None:
    """With their profile and nothing else. What `form` cannot hold is added to `metadata.lost`."""
    with assembled(picture, part_of(progress, 0, 0.3)) as image:
        # Where PNG's own chunks state the colours, they go on doing so.
        implied = form is PNG and implied_profile(metadata.chunks, image.bands < 3)
        profile = b"" if implied and implied[128:] == picture.profile[128:] else picture.profile
        image, lost = fitted(Wall(with_profile(image, profile), picture.encoding), form)
        metadata.lost |= lost

        def save(image: pyvips.Image) -> None:
            getattr(image, f"{form.name.lower()}save")(str(path), keep="icc", **form.options)

        try:
            pipelines.run(image, save, part_of(progress, 0.3, 1))
        except pyvips.Error as error:
            cause = error.detail.strip().partition("\n")[0]
            raise InputError(f"The {form.name} could not be written ({cause}).") from error
