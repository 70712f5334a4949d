"""Metadata in TIFF."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from engine.imaging.metadata import photoshop
from engine.imaging.metadata.directories import Directory, Entry, Structure
from engine.imaging.metadata.record import Metadata
from engine.imaging.metadata.tags import Tag, Type
from engine.imaging.omissions import Omission

BULKY = {273, 279, 324, 325, Tag.LAYERS}  # the places of strips and tiles, and Photoshop's layers
MOST_PAGES = 64  # that are looked at; a damaged file's may run in a circle
REDUCED = 1  # a bit of the subfile type
SHAPE = re.compile(rb'\{"shape": (\[[\d, ]+\])\}\0*')  # tifffile's description


def pages(file: BinaryIO) -> Iterator[Directory]:
    """The first, then its sub-pages and the others. Raises ValueError if there is none."""
    structure = Structure(file)
    first = structure.read(structure.first, BULKY)
    yield first
    waiting = [first.following, *first.numbers(Tag.SUB_DIRECTORIES)]
    for _ in range(MOST_PAGES):
        if waiting and (offset := waiting.pop()):
            try:
                page = structure.read(offset, BULKY)
            except ValueError:
                continue
            waiting.append(page.following)
            yield page


def read(file: BinaryIO) -> Metadata:
    """The metadata of a TIFF's first page."""
    metadata, (first, *others) = Metadata(), pages(file)
    for page in others:
        reduced = page.number(Tag.SUBFILE_TYPE) & REDUCED
        metadata.lose(Omission.LEVELS if reduced else Omission.PAGES)
    if Omission.PAGES in metadata.lost:
        first.take(Tag.PAGE_NUMBER)
    # Most palettes hold 8-bit colours, which are shifted or stretched to 16 bits.
    palette = first.numbers(Tag.PALETTE)
    deep = any(level > 255 and level % 256 and level % 257 for level in palette)
    metadata.lose(Omission.DEPTH, when=deep)
    highest = set(first.numbers(Tag.HIGHEST)) - {2 ** min(first.number(Tag.BITS, 1), 16) - 1}
    metadata.lose(Omission.RANGE, when=highest or any(first.numbers(Tag.LOWEST)))
    drop_shape(first, (first.number(Tag.HEIGHT), first.number(Tag.WIDTH)))
    metadata.add_tags(first)
    return metadata


def drop_shape(tags: Directory, shape: tuple[int, int]) -> None:
    """tifffile would fold the new pixels into a shape that was stated for other pages or planes."""
    stated = SHAPE.fullmatch(tags.entries.get(Tag.DESCRIPTION, Entry(0, b"")).data)
    if stated and tuple(map(int, re.findall(rb"\d+", stated[1])[:2])) != shape:
        tags.take(Tag.DESCRIPTION)


def add(metadata: Metadata, layout: Directory, file: BinaryIO) -> None:
    """To a file of bare pixels in the same byte order. `layout` says how they are to be read."""
    structure = Structure(file)
    tags = structure.read(structure.first)
    tags.take(Tag.EXTRA_SAMPLES)
    if metadata.resolution:  # else it stays at one pixel to no unit
        tags.take(Tag.RESOLUTION_UNIT)
    tags.entries |= metadata.tags.entries | layout.entries
    tags.children = metadata.tags.children
    for tag, kind, data in [
        (Tag.XMP, Type.BYTE, metadata.xmp),
        (Tag.IPTC, Type.UNDEFINED, metadata.iptc),
        (Tag.PHOTOSHOP, Type.BYTE, photoshop.packed(metadata.resources)),
    ]:
        if data:
            tags.entries[tag] = Entry(kind, data)
    structure.replace_first(tags)
