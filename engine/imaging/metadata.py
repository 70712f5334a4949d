"""The photographer's metadata, carried into every format, with the fill's provenance added.

libvips writes most of it. What it drops or garbles is added to the file afterwards.
"""

import io
import re
import struct
from pathlib import Path
from typing import Any

import pyvips
import tifftools
from PIL import Image, PngImagePlugin
from tifftools import Datatype, Tag

from engine.files import replacing
from engine.imaging.fields import blob, copy_fields, set_blob
from engine.imaging.fill import Fill
from engine.imaging.formats import JPEG, PNG, TIFF, Format
from engine.imaging.wall import Wall

EXIF_PREFIX, PHOTOSHOP_PREFIX = b"Exif\0\0", b"Photoshop 3.0\0"
IPTC_RESOURCE, IPTC_KEYWORD = b"8BIM\x04\x04\0\0", "Raw profile type iptc"
LONGEST_SEGMENT = 65_000  # bytes; JPEG can hold no more of EXIF, IPTC or XMP
ROTATION = re.compile(rb"""(tiff:Orientation(?:=["']|>))[2-8]""")
DESCRIPTIVE = "Artist Copyright DateTime DocumentName ImageDescription Make Model Software"
DESCRIPTIVE_TAGS = {Tag[name].value for name in [*DESCRIPTIVE.split(), "EXIFIFD", "GPSIFD"]}


class Metadata:
    def __init__(self, fill: Fill, form: Format) -> None:
        self.original, self.provenance, self.form = fill.wall.image, fill.provenance, form
        self.tags = _descriptive_tags(fill.wall)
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
        copy_fields(self.original, image, ("icc-profile-data", "exif-", "resolution-unit"))
        kept = {
            "the EXIF fields": self._attach_exif(image),
            "the older IPTC fields": self._attach_iptc(image),
            "the original's XMP": self._attach_xmp(image),
        }
        image.set_type(pyvips.GValue.gint_type, "orientation", 1)
        return [name for name, fits in kept.items() if not fits]

    def append(self, path: Path) -> None:
        """After saving."""
        iptc_tag = {Tag.Photoshop.value: {"datatype": Datatype.UNDEFINED, "data": self.iptc}}
        if self.form is TIFF and (tags := self.tags | (iptc_tag if self.iptc else {})):
            structure = tifftools.read_tiff(str(path))
            structure["ifds"][0]["tags"] |= tags
            with replacing(path) as draft:
                tifftools.write_tiff(structure, str(draft))
        if self.form is PNG:
            iptc = (
                {IPTC_KEYWORD: f"\niptc\n{len(self.iptc):8}\n{self.iptc.hex()}\n"}
                if self.iptc
                else {}
            )
            _append_png_texts(path, self.texts | iptc)

    def _attach_exif(self, image: pyvips.Image) -> bool:
        """libvips writes only EXIF that it has parsed itself, so it gets a JPEG to parse."""
        if not self.tags or self.form is TIFF or image.get_typeof("exif-data"):
            return True
        exif, carrier = io.BytesIO(), io.BytesIO()
        directory = {"tags": self.tags, "path_or_fobj": io.BytesIO(), "size": 0}
        tifftools.write_tiff([directory], exif, bigEndian=False)
        if len(exif.getvalue()) > LONGEST_SEGMENT:
            return False
        Image.new("L", (1, 1)).save(carrier, "JPEG", exif=EXIF_PREFIX + exif.getvalue())
        copy_fields(pyvips.Image.jpegload_buffer(carrier.getvalue()), image, ("exif-",))
        return True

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


def _append_png_texts(path: Path, texts: dict[str, str]) -> None:
    info = PngImagePlugin.PngInfo()
    for keyword, text in texts.items():
        info.add_text(keyword, text)
    with path.open("rb+") as file:
        file.seek(-12, io.SEEK_END)  # over the closing chunk
        for kind, data, _ in [*info.chunks, (b"IEND", b"", False)]:
            PngImagePlugin.putchunk(file, kind, data)
