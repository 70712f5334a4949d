"""Reading TIFF: through libvips, or through tifffile where libvips would fail or alter samples."""

import errno
import re
import shutil
import tempfile
from dataclasses import replace
from functools import partial
from math import prod
from pathlib import Path

import numpy as np
import pyvips
import tifffile

from engine.errors import InputError
from engine.imaging.encodings import Encoding, widened
from engine.imaging.headers import Header, libvips_header, past_the_cap, unknown_samples
from engine.imaging.kinds import Kind, raw_file
from engine.imaging.metadata.directories import Directory, Entry
from engine.imaging.metadata.tags import Extra, Photometric, Tag
from engine.imaging.metadata.tiff import REDUCED, pages
from engine.imaging.profiles import with_profile
from engine.limits import DECODER_BYTES, Limits

CHANNELS = {0: 1, 1: 1, 2: 3, 3: 3, 5: 4, 6: 3, 8: 3, 9: 3}  # of paint, by photometric
DIRECT = (Photometric.GREY, Photometric.RGB, Photometric.CMYK, Photometric.YCBCR)
PLAIN = (*DIRECT, Photometric.PALETTE)
RAW_SIGNATURE = re.compile(rb".{8}(CR\x02|IIII)", re.DOTALL)  # Canon's, and Phase One's
SENSOR_DATA = (32803, 34892)  # photometrics: a colour filter array, and linear raw
RAW_COMPRESSIONS = (32767, 32769, 32770, 34713, 65000, 65535)  # Sony, Epson, Samsung, Nikon...
JPEG = 7
LIBVIPS_COMPRESSIONS = (1, 2, 3, 4, 5, 6, JPEG, 8, 32773, 32946)  # fax, LZW, deflate, PackBits
SEPARATE_PLANES, UNSIGNED = 2, 1


def tiff_header(path: Path, previews: bool, limits: Limits) -> Header:
    """The header of a TIFF's first page."""
    with path.open("rb") as file:
        if not previews and RAW_SIGNATURE.match(file.read(12)):
            raise raw_file(path)
        first, *others = pages(file)
    if not previews:
        _refuse_previews(path, first, others)
    photometric = first.number(Tag.PHOTOMETRIC, Photometric.GREY)
    bits = first.numbers(Tag.BITS, (1,))
    if len(set(bits)) > 1 or bits[0] > 16 or first.number(Tag.SAMPLE_FORMAT, UNSIGNED) in (2, 3):
        raise unknown_samples(path)
    nodata = _nodata(first) if photometric in DIRECT and bits[0] in (8, 16) else None
    if _suits_libvips(first, photometric, bits[0]):
        found = libvips_header(path, Kind.TIFF, limits)
        extras = _extras(first, len(found.encoding.extras))
        return replace(found, encoding=replace(found.encoding, extras=extras), nodata=nodata)
    compression, samples = first.number(Tag.COMPRESSION, 1), first.number(Tag.SAMPLES, 1)
    if compression not in tifffile.TIFF.DECOMPRESSORS:
        raise InputError(
            "{0} has TIFF compression {1}, which is not read; save it with LZW.",
            path.name,
            compression,
        )
    indexed = photometric == Photometric.PALETTE
    extra = samples - (1 if indexed else CHANNELS.get(photometric, samples + 1))
    if (
        extra < 0
        or (indexed and extra)
        or (photometric == Photometric.YCBCR and compression != JPEG)
    ):
        raise unknown_samples(path)
    if indexed or photometric == Photometric.YCBCR:
        photometric = Photometric.RGB
    return Header(
        Kind.TIFF,
        first.number(Tag.WIDTH),
        first.number(Tag.HEIGHT),
        Encoding(photometric, _extras(first, extra)),
        partial(_samples, path, first.entries.get(Tag.PROFILE, Entry(0, b"")).data, limits),
        first.number(Tag.ORIENTATION, 1),
        nodata,
    )


def _refuse_previews(path: Path, first: Directory, others: list[Directory]) -> None:
    """Most raw files are TIFFs whose first page is a thumbnail."""
    if Tag.DNG_VERSION in first.entries or any(
        page.number(Tag.PHOTOMETRIC) in SENSOR_DATA
        or page.number(Tag.COMPRESSION) in RAW_COMPRESSIONS
        for page in (first, *others)
    ):
        raise raw_file(path)
    larger = any(page.number(Tag.WIDTH) > first.number(Tag.WIDTH) for page in others)
    if larger and first.number(Tag.SUBFILE_TYPE) & REDUCED:
        raise InputError("{0} starts with a preview; save its full-size page alone.", path.name)


def _suits_libvips(page: Directory, photometric: int, bits: int) -> bool:
    planes = page.number(Tag.PLANAR) == SEPARATE_PLANES and page.number(Tag.SAMPLES, 1) > 1
    few_levels = bits in (1, 2, 4) and page.number(Tag.SAMPLES, 1) == 1
    return (
        page.number(Tag.COMPRESSION, 1) in LIBVIPS_COMPRESSIONS
        and (few_levels or (bits in (8, 16) and photometric in PLAIN))
        and not (planes and Tag.TILE_WIDTH in page.entries)
        and Extra.PREMULTIPLIED not in page.numbers(Tag.EXTRA_SAMPLES)
    )


def _nodata(page: Directory) -> int | None:
    """GDAL states it as text. One such as -9999 or nan is in no pixel."""
    text = page.entries.get(Tag.NODATA, Entry(0, b"")).data
    return int(found[1]) if (found := re.fullmatch(rb" *(\d{1,5})(\.0*)?[ \0]*", text)) else None


def _extras(page: Directory, count: int) -> tuple[int, ...]:
    """A lone extra channel that is not declared is taken for alpha."""
    return (*page.numbers(Tag.EXTRA_SAMPLES, (Extra.ALPHA,)), *[Extra.SPARE] * count)[:count]


def _samples(path: Path, profile: bytes, limits: Limits) -> pyvips.Image:
    with tifffile.TiffFile(path) as tiff, tempfile.TemporaryFile() as scratch:
        page = tiff.pages.first
        dtype = np.dtype(page.dtype)
        if limits.capped_decoders and prod(page.chunks) * dtype.itemsize > DECODER_BYTES:
            raise past_the_cap(path)
        if max(np.add(page.dataoffsets, page.databytecounts)) > tiff.filehandle.size:
            raise ValueError("cut short")
        if page.nbytes > shutil.disk_usage(tempfile.gettempdir()).free:  # a mapping would crash
            raise OSError(errno.ENOSPC, "No space left")
        samples = np.memmap(scratch, dtype, "w+", shape=page.shaped)
        page.asarray(out=samples, squeeze=False, buffersize=2**25)
        _, _, height, width, bands = page.shaped
        depth = "uchar" if dtype.itemsize == 1 else "ushort"
        first, *others = (
            pyvips.Image.new_from_memory(plane[0].data, width, height, bands, depth)
            for plane in samples
        )
        image = first.bandjoin(others) if others else first
        if page.colormap is not None and page.photometric == Photometric.PALETTE:
            colours = page.colormap.T[None] >> (8 if page.colormap.max() > 255 else 0)
            image = image.maplut(pyvips.Image.new_from_array(colours.astype(np.uint8)))
        else:
            image = widened(image, page.bitspersample)
        return with_profile(image, profile)
