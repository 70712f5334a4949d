"""A file's metadata, in a form that belongs to no one format."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple, TypeVar

from engine.imaging.metadata import photoshop
from engine.imaging.metadata.directories import Directory, Structure
from engine.imaging.metadata.maker_notes import is_whole
from engine.imaging.metadata.photoshop import Resource
from engine.imaging.metadata.tags import LAYOUT, Tag, Type, Unit
from engine.imaging.omissions import Omission
from engine.limits import MAX_PARTS

Part = TypeVar("Part")
EXIF_PREFIX, PHOTOSHOP_PREFIX = b"Exif\0\0", b"Photoshop 3.0\0"
# Tags that describe the picture as it was, and would contradict the new one.
STALE: dict[int, Omission] = {
    Tag.LAYERS: Omission.LAYERS,
    Tag.CONTENT_CREDENTIALS: Omission.CREDENTIALS,
}


class Chunk(NamedTuple):
    """A PNG chunk."""

    name: bytes
    data: bytes


class Resolution(NamedTuple):
    """Pixels to the `unit`, across and down."""

    x: float
    y: float
    unit: int


@dataclass
class Metadata:
    """All that a file holds besides its pixels and profile, whatever its format."""

    tags: Directory = field(default_factory=Directory)  # with EXIF, GPS and the resolution
    xmp: bytes = b""
    resources: list[Resource] = field(default_factory=list)
    comments: list[bytes] = field(default_factory=list)
    chunks: list[Chunk] = field(default_factory=list)  # those that only PNG can hold
    has_profile: bool = False  # which travels with the pixels
    lost: set[Omission] = field(default_factory=set)

    def bounded(self, parts: Iterator[Part]) -> list[Part]:
        """Millions of tiny ones must not fill the memory."""
        taken = list(islice(parts, MAX_PARTS))
        self.lose(Omission.OTHER, when=next(parts, None))
        return taken

    def add_tags(self, tags: Directory) -> None:
        """From a TIFF's first directory, or from EXIF's."""
        self.xmp = tags.take(Tag.XMP) or self.xmp
        self.has_profile |= bool(tags.take(Tag.PROFILE))
        self.add_resources(tags.take(Tag.PHOTOSHOP))
        self.add_iptc(tags.take(Tag.IPTC))
        for tag, entry in list(tags.entries.items()):
            # Offsets and 64-bit values mean nothing in another file.
            foreign = Type.IFD <= entry.type <= Type.IFD8
            if tag in LAYOUT or tag in STALE or foreign:
                del tags.entries[tag]
                self.lose(STALE.get(tag, Omission.OTHER), when=tag not in LAYOUT)
        if tags.numbers(Tag.X_RESOLUTION)[:1] in ((), (0,)):  # a unit alone would invent one
            tags.take(Tag.RESOLUTION_UNIT)
        note = tags.children.get(Tag.EXIF, Directory()).entries.get(Tag.MAKER_NOTE)
        self.lose(Omission.MAKER_NOTE, when=note and not is_whole(note.data, note.offset))
        self.lose(Omission.EXIF, when=tags.broken)
        if tags.order == self.tags.order:
            tags.entries = self.tags.entries | tags.entries
            tags.children = self.tags.children | tags.children
        else:
            self.lose(Omission.EXIF, when=self.tags.entries or self.tags.children)
        self.tags = tags

    def add_exif(self, block: bytes) -> None:
        """Take in an EXIF block, or name it as lost if it is damaged."""
        try:
            structure = Structure(io.BytesIO(block.removeprefix(EXIF_PREFIX)))
            tags = structure.read(structure.first)
        except ValueError:
            self.lose(Omission.EXIF)
        else:
            self.lose(Omission.PREVIEW, when=tags.following)
            self.add_tags(tags)

    def add_resources(self, block: bytes) -> None:
        """Take in a block of Photoshop resources, without its previews."""
        found, whole = photoshop.parsed(block)
        self.lose(Omission.RESOURCES, when=not whole)
        self.has_profile |= any(each.number == photoshop.PROFILE for each in found)
        self.resources += [each for each in found if each.number not in photoshop.COPIES]
        self.drop_resources(photoshop.PREVIEWS, Omission.PREVIEW)

    def add_iptc(self, block: bytes) -> None:
        """The fields alone or, as some programs store them, among Photoshop's resources."""
        block = block.removeprefix(PHOTOSHOP_PREFIX)
        if block.startswith(b"8BIM"):
            self.add_resources(block)
        elif block and block.rstrip(b"\0") != self.iptc.rstrip(b"\0"):
            self.resources = [each for each in self.resources if each.number != photoshop.IPTC]
            self.resources.append(Resource(photoshop.IPTC, block))

    def drop_resources(self, numbers: set[int], name: Omission) -> None:
        """Remove those resources, and if there were any, count `name` as lost."""
        kept = [each for each in self.resources if each.number not in numbers]
        self.lose(name, when=kept != self.resources)
        self.resources = kept

    def drop_tags(self, numbers: set[int], name: Omission) -> None:
        """Remove those tags, and if there were any, count `name` as lost."""
        for tag in numbers & self.tags.entries.keys():
            del self.tags.entries[tag]
            self.lose(name)

    def lose(self, name: Omission, when: object = True) -> None:
        """Count `name` as lost, if `when` is true."""
        if when:
            self.lost.add(name)

    @property
    def iptc(self) -> bytes:
        """The IPTC record among the resources; empty if there is none."""
        return next((each.data for each in self.resources if each.number == photoshop.IPTC), b"")

    @property
    def exif(self) -> bytes:
        """The tags as an EXIF block, in the byte order that the maker's note was written in."""
        if not (self.tags.entries or self.tags.children):
            return b""
        block = io.BytesIO((b"II*\0" if self.tags.order == "<" else b"MM\0*") + bytes(4))
        Structure(block).replace_first(self.tags)
        return block.getvalue()

    @property
    def resolution(self) -> Resolution | None:
        """The stated resolution, if it is usable."""
        fractions = [self.tags.numbers(tag) for tag in (Tag.X_RESOLUTION, Tag.Y_RESOLUTION)]
        if not all(len(each) == 2 and all(each) for each in fractions):
            return None
        x, y = (above / below for above, below in fractions)
        return Resolution(x, y, self.tags.number(Tag.RESOLUTION_UNIT, Unit.INCH))

    def set_resolution(self, x: float, y: float, unit: Unit) -> None:
        """State a resolution, unless TIFF's fractions cannot hold it."""
        if min(x, y) > 0 and max(x, y) < 2**32:
            below = 1000 if max(x, y) < 10**6 else 1
            self.tags.put(Tag.X_RESOLUTION, Type.RATIONAL, round(x * below), below)
            self.tags.put(Tag.Y_RESOLUTION, Type.RATIONAL, round(y * below), below)
            self.tags.put(Tag.RESOLUTION_UNIT, Type.SHORT, unit)
