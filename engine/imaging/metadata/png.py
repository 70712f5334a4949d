"""Metadata in PNG."""

import os
import re
import shutil
import struct
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO

from engine import limits, receipts
from engine.imaging.metadata import photoshop
from engine.imaging.metadata.record import Chunk, Metadata
from engine.imaging.metadata.tags import RESOLUTION, Tag, Unit
from engine.imaging.omissions import Omission

SIGNATURE = b"\x89PNG\r\n\x1a\n"
XMP_KEYWORD, RAW_PROFILE = b"XML:com.adobe.xmp", b"Raw profile type "
TEXTS = {b"tEXt", b"zTXt", b"iTXt"}
COLOUR = {b"cHRM", b"gAMA", b"sRGB", b"cICP"}
# The standard's other chunks that hold good for a changed picture.
STANDARD = {b"bKGD", b"sBIT", b"sCAL", b"sTER", b"tIME", b"mDCV", b"cLLI", b"pCAL", b"sPLT"}
PIXELS = {b"IHDR", b"PLTE", b"tRNS", b"iCCP", b"iDOT", receipts.CHUNK}
NOT_CARRIED = dict.fromkeys([b"acTL", b"fcTL"], Omission.PAGES)
NOT_CARRIED[b"caBX"] = Omission.CREDENTIALS
INDEXED, CHANNELS = 3, {0: 1, 2: 3, 4: 2, 6: 4}  # colour types
Adder = Callable[[bytes], None] | None  # None once it is used
PER_METRE: dict[int, float] = {Unit.INCH: 1 / 0.0254, Unit.CENTIMETRE: 100}


def chunks(file: BinaryIO, last: bytes = b"IEND") -> Iterator[Chunk]:
    """Those before `last`, at whose start the file is left. Pixels are passed over."""
    size = file.seek(0, os.SEEK_END)
    place = len(SIGNATURE)
    while file.seek(place) + 12 <= size:
        length, name = struct.unpack(">I4s", file.read(8))
        if name == last or place + 12 + length > size:
            file.seek(place)
            return
        if name not in (b"IDAT", b"fdAT"):
            yield Chunk(name, file.read(length))
        place += 12 + length


def read(file: BinaryIO) -> Metadata:
    """The metadata of a PNG."""
    metadata = Metadata()
    found = metadata.bounded(chunks(file))
    named = dict(found)
    metadata.lose(Omission.OTHER, when=len(file.read(13)) > 12)  # after the closing chunk
    metadata.has_profile = b"iCCP" in named
    depth, colour_type = named[b"IHDR"][8:10]
    adders = _adders(metadata)
    for name, data in found:
        if name in TEXTS:
            _add_text(metadata, Chunk(name, data), adders)
        elif name == b"bKGD" and colour_type == INDEXED:  # the picture is now RGB
            colour = named.get(b"PLTE", b"")[3 * int.from_bytes(data) :][:3]
            metadata.chunks.append(Chunk(name, b"".join(level.to_bytes(2) for level in colour)))
        elif name == b"bKGD" and depth < 8:
            level = int.from_bytes(data) * 255 // (2**depth - 1) % 256
            metadata.chunks.append(Chunk(name, level.to_bytes(2)))
        elif name not in PIXELS | {b"pHYs", b"eXIf"}:
            # A small last letter says that an editor may copy a chunk that it does not know.
            if name in COLOUR | STANDARD or re.fullmatch(rb"[a-z][a-zA-Z][A-Z][a-z]", name):
                metadata.chunks.append(Chunk(name, data))
            else:
                metadata.lose(NOT_CARRIED.get(name, Omission.OTHER))
    if b"eXIf" in named:
        metadata.add_exif(named[b"eXIf"])
    if len(named.get(b"pHYs", b"")) == 9:
        x, y, in_metres = struct.unpack(">IIB", named[b"pHYs"])
        divisor, unit = (100, Unit.CENTIMETRE) if in_metres else (1, Unit.NONE)
        metadata.set_resolution(x / divisor, y / divisor, unit)
    return metadata


