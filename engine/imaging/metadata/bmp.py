"""Metadata in BMP."""

import os
import struct
from typing import BinaryIO

from engine.imaging.metadata.record import Metadata
from engine.imaging.metadata.tags import Unit
from engine.imaging.omissions import Omission

START, LONGEST = 14, 124  # of the header that describes the picture
CALIBRATED, LINKED, EMBEDDED = bytes(4), b"KNIL", b"DEBM"


def read(file: BinaryIO) -> Metadata:
    """The metadata of a BMP."""
    metadata, header = Metadata(), _header(file)
    x, y = struct.unpack_from("<2i", header, 24)
    metadata.set_resolution(x / 100, y / 100, Unit.CENTIMETRE)
    space, primaries = header[56:60], header[60:96]
    metadata.lose(
        Omission.PROFILE, when=space == LINKED or (space == CALIBRATED and any(primaries))
    )
    return metadata


def profile(file: BinaryIO) -> bytes:
    """The embedded ICC profile; empty if there is none."""
    header = _header(file)
    offset, length = struct.unpack_from("<2I", header, 112)
    length = min(length, file.seek(0, os.SEEK_END))
    file.seek(START + offset)
    return file.read(length) if header[56:60] == EMBEDDED else b""


def _header(file: BinaryIO) -> bytes:
    """The fields that an older version lacks are zero."""
    file.seek(START)
    header = file.read(LONGEST)
    return header[: int.from_bytes(header[:4], "little")].ljust(LONGEST, b"\0")
