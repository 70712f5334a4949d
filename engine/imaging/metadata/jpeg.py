"""Metadata in JPEG."""

import os
import shutil
import struct
from collections.abc import Iterator
from typing import BinaryIO

from engine.imaging.metadata import photoshop
from engine.imaging.metadata.record import EXIF_PREFIX, PHOTOSHOP_PREFIX, Metadata
from engine.imaging.metadata.tags import Unit
from engine.imaging.omissions import Omission

APP0, APP1, APP13, COMMENT, SCAN = 0xE0, 0xE1, 0xED, 0xFE, 0xDA
START, END = b"\xff\xd8", b"\xff\xd9"
JFIF_PREFIX, XMP_PREFIX = b"JFIF\0", b"http://ns.adobe.com/xap/1.0/\0"
LONGEST = 65_500  # bytes of data in a segment
PROFILE_PREFIX, ADOBE_PREFIX = b"ICC_PROFILE\0", b"Adobe"  # Adobe's names the colour transform
NOT_CARRIED = {
    b"JFXX\0": Omission.PREVIEW,
    b"MPF\0": Omission.PAGES,
    b"JP": Omission.CREDENTIALS,
    b"http://ns.adobe.com/xmp/extension/": Omission.XMP,
}


def segments(file: BinaryIO, last: int = SCAN) -> Iterator[tuple[int, bytes]]:
    """Each marker with its data, from the file's position up to the marker `last`."""
    previous = b""
    while byte := file.read(1):
        if previous == b"\xff" and byte not in b"\0\xff":  # decoders pass over stray bytes too
            if byte[0] == last:
                return
            yield byte[0], file.read(max(int.from_bytes(file.read(2)) - 2, 0))
        previous = byte


def read(file: BinaryIO) -> Metadata:
    """The metadata of a JPEG."""
    metadata, exif, resources, density = Metadata(), [], [], None
    file.seek(len(START))
    for marker, data in metadata.bounded(segments(file)):
        if marker == COMMENT:
            metadata.comments.append(data)
        elif marker >> 4 != APP0 >> 4 or data.startswith(ADOBE_PREFIX):
            continue
        elif data.startswith(PROFILE_PREFIX):
            metadata.has_profile = True
        elif data.startswith(JFIF_PREFIX) and len(data) >= 14:
            density = struct.unpack_from(">BHH", data, 7)
            metadata.lose(Omission.PREVIEW, when=data[12])
        elif data.startswith(EXIF_PREFIX):
            exif.append(data.removeprefix(EXIF_PREFIX))
        elif data.startswith(XMP_PREFIX):
            metadata.xmp = data.removeprefix(XMP_PREFIX)
        elif data.startswith(PHOTOSHOP_PREFIX):
            resources.append(data.removeprefix(PHOTOSHOP_PREFIX))
        else:
            known = (name for prefix, name in NOT_CARRIED.items() if data.startswith(prefix))
            metadata.lose(next(known, Omission.OTHER))
    if exif:  # which some cameras spread over several segments
        metadata.add_exif(b"".join(exif))
    metadata.add_resources(b"".join(resources))
    if density and density != (0, 1, 1) and density[0] <= 2 and not metadata.resolution:
        metadata.set_resolution(density[1], density[2], Unit(density[0] + 1))
    file.seek(max(file.seek(0, os.SEEK_END) - 4096, 0))
    tail = file.read().rstrip(b"\0\xff\r\n")
    metadata.lose(Omission.OTHER, when=tail and not tail.endswith(END))  # a motion photo's video
    return metadata


def write(metadata: Metadata, bare: BinaryIO, file: BinaryIO) -> None:
    """Copy the picture in `bare`, and add `metadata`."""
    bare.seek(len(START))
    theirs = [(marker, data) for marker, data in segments(bare) if marker != APP0]
    ours = []
    # A JFIF segment declares three channels or one, and Adobe's takes its place in CMYK.
    if not any(data.startswith(ADOBE_PREFIX) for _, data in theirs):
        x, y, unit = metadata.resolution or (1, 1, Unit.NONE)
        density = (min(max(round(each), 1), 0xFFFF) for each in (x, y))
        unit = unit - 1 if unit in tuple(Unit) else 0
        ours.append((APP0, JFIF_PREFIX + struct.pack(">BBBHHxx", 1, 2, unit, *density)))
    for marker, prefix, data in [
        (APP1, EXIF_PREFIX, metadata.exif),
        (APP1, XMP_PREFIX, metadata.xmp),
        (APP13, PHOTOSHOP_PREFIX, photoshop.packed(metadata.resources)),
        *((COMMENT, b"", comment) for comment in metadata.comments),
    ]:
        ours += [(marker, prefix + data[i : i + LONGEST]) for i in range(0, len(data), LONGEST)]
    file.write(START)
    for marker, data in ours + theirs:
        file.write(struct.pack(">BBH", 0xFF, marker, len(data) + 2) + data)
    file.write(bytes([0xFF, SCAN]))
    shutil.copyfileobj(bare, file)
