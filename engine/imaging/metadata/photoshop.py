"""Photoshop's resources: IPTC's older fields, paths, the names of channels, and its settings."""

import struct
from typing import NamedTuple

from engine.limits import MAX_PARTS

IPTC, PROFILE = 0x0404, 0x040F
CHANNEL_NAMES = {0x03EE, 0x0415}
PATHS = {0x0401, *range(2000, 3000)}
PREVIEWS = {0x0409, 0x040C}
COPIES = {PROFILE, 0x0422, 0x0423, 0x0424}  # and of EXIF and XMP, which would be stale


class Resource(NamedTuple):
    """One of Photoshop's image resources."""

    number: int
    data: bytes
    name: bytes = b""
    signature: bytes = b"8BIM"


def parsed(block: bytes) -> tuple[list[Resource], bool]:
    """The resources, and whether they were all that `block` holds."""
    resources: list[Resource] = []
    place, end = 0, len(block.rstrip(b"\0"))
    while place + 12 <= len(block) and place < end and len(resources) < MAX_PARTS:
        signature, number, letters = struct.unpack_from(">4sHB", block, place)
        start = place + 12 + letters - letters % 2
        size = int.from_bytes(block[start - 4 : start])
        if start + size > len(block):
            break
        name = block[place + 7 : place + 7 + letters]
        resources.append(Resource(number, block[start : start + size], name, signature))
        place = start + size + size % 2
    return resources, place >= end


def packed(resources: list[Resource]) -> bytes:
    """The resources as one block of bytes."""
    return b"".join(
        struct.pack(">4sH", signature, number)
        + _even(bytes([len(name)]) + name)
        + _even(struct.pack(">I", len(data)) + data)
        for number, data, name, signature in resources
    )


def _even(data: bytes) -> bytes:
    return data + bytes(len(data) % 2)