def write(metadata: Metadata, bare: BinaryIO, file: BinaryIO) -> None:
    """Copy the picture in `bare`, and add `metadata`."""
    header, *theirs = (each for each in chunks(bare, b"IDAT") if each.name != b"pHYs")
    ours = [_fitted(each, CHANNELS[header.data[9]], header.data[8]) for each in metadata.chunks]
    if resolution := metadata.resolution:
        scale = PER_METRE.get(resolution.unit)
        x, y = (min(max(round(each * (scale or 1)), 1), 2**31 - 1) for each in resolution[:2])
        ours.append(Chunk(b"pHYs", struct.pack(">IIB", x, y, bool(scale))))
    if metadata.tags.children or metadata.tags.entries.keys() - RESOLUTION - {Tag.ORIENTATION}:
        ours.append(Chunk(b"eXIf", metadata.exif))
    if metadata.xmp:
        ours.append(Chunk(b"iTXt", XMP_KEYWORD + bytes(5) + metadata.xmp))
    if block := photoshop.packed(metadata.resources):
        text = f"iptc\0\niptc\n{len(block):8}\n{block.hex()}\n"
        ours.append(Chunk(b"tEXt", RAW_PROFILE + text.encode()))
    ours += map(_comment, metadata.comments)
    file.write(SIGNATURE)
    for name, data in [header, *theirs, *ours]:
        file.write(len(data).to_bytes(4) + name + data + zlib.crc32(name + data).to_bytes(4))
    shutil.copyfileobj(bare, file)


def _fitted(chunk: Chunk, channels: int, depth: int) -> Chunk:
    """Significant bits are stated for each channel, and alpha may have been added."""
    if chunk.name == b"sBIT":
        return Chunk(chunk.name, chunk.data[:channels].ljust(channels, bytes([depth])))
    return chunk


def _comment(text: bytes) -> Chunk:
    """tEXt holds any bytes, and iTXt marks them as UTF-8."""
    text = text.replace(b"\0", b"")
    unicode = not text.isascii() and text.decode(errors="ignore").encode() == text
    name, flags = (b"iTXt", bytes(5)) if unicode else (b"tEXt", bytes(1))
    return Chunk(name, b"Comment" + flags + text)


def _adders(metadata: Metadata) -> dict[bytes, Adder]:
    """By the keywords of the texts that hold other kinds of metadata."""
    return {
        XMP_KEYWORD: partial(setattr, metadata, "xmp"),
        RAW_PROFILE + b"xmp": partial(setattr, metadata, "xmp"),
        RAW_PROFILE + b"exif": metadata.add_exif,
        RAW_PROFILE + b"APP1": metadata.add_exif,
        RAW_PROFILE + b"iptc": metadata.add_iptc,
        RAW_PROFILE + b"8bim": metadata.add_resources,
    }


def _add_text(metadata: Metadata, chunk: Chunk, adders: dict[bytes, Adder]) -> None:
    keyword = chunk.data.partition(b"\0")[0]
    if keyword not in adders:
        metadata.chunks.append(chunk)
        return
    add, adders[keyword] = adders[keyword], None
    try:
        if add is None:
            raise ValueError("one of each is read")
        text = _text(chunk)
        if keyword.startswith(RAW_PROFILE):  # a name, a length, and lines of hexadecimal
            _, _, digits = text.lstrip().split(b"\n", 2)
            text = bytes.fromhex(digits.decode())
        add(text)
    except (ValueError, zlib.error):
        metadata.lose(Omission.TEXTS)


def _text(chunk: Chunk) -> bytes:
    body = chunk.data.partition(b"\0")[2]
    if chunk.name == b"iTXt":
        _, _, text = body[2:].split(b"\0", 2)
        compressed = body[0] == 1
    else:
        compressed = chunk.name == b"zTXt"
        text = body[compressed:]
    if not compressed:
        return text
    # Deflate can shrink a text a thousandfold, and no true metadata nearly so much.
    inflater = zlib.decompressobj()
    text = inflater.decompress(text, min(200 * len(text) + 2**14, limits.DECODER_BYTES))
    if not inflater.eof:
        raise ValueError("too long, or cut short")
    return text
