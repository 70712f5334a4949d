"""Directories of tags, as in TIFF and EXIF. Values stay as bytes, so that none is altered."""

import os
import struct
from collections.abc import Container
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple

from engine.imaging.metadata.maker_notes import relocated
from engine.imaging.metadata.tags import CODES, SIZES, Tag, Type
from engine.limits import MAX_PARTS

CHILDREN = {None: (Tag.EXIF, Tag.GPS), Tag.EXIF: (Tag.INTEROPERABILITY,)}
MAGIC = {
    b"II*\0": ("<", False),
    b"MM\0*": (">", False),
    b"II+\0": ("<", True),
    b"MM\0+": (">", True),
}


class Entry(NamedTuple):
    """One tag's type and bytes."""

    type: int
    data: bytes
    offset: int = 0  # where the data lay in its file


@dataclass
class Directory:
    """A TIFF image file directory, with those nested in it."""

    order: str = "<"  # of bytes, as `struct` spells it
    entries: dict[int, Entry] = field(default_factory=dict)
    children: dict[int, "Directory"] = field(default_factory=dict)
    following: int = 0  # the offset of the next page
    broken: bool = False  # some of it pointed nowhere, and was left out

    def numbers(self, tag: int, default: tuple[int, ...] = ()) -> tuple[int, ...]:
        """A fraction is two of them."""
        entry = self.entries.get(tag)
        if entry is None or entry.type not in CODES or not entry.data:
            return default
        code = CODES[entry.type]
        count = min(len(entry.data) // struct.calcsize(self.order + code), MAX_PARTS)
        return struct.unpack_from(f"{self.order}{count}{code}", entry.data)

    def number(self, tag: int, default: int = 0) -> int:
        """The tag's first number."""
        return self.numbers(tag, (default,))[0]

    def put(self, tag: int, kind: Type, *numbers: int) -> None:
        """Set the tag to `numbers`."""
        packed = struct.pack(f"{self.order}{len(numbers)}{CODES[kind]}", *numbers)
        self.entries[tag] = Entry(kind, packed)

    def take(self, tag: int) -> bytes:
        """Remove the tag, and return its bytes."""
        return self.entries.pop(tag).data if tag in self.entries else b""


class Structure:
    """A TIFF file, or an EXIF block. Raises ValueError if `file` is neither."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._size = self._allowance = file.seek(0, os.SEEK_END)
        magic = self._bytes(0, 4)
        if magic not in MAGIC:
            raise ValueError("not TIFF")
        self.order, self.big = MAGIC[magic]
        # The offset of the first directory lies at 4 in TIFF and at 8 in BigTIFF, and is as wide.
        self._width, self._word, self._count = (8, "Q", "Q") if self.big else (4, "I", "H")
        self.first = self._number(self._word, self._width)

    def read(self, offset: int, unread: Container[int] = (), role: Tag | None = None) -> Directory:
        """Tags in `unread` are listed without their data."""
        directory, step = Directory(self.order), 4 + 2 * self._width
        start = offset + struct.calcsize(self._count)
        if (length := self._number(self._count, offset)) > MAX_PARTS:
            raise ValueError("no directory has so many tags")
        table = self._bytes(start, step * length)
        layout = f"{self.order}HH{self._word}{self._width}s"
        for tag, kind, count, inline in struct.iter_unpack(layout, table):
            try:
                directory.entries[tag] = self._entry(kind, 0 if tag in unread else count, inline)
            except (ValueError, KeyError):
                directory.broken = True
        for role_below in (each for each in CHILDREN.get(role, ()) if each in directory.entries):
            place = directory.number(role_below)
            directory.take(role_below)
            try:
                child = directory.children[role_below] = self.read(place, (), role_below)
                directory.broken |= child.broken
            except ValueError:
                directory.broken = True
        if start + len(table) + self._width <= self._size:
            directory.following = self._number(self._word, start + len(table))
        return directory

    def replace_first(self, directory: Directory) -> None:
        """Write `directory` at the end of the file, and make it the first."""
        self.first = self._write(directory)
        self._file.seek(self._width)
        self._file.write(struct.pack(self.order + self._word, self.first))

    def _entry(self, kind: int, count: int, inline: bytes) -> Entry:
        size = SIZES[kind] * count
        if size <= self._width:
            return Entry(kind, inline[:size])
        (offset,) = struct.unpack(self.order + self._word, inline)
        if size > self._allowance:  # tags that overlap must not multiply a file's size
            raise ValueError("more data than the file holds")
        entry = Entry(kind, self._bytes(offset, size), offset)
        self._allowance -= size
        return entry

    def _write(self, directory: Directory) -> int:
        whole = Directory(self.order, dict(directory.entries))
        for tag, child in directory.children.items():
            whole.put(tag, Type.IFD8 if self.big else Type.LONG, self._write(child))
        table = struct.pack(self.order + self._count, len(whole.entries))
        for tag, (kind, data, offset) in sorted(whole.entries.items()):
            table += struct.pack(f"{self.order}HH{self._word}", tag, kind, len(data) // SIZES[kind])
            if len(data) > self._width:
                place = self._end()
                self._file.write(relocated(data, offset, place) if tag == Tag.MAKER_NOTE else data)
                data = struct.pack(self.order + self._word, place)
            table += data.ljust(self._width, b"\0")
        place = self._end()
        self._file.write(table + bytes(self._width))
        return place

    def _end(self) -> int:
        """Data starts on an even byte."""
        self._file.write(bytes(self._file.seek(0, os.SEEK_END) % 2))
        return self._file.tell()

    def _number(self, code: str, offset: int) -> int:
        return struct.unpack(self.order + code, self._bytes(offset, struct.calcsize(code)))[0]

    def _bytes(self, offset: int, size: int) -> bytes:
        if offset + size > self._size:
            raise ValueError("past the end of the file")
        self._file.seek(offset)
        return self._file.read(size)
