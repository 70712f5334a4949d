"""A picture of any size, written a tile at a time as a TIFF: a result, or scratch for libvips."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import ceil, prod
from typing import Any, BinaryIO, NamedTuple, cast

import pyvips
import tifffile

from engine.imaging.colour import INTERPRETATIONS
from engine.imaging.encodings import Encoding
from engine.imaging.metadata import tiff
from engine.imaging.metadata.directories import Directory, Entry
from engine.imaging.metadata.record import Metadata
from engine.imaging.metadata.tags import Tag, Type
from engine.imaging.rects import TILE, Pixels, Rect
from engine.progress import CORES, Progress

LARGEST_CLASSIC_TIFF = 3.5e9  # bytes


class Raster(NamedTuple):
    """A picture to be written, which is read by rectangle."""

    read: Callable[[Rect], Pixels]
    bounds: Rect
    encoding: Encoding
    profile: bytes = b""


def write_tiff(picture: Raster, metadata: Metadata, file: BinaryIO, progress: Progress) -> None:
    """Write the picture with its metadata, never holding all of it in memory."""
    corner, extras = picture.read(Rect(0, 0, 1, 1)), picture.encoding.extras
    is_big = corner.nbytes * prod(picture.bounds.shape) > LARGEST_CLASSIC_TIFF
    options: dict[str, Any] = {"byteorder": metadata.tags.order, "bigtiff": is_big}
    if corner.itemsize == 1 or extras:
        options |= {"compression": "zlib", "compressionargs": {"level": 1}, "predictor": True}
    else:  # the low bits are noise, which does not compress; so the tiles must need little padding
        options["tile"] = [ceil(side / ceil(side / TILE)) for side in picture.bounds.shape]
    _write_tiles(picture, file, progress, **options)
    layout = Directory(metadata.tags.order)
    layout.put(Tag.PHOTOMETRIC, Type.SHORT, picture.encoding.photometric)
    if extras:
        layout.put(Tag.EXTRA_SAMPLES, Type.SHORT, *extras)
    if picture.profile:
        layout.entries[Tag.PROFILE] = Entry(Type.UNDEFINED, picture.profile)
    tiff.add(metadata, layout, file)


def _write_tiles(
    picture: Raster, file: BinaryIO, progress: Progress, tile: Sequence[int] = (), **options: Any
) -> None:
    """As a TIFF of plain bands."""
    bounds, corner = picture.bounds, picture.read(Rect(0, 0, 1, 1))
    height, width = (min(ceil(side / 16) * 16, TILE) for side in tile or bounds.shape)
    frames, bands = [each & bounds for each in bounds.tiles(width, height)], corner.shape[2]

    def tiles() -> Iterator[Pixels]:
        for done, frame in enumerate(frames, 1):
            progress(done / len(frames))
            yield picture.read(frame)

    tifffile.imwrite(
        tifffile.FileHandle(file, "wb", name="pixels.tif"),
        tiles(),
        shape=(*bounds.shape, bands) if bands > 1 else bounds.shape,
        dtype=corner.dtype,
        tile=(height, width),
        photometric="minisblack",
        planarconfig="contig" if bands > 1 else None,
        metadata=None,
        software=False,
        maxworkers=CORES,
        buffersize=2**25,
        **options,
    )


@contextmanager
def assembled(picture: Raster, progress: Progress) -> Iterator[pyvips.Image]:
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
