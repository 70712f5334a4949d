"""Metadata in JPEG 2000, and what its header says of the pixels."""

import os
import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from engine.imaging.metadata.jpeg import segments
from engine.imaging.metadata.record import Chunk, Metadata
from engine.imaging.metadata.tags import Unit
from engine.imaging.omissions import Omission

CODESTREAM = b"\xff\x4f"
SIZE, COMMENT, TILE = 0x51, 0x64, 0x90  # its markers
CONTAINERS = (b"jp2h", b"res ")
STRUCTURE = {b"jP  ", b"ftyp", b"rreq", b"ihdr", b"bpcc", b"colr", b"pclr", b"cmap", b"cdef"}
XMP = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
IPTC = bytes.fromhex("33c7a4d2b81d4723a0baf1a3e097ad38")
PHOTOSHOP = bytes.fromhex("2c4c0100850440b9a03e562148d6dfeb")
GEOTIFF = bytes.fromhex("b14bf8bd083d4b43a5ae8cd7d5a6ce03")
EXIF = (b"JpgTiffExif->JP2", bytes.fromhex("0537cdab9d0c4431a72afa561f2a113e"), GEOTIFF)


class Description(NamedTuple):
    """What a JPEG 2000's header says of its picture."""

    width: int
    height: int
    depths: tuple[int, ...]  # of each channel, in bits; over 128 if it is signed
    colour_space: int  # as the standard enumerates them; 0 if it is not stated so
    profile: bytes


def describe(file: BinaryIO) -> Description:
    """Raises ValueError if the header is damaged. The size is the one that the decoder will use."""
    boxes = dict(reversed(Metadata().bounded(_boxes(file))))  # the first of each name counts
    marker, size = next(segments(file, TILE), (0, b""))
    if marker != SIZE or len(size) < 39:
        raise ValueError("no size")
    right, bottom, left, top = struct.unpack_from(">4I", size, 2)
    palette, colour = boxes.get(b"pclr"), boxes.get(b"colr", b"")
    depths = palette[3:][: int.from_bytes(palette[2:3])] if palette else size[36::3]
    space, profile = (int.from_bytes(colour[3:7]), b"") if colour[:1] == b"\1" else (0, colour[3:])
    return Description(right - left, bottom - top, tuple(d + 1 for d in depths), space, profile)


def read(file: BinaryIO) -> Metadata:
    """The metadata of a JPEG 2000."""
    metadata, resolutions = Metadata(), {}
    for name, data in metadata.bounded(_boxes(file)):
        uuid, body = (data[:16], data[16:]) if name == b"uuid" else (b"", b"")
        if uuid == XMP:
            metadata.xmp = body
        elif uuid in (IPTC, PHOTOSHOP):
            metadata.add_iptc(body)
        elif uuid in EXIF:
            metadata.add_exif(body)
        elif name in (b"resc", b"resd") and len(data) == 10:
            resolutions[name] = struct.unpack(">4H2b", data)
        elif name not in STRUCTURE:
            metadata.lose(Omission.PAGES if name == b"jp2c" else Omission.OTHER)
    header = metadata.bounded(segments(file, TILE))
    metadata.comments = [data[2:] for marker, data in header if marker == COMMENT]
    if found := resolutions.get(b"resc") or resolutions.get(b"resd"):
        y, x = (found[2 * i] / max(found[2 * i + 1], 1) * 10.0 ** found[4 + i] for i in (0, 1))
        metadata.set_resolution(x / 100, y / 100, Unit.CENTIMETRE)
    return metadata


def _boxes(file: BinaryIO) -> Iterator[Chunk]:
    """All but the first codestream, inside whose header the file is then left."""
    size, place, stream = file.seek(0, os.SEEK_END), 0, None
    file.seek(0)
    if file.read(2) == CODESTREAM:  # a bare one
        return
    while file.seek(place) + 8 <= size:
        length, name = struct.unpack(">I4s", file.read(8))
        length = int.from_bytes(file.read(8)) if length == 1 else length or size - place
        place = file.tell() if name in CONTAINERS else min(max(place + length, file.tell()), size)
        if name == b"jp2c" and stream is None:
            stream = file.tell()
        elif name not in CONTAINERS:
            yield Chunk(name, file.read(place - file.tell()))
    file.seek(size if stream is None else stream + len(CODESTREAM))
