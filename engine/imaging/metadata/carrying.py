"""An original's metadata, made true of its result and cut to what the result's format can hold."""

import re
from pathlib import Path

from engine.imaging.formats import JPEG, PNG, TIFF, WEBP, Format
from engine.imaging.kinds import Kind, kind_of
from engine.imaging.metadata import bmp, jpeg, jpeg2000, photoshop, png, tiff, webp
from engine.imaging.metadata.directories import Directory
from engine.imaging.metadata.png_colour import is_beyond_profiles
from engine.imaging.metadata.record import Metadata
from engine.imaging.metadata.tags import GEOREFERENCING, RESOLUTION, Tag, Type
from engine.imaging.omissions import Omission
from engine.imaging.profiles import profile_of
from engine.imaging.provenance import Provenance
from engine.imaging.reading import header
from engine.imaging.wall import Wall

READERS = {
    Kind.TIFF: tiff.read,
    Kind.PNG: png.read,
    Kind.JPEG: jpeg.read,
    Kind.WEBP: webp.read,
    Kind.JPEG2000: jpeg2000.read,
    Kind.BMP: bmp.read,
}
WORLD_FILES = (".tfw", ".tifw", ".jgw", ".pgw", ".j2w", ".bpw", ".wld")  # beside an orthophoto


def metadata_of(path: Path) -> Metadata:
    """The metadata of a picture in any format."""
    with path.open("rb") as file:
        return READERS[kind_of(path)](file)


def carried(wall: Wall, form: Format, provenance: Provenance | None = None) -> Metadata:
    """Its `lost` names all of the original's that it lacks."""
    metadata = Metadata()
    if wall.path:
        metadata = metadata_of(wall.path)
        placed = any(wall.path.with_suffix(suffix).exists() for suffix in WORLD_FILES)
        metadata.lose(Omission.GEOREFERENCING, when=placed)
        _reframe(metadata, wall, wall.path)
    # A decoder passes over a profile that is damaged, or that lies where viewers do not look.
    samples = wall.image if wall.stored is None else wall.stored
    metadata.lose(Omission.PROFILE, when=metadata.has_profile and not profile_of(samples))
    _fit(metadata, form)
    _stamp(metadata, form, provenance)
    return metadata


def _reframe(metadata: Metadata, wall: Wall, path: Path) -> None:
    """The result is upright, and may be a part of the original."""
    original, tags = header(path, previews=True), metadata.tags
    if Tag.ORIENTATION in tags.entries:
        tags.put(Tag.ORIENTATION, Type.SHORT, 1)
    _set_in_xmp(metadata, b"tiff:Orientation", 1)
    if original.orientation == 1 and original.bounds == wall.bounds:
        return
    exif = tags.children.get(Tag.EXIF, Directory())
    for tag, names, size in [
        (Tag.EXIF_WIDTH, b"exif:PixelXDimension|tiff:ImageWidth", wall.bounds.width),
        (Tag.EXIF_HEIGHT, b"exif:PixelYDimension|tiff:ImageLength", wall.bounds.height),
    ]:
        _set_in_xmp(metadata, names, size)
        if tag in exif.entries:
            exif.put(tag, Type.LONG, size)
    if original.is_sideways and metadata.resolution:
        x, y = Tag.X_RESOLUTION, Tag.Y_RESOLUTION
        tags.entries[x], tags.entries[y] = tags.entries[y], tags.entries[x]
    # These are drawn on the pixels as they were stored.
    metadata.drop_tags(GEOREFERENCING, Omission.GEOREFERENCING)
    metadata.drop_resources(photoshop.PATHS, Omission.PATHS)
    tiff.drop_shape(tags, wall.bounds.shape)


def _set_in_xmp(metadata: Metadata, names: bytes, value: int) -> None:
    pattern = rb"""((?:%s)(?:\s*=\s*["']|>))\d+""" % names
    metadata.xmp = re.sub(pattern, rb"\g<1>%d" % value, metadata.xmp)


def _fit(metadata: Metadata, form: Format) -> None:
    if form is not TIFF:
        metadata.drop_tags(GEOREFERENCING, Omission.GEOREFERENCING)
    if form in (PNG, WEBP):
        metadata.drop_resources(photoshop.PATHS, Omission.PATHS)
    if form is WEBP:
        metadata.drop_resources({photoshop.IPTC}, Omission.IPTC)
        metadata.lose(Omission.RESOURCES, when=metadata.resources)
    if form is JPEG and len(metadata.exif) > jpeg.LONGEST:
        metadata.tags.children.clear()
        metadata.drop_tags(metadata.tags.entries.keys() - RESOLUTION, Omission.EXIF)
        metadata.lose(Omission.EXIF)
    if form in (TIFF, WEBP):
        metadata.lose(Omission.TEXTS, when=metadata.comments)
    if form is not PNG:
        names = {chunk.name for chunk in metadata.chunks} - png.COLOUR  # those became a profile
        metadata.lose(Omission.TEXTS, when=names & png.TEXTS)
        metadata.lose(Omission.OTHER, when=names - png.TEXTS)
        metadata.lose(Omission.COLOUR_ENCODING, when=is_beyond_profiles(metadata.chunks))


def _stamp(metadata: Metadata, form: Format, provenance: Provenance | None) -> None:
    stamp = provenance.added_to if provenance else bytes
    try:
        metadata.xmp = stamp(metadata.xmp)
        fits = form is not JPEG or len(metadata.xmp) <= jpeg.LONGEST
    except ValueError:
        fits = False
    if not fits:
        metadata.xmp = stamp(b"")
        metadata.lose(Omission.XMP)
