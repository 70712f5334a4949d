"""The photographer's metadata, carried into every format, with the fill's provenance added.

libvips writes most of it. What it drops or garbles is added to the file afterwards.
"""

import io
import re
import shutil
import struct
from functools import cached_property
from pathlib import Path
from typing import Any

import pyvips
import tifftools
from PIL import PngImagePlugin
from tifftools import Datatype, Tag

from engine.files import replacing
from engine.imaging.fields import SPARE_CHANNELS, blob, copy_fields, set_blob
from engine.imaging.fill import Fill
from engine.imaging.formats import JPEG, PNG, TIFF, WEBP, Format
from engine.imaging.wall import Wall

EXIF_PREFIX, PHOTOSHOP_PREFIX = b"Exif\0\0", b"Photoshop 3.0\0"
IPTC_RESOURCE, IPTC_KEYWORD = b"8BIM\x04\x04\0\0", "Raw profile type iptc"
LONGEST_SEGMENT = 65_000  # bytes; JPEG can hold no more of EXIF, IPTC or XMP
PNG_HEADER_BYTES, JPEG_HEADER_BYTES = 33, 2
INCH = 2  # as a ResolutionUnit
ROTATION = re.compile(rb"""(tiff:Orientation(?:=["']|>))[2-8]""")
DESCRIPTIVE = "Artist Copyright DateTime DocumentName ImageDescription Make Model Software"
DESCRIPTIVE_TAGS = {Tag[name].value for name in [*DESCRIPTIVE.split(), "EXIFIFD", "GPSIFD"]}
DESCRIPTIVE_TAGS |= set(range(0x9C9B, 0x9CA0))  # Windows' title, comment, author, keywords, subject


class Metadata:
    def __init__(self, fill: Fill, form: Format, whole: bool) -> None:
        """`whole` is False for the fill alone, whose last channel is its own transparency."""
        self.whole = whole
        self.original, self.provenance, self.form = fill.wall.image, fill.provenance, form
        found = _descriptive_tags(fill.wall)
        self.tags = {number: tag for number, tag in found.items() if _is_sound(number, tag)}
        self.tags_are_whole = len(self.tags) == len(found)
        self.texts = {
            field.split("-", 3)[3]: self.original.get(field)
            for field in self.original.get_fields()
            if field.startswith("png-comment-")
        }
        self.iptc = _photoshop_resources(
            blob(self.original, "iptc-data") or _unhex(self.texts.get(IPTC_KEYWORD, ""))
        )

    def attach(self, image: pyvips.Image) -> list[str]:
        """Before saving. Return what the format cannot hold."""
        copy_fields(self.original, image, ("icc-profile-data", "resolution-unit"))
        if self.whole:
            copy_fields(self.original, image, (SPARE_CHANNELS,))
        kept = {
            "the EXIF fields": self._attach_exif(image) and self.tags_are_whole,
            "the older IPTC fields": self._attach_iptc(image),
            "the original's XMP": self._attach_xmp(image),
            "the other pages": self.original.get_n_pages() == 1,
        }
        image.set_type(pyvips.GValue.gint_type, "orientation", 1)
        return [name for name, fits in kept.items() if not fits]

    def append(self, path: Path) -> None:
        """After saving."""
        if self.form is TIFF:
            self._add_to_tiff(path)
        elif self.form is PNG:
            _insert(path, PNG_HEADER_BYTES, self._png_chunks())
        elif self.form is JPEG and len(self.exif) < LONGEST_SEGMENT:
            segment = EXIF_PREFIX + self.exif
            _insert(
                path, JPEG_HEADER_BYTES, b"\xff\xe1" + struct.pack(">H", len(segment) + 2) + segment
            )

    @cached_property
    def exif(self) -> bytes:
        """libvips would turn every letter outside ASCII into a question mark."""
        tags = dict(self.tags)
        tags[Tag.ResolutionUnit.value] = {"datatype": Datatype.SHORT, "data": [INCH]}
        for tag, per_mm in [
            (Tag.XResolution, self.original.xres),
            (Tag.YResolution, self.original.yres),
        ]:
            tags[tag.value] = {
                "datatype": Datatype.RATIONAL,
                "data": [min(round(per_mm * 25_400), 2**32 - 1), 1000],
            }
        return _exif_block(tags)

    def _add_to_tiff(self, path: Path) -> None:
        structure = tifftools.read_tiff(str(path))
        tags, added = structure["ifds"][0]["tags"], dict(self.tags)
        if self.iptc:
            added[Tag.Photoshop.value] = {"datatype": Datatype.UNDEFINED, "data": self.iptc}
        if self.whole and self.original.get_typeof(SPARE_CHANNELS):
            extra = tags[Tag.ExtraSamples.value]
            added[Tag.ExtraSamples.value] = extra | {"data": [0] * len(extra["data"])}
        if added:
            tags |= added
            with replacing(path) as draft:
                tifftools.write_tiff(structure, str(draft))

    def _png_chunks(self) -> bytes:
        texts, info, chunks = dict(self.texts), PngImagePlugin.PngInfo(), io.BytesIO()
        if self.iptc:
            texts[IPTC_KEYWORD] = f"\niptc\n{len(self.iptc):8}\n{self.iptc.hex()}\n"
        for keyword, text in texts.items():
            info.add_text(keyword, text)
        if self.tags:
            info.add(b"eXIf", self.exif)
        for kind, data, _ in info.chunks:
            PngImagePlugin.putchunk(chunks, kind, data)
        return chunks.getvalue()

    def _attach_exif(self, image: pyvips.Image) -> bool:
        if self.form is WEBP:
            copy_fields(self.original, image, ("exif-",))
            in_ascii = all(str(tag.get("data")).isascii() for tag in self.tags.values())
            return not self.tags or (in_ascii and bool(image.get_typeof("exif-data")))
        return self.form is not JPEG or len(self.exif) < LONGEST_SEGMENT

    def _attach_iptc(self, image: pyvips.Image) -> bool:
        if self.iptc and self.form is JPEG and len(self.iptc) < LONGEST_SEGMENT:
            set_blob(image, "iptc-data", PHOTOSHOP_PREFIX + self.iptc)
            return True
        return not self.iptc or self.form in (TIFF, PNG)

    def _attach_xmp(self, image: pyvips.Image) -> bool:
        xmp = ROTATION.sub(rb"\g<1>1", blob(self.original, "xmp-data"))
        stamp = self.provenance.added_to if self.provenance else bytes
        try:
            stamped = stamp(xmp)
            fits = self.form is not JPEG or len(stamped) < LONGEST_SEGMENT
        except ValueError:
            fits = False
        if packet := stamped if fits else stamp(b""):
            set_blob(image, "xmp-data", packet)
        return fits


