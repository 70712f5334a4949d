"""The receipt that every result carries, by which a later run knows it for Intonaco's own.

It is the last thing in the file, and ends in the SHA-256 of all that comes before it.
"""

import hashlib
import os
import re
import struct
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, NamedTuple

CHUNK = b"inTO"  # its name in PNG and WebP; the capital O tells an editor not to copy it
PATTERN = re.compile(rb"intonaco-receipt-1 (\w{32}) (\w{32}) (\w{64})\.")
LONGEST = 256  # bytes, with its wrapping


class Receipt(NamedTuple):
    """Two digests of 32 hexadecimal digits."""

    origin: str  # of the job and its input
    settings: str


class Wrapping(NamedTuple):
    """How a receipt is appended to a file of one format."""

    wrap: Callable[[bytes], bytes]
    closing: bytes = b""  # with which the format must still end


def _png_chunk(text: bytes) -> bytes:
    return struct.pack(">I", len(text)) + CHUNK + text + struct.pack(">I", zlib.crc32(CHUNK + text))


COMMENT = Wrapping(lambda text: b"\n<!-- " + text + b" -->\n")
JPEG = Wrapping(lambda text: struct.pack(">HH", 0xFFFE, len(text) + 2) + text, b"\xff\xd9")
WRAPPINGS = {
    ".png": Wrapping(_png_chunk, b"\0\0\0\0IEND\xaeB`\x82"),
    ".webp": Wrapping(lambda text: CHUNK + struct.pack("<I", len(text)) + text),
    **dict.fromkeys([".jpg", ".jpeg"], JPEG),
    **dict.fromkeys([".tif", ".tiff", ".html", ".htm", ".md"], COMMENT),
}


def holder_of(path: Path) -> Path:
    """The file itself or, if its format has no room for a receipt, a hidden file beside it."""
    return path if path.suffix.lower() in WRAPPINGS else path.with_name(f".{path.name}.receipt")


def add_receipt(path: Path, receipt: Receipt) -> None:
    """Append it to the file, or write it beside the file."""
    size, wrapping = path.stat().st_size, WRAPPINGS.get(path.suffix.lower())
    with path.open("rb+") as file:
        if wrapping is None:
            holder_of(path).write_bytes(_text(receipt, _digest(file, size)))
            return
        if path.suffix.lower() == ".webp":  # whose header states its length
            file.seek(4)
            file.write(struct.pack("<I", size - 8 + len(wrapping.wrap(_text(receipt, "0" * 64)))))
        text = _text(receipt, _digest(file, size - len(wrapping.closing)))
        file.write(wrapping.wrap(text) + wrapping.closing)


def read_receipt(path: Path) -> Receipt | None:
    """None unless `path` is a result of which no byte has changed."""
    holder, wrapping = holder_of(path), WRAPPINGS.get(path.suffix.lower())
    if not (path.is_file() and holder.is_file()):
        return None
    with holder.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - LONGEST, 0))
        tail = file.read()
    if not (found := PATTERN.search(tail)):
        return None
    origin, settings, digest = (part.decode() for part in found.groups())
    ending = wrapping.wrap(found[0]) + wrapping.closing if wrapping else b""
    with path.open("rb") as file:
        whole = tail.endswith(ending) and _digest(file, path.stat().st_size - len(ending)) == digest
    return Receipt(origin, settings) if whole else None


def _text(receipt: Receipt, digest: str) -> bytes:
    """Of an even length, as WebP's chunks must be."""
    return f"intonaco-receipt-1 {receipt.origin} {receipt.settings} {digest}.".encode()


def _digest(file: BinaryIO, length: int) -> str:
    """Of the first `length` bytes, after which the file is left."""
    digest = hashlib.sha256()
    file.seek(0)
    while block := file.read(min(length - file.tell(), 2**20)):
        digest.update(block)
    return digest.hexdigest()
