"""A camera maker's note. Many count their offsets from the start of the file that they lie in."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from engine.imaging.metadata.tags import SIZES, Type

SELF_CONTAINED = (b"Nikon\0\2", b"OLYMPUS\0", b"OM SYSTEM", b"FUJIFILM", b"Apple iOS", b"PENTAX \0")
LONGEST_SIGNATURE = 20
OLYMPUS_DIRECTORIES = range(0x2010, 0x2051)
CANON_FOOTERS = {b"II*\0": "<", b"MM\0*": ">"}  # followed by the offset that the note was made for


class Pointer(NamedTuple):
    """An offset within a maker note, and the data that it leads to."""

    place: int  # in the note
    order: str
    target: int  # counted from the note's start
    size: int


def relocated(note: bytes, old: int, new: int) -> bytes:
    """The note, which lay at the offset `old`, as it must be at `new`."""
    moved = bytearray(note)
    for place, order, target, _ in _pointers(note, old):
        if 0 <= target < len(note):
            struct.pack_into(f"{order}I", moved, place, (new + target) % 2**32)
    if footer := CANON_FOOTERS.get(note[-8:-4]):
        struct.pack_into(f"{footer}I", moved, len(note) - 4, new % 2**32)
    return bytes(moved)


def is_whole(note: bytes, offset: int) -> bool:
    """Whether all that the note points to lies inside it."""
    return all(0 <= each.target <= len(note) - each.size for each in _pointers(note, offset))


def _pointers(note: bytes, offset: int) -> list[Pointer]:
    """Those that count from the start of the file."""
    if note.startswith(SELF_CONTAINED):
        return []
    if footer := CANON_FOOTERS.get(note[-8:-4]):
        (offset,) = struct.unpack(f"{footer}I", note[-4:])
    for start in range(0, LONGEST_SIGNATURE + 1, 2):
        for order in "<>":
            if entries := _entries(note, start, order):
                found = list(_followed(note, start, order, offset))
                overlaps = any(each.target < start + 12 * len(entries) for each in found)
                own = overlaps and all(each.target + offset < len(note) for each in found)
                return [] if own else found  # offsets may count from the note itself
    return []


def _followed(
    note: bytes, start: int, order: str, offset: int, top: bool = True
) -> Iterator[Pointer]:
    for i, (tag, kind, count, value) in enumerate(_entries(note, start, order)):
        size, target = SIZES.get(kind, 0) * count, value - offset
        if value and (size > 4 or kind == Type.IFD):
            yield Pointer(start + 10 + 12 * i, order, target, size)
            olympus = note.startswith(b"OLYMP") and tag in OLYMPUS_DIRECTORIES
            if top and (kind == Type.IFD or olympus):
                yield from _followed(note, target, order, offset, top=False)


def _entries(note: bytes, start: int, order: str) -> list[tuple[int, ...]]:
    """Tag, type, count and value; none unless a directory starts there."""
    if not 0 <= start < len(note) - 2:
        return []
    (count,) = struct.unpack_from(f"{order}H", note, start)
    table = note[start + 2 :][: 12 * count]
    if count > 512 or len(table) < 12 * count:
        return []
    entries = list(struct.iter_unpack(f"{order}HHII", table))
    typed = [kind in SIZES for _, kind, _, _ in entries]
    return entries if typed and typed[0] and sum(typed) >= 0.8 * count else []