def _descriptive_tags(wall: Wall) -> dict[int, Any]:
    """From a TIFF's own tags, or from another format's EXIF block, which has the same layout."""
    from_tiff = wall.path is not None and wall.image.get("vips-loader").startswith("tiff")
    exif = io.BytesIO(blob(wall.image, "exif-data").removeprefix(EXIF_PREFIX))
    try:
        tags = tifftools.read_tiff(str(wall.path) if from_tiff else exif)["ifds"][0]["tags"]
    except (tifftools.TifftoolsError, IndexError, struct.error):
        return {}
    return {number: tag for number, tag in tags.items() if number in DESCRIPTIVE_TAGS}


def _exif_block(tags: dict[int, Any]) -> bytes:
    block, directory = io.BytesIO(), {"tags": tags, "path_or_fobj": io.BytesIO(), "size": 0}
    tifftools.write_tiff([directory], block, bigEndian=False)
    return block.getvalue()


def _is_sound(number: int, tag: Any) -> bool:
    """Editors leave tags that point nowhere."""
    try:
        return bool(_exif_block({number: tag}))
    except (tifftools.TifftoolsError, KeyError, TypeError, ValueError, struct.error):
        return False


def _photoshop_resources(iptc: bytes) -> bytes:
    """IPTC's older fields inside a Photoshop resource, which JPEG, PNG and TIFF can all hold."""
    iptc = iptc.removeprefix(PHOTOSHOP_PREFIX)
    if not iptc or iptc.startswith(b"8BIM"):
        return iptc
    return IPTC_RESOURCE + struct.pack(">I", len(iptc)) + iptc + b"\0" * (len(iptc) % 2)


def _unhex(raw_profile: str) -> bytes:
    """PNG's raw profile is a name, a length, and lines of hexadecimal."""
    return bytes.fromhex(
        "".join(re.findall("[0-9a-fA-F]{2}", "".join(raw_profile.split("\n")[3:])))
    )


def _insert(path: Path, offset: int, data: bytes) -> None:
    if data:
        with replacing(path) as draft, path.open("rb") as source, draft.open("wb") as target:
            target.write(source.read(offset) + data)
            shutil.copyfileobj(source, target)
