"""Metadata in WebP."""

import os
import struct
from collections.abc import Iterator
from typing import BinaryIO

from engine import receipts
from engine.imaging.metadata.record import Chunk, Metadata
from engine.imaging.omissions import Omission

PIXELS = {b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ICCP", receipts.CHUNK}
NOT_CARRIED = {b"ANIM": Omission.PAGES, b"ANMF": Omission.PAGES, b"C2PA": Omission.CREDENTIALS}
FLAGS = {b"ICCP": 0x20, b"EXIF": 0x08, b"XMP ": 0x04}
ALPHA_FLAG = 0x10


def read(file: BinaryIO) -> Metadata:
    """The metadata of a WebP."""
    metadata = Metadata()
    for name, data in dict(metadata.bounded(_chunks(file))).items():
        if name == b"EXIF":
            metadata.add_exif(data)
        elif name == b"XMP ":
            metadata.xmp = data
        elif name not in PIXELS:
            metadata.lose(NOT_CARRIED.get(name, Omission.OTHER))
    return metadata


def is_lossy(file: BinaryIO) -> bool:
    """Whether the WebP is compressed with loss."""
    return any(name == b"VP8 " for name, _ in _chunks(file))


def write(metadata: Metadata, bare: BinaryIO, file: BinaryIO) -> None:
    """Copy the lossless picture in `bare`, and add `metadata`."""
    chunks = {name: data for name, data in _chunks(bare) if name in (b"ICCP", b"VP8L")}
    chunks |= {
        name: data for name, data in [(b"EXIF", metadata.exif), (b"XMP ", metadata.xmp)] if data
    }
    # The picture starts with its width and height less one, in 14 bits each, and a bit for alpha.
    (bits,) = struct.unpack_from("<I", chunks[b"VP8L"], 1)
    flags = sum(FLAGS.get(name, 0) for name in chunks) + ALPHA_FLAG * (bits >> 28 & 1)
    header = struct.pack("<IHxHx", flags, bits & 0x3FFF, bits >> 14 & 0x3FFF)
    file.write(b"RIFF\0\0\0\0WEBP")
    for name, data in ({b"VP8X": header} | chunks).items():
        file.writelines([struct.pack("<4sI", name, len(data)), data, bytes(len(data) % 2)])
    size = file.tell() - 8
    file.seek(4)
    file.write(struct.pack("<I", size))


def _chunks(file: BinaryIO) -> Iterator[Chunk]:
    size, place = file.seek(0, os.SEEK_END), 12
    while file.seek(place) + 8 <= size:
        name, length = struct.unpack("<4sI", file.read(8))
        yield Chunk(name, file.read(min(length, size - place)))
        place += 8 + length + length % 2
