"""Writing pictures of any size, a tile at a time, whole or not at all."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, cast

import numpy as np
import pyvips
import tifffile

from engine.errors import InputError
from engine.files import replacing
from engine.imaging import pipelines
from engine.imaging.colour import INTERPRETATIONS
from engine.imaging.encodings import Encoding
from engine.imaging.fields import profile_of, with_profile
from engine.imaging.fill import Fill
from engine.imaging.formats import JPEG, PNG, TIFF, WEBP, Format, fitted, format_of
from engine.imaging.metadata import jpeg, png, tiff, webp
from engine.imaging.metadata.carrying import carried
from engine.imaging.metadata.directories import Directory, Entry
from engine.imaging.metadata.png_colour import implied_profile
from engine.imaging.metadata.record import Metadata
from engine.imaging.metadata.tags import Tag, Type
from engine.imaging.omissions import Omission, listed
from engine.imaging.rects import TILE, Mask, Pixels, Rect
from engine.imaging.wall import Wall
from engine.progress import CORES, Progress, part_of, unwatched
from engine.scratch import scratch_folder

METADATA_WRITERS = {PNG.name: png.write, JPEG.name: jpeg.write, WEBP.name: webp.write}
LARGEST_CLASSIC_TIFF = 3.5e9  # bytes


class Raster(NamedTuple):
    read: Callable[[Rect], Pixels]
    bounds: Rect
    encoding: Encoding
    profile: bytes = b""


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
            _write_tiff(picture, metadata, file, progress)
        else:
            with scratch_folder(path.parent) as folder:
                _save_pixels(picture, metadata, form, Path(folder, "pixels"), progress)
                with Path(folder, "pixels").open("rb") as bare:
                    METADATA_WRITERS[form.name](metadata, bare, file)
    return listed(metadata.lost)


def _write_tiff(picture: Raster, metadata: Metadata, file: BinaryIO, progress: Progress) -> None:
    corner, extras = picture.read(Rect(0, 0, 1, 1)), picture.encoding.extras
    options: dict[str, Any] = {
        "byteorder": metadata.tags.order,
        "bigtiff": corner.nbytes * picture.bounds.width * picture.bounds.height
        > LARGEST_CLASSIC_TIFF,
    }
    if corner.itemsize == 1 or extras:  # else the low bits are noise, which does not compress
        options |= {"compression": "zlib", "compressionargs": {"level": 1}, "predictor": True}
    _write_tiles(picture, file, progress, **options)
    layout = Directory(metadata.tags.order)
    layout.put(Tag.PHOTOMETRIC, Type.SHORT, picture.encoding.photometric)
    if extras:
        layout.put(Tag.EXTRA_SAMPLES, Type.SHORT, *extras)
    if picture.profile:
        layout.entries[Tag.PROFILE] = Entry(Type.UNDEFINED, picture.profile)
    tiff.add(metadata, layout, file)


def _write_tiles(picture: Raster, file: BinaryIO, progress: Progress, **options: Any) -> None:
    """As a TIFF of plain bands."""
    bounds, corner = picture.bounds, picture.read(Rect(0, 0, 1, 1))
    frames, bands = [tile & bounds for tile in bounds.tiles()], corner.shape[2]

    def tiles() -> Iterator[Pixels]:
        for done, frame in enumerate(frames, 1):
            progress(done / len(frames))
            yield picture.read(frame)

    tifffile.imwrite(
        tifffile.FileHandle(file, "wb", name="pixels.tif"),
        tiles(),
        shape=(*bounds.shape, bands) if bands > 1 else bounds.shape,
        dtype=corner.dtype,
        tile=(bounds.snapped(16) & Rect(0, 0, TILE, TILE)).shape,
        photometric="minisblack",
        planarconfig="contig" if bands > 1 else None,
        metadata=None,
        software=False,
        maxworkers=CORES,
        buffersize=2**25,
        **options,
    )


def _save_pixels(
    picture: Raster, metadata: Metadata, form: Format, path: Path, progress: Progress
) -> None:
    """With their profile and nothing else. What `form` cannot hold is added to `metadata.lost`."""
    with _assembled(picture, part_of(progress, 0, 0.3)) as image:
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


@contextmanager
def _assembled(picture: Raster, progress: Progress) -> Iterator[pyvips.Image]:
    """Through a scratch TIFF, because libvips would map the whole of a raw file into memory.

    The file has no name, and only we hold it open, so no system can leave it behind.
    """
    with tempfile.TemporaryFile() as scratch:
        _write_tiles(picture, cast(BinaryIO, scratch), progress, bigtiff=True)
        scratch.seek(0)
        source = pyvips.SourceCustom()
        source.on_read(scratch.read)
        source.on_seek(scratch.seek)
        image = pyvips.Image.tiffload_source(source, unlimited=True, fail_on="error")
        channels = image.bands - len(picture.encoding.extras)
        yield image.copy(interpretation=INTERPRETATIONS[channels][image.format == "ushort"])
