"""What kind of picture a file is, by its first bytes, whatever it is called."""

import re
from enum import StrEnum
from pathlib import Path

from engine.errors import InputError


class Kind(StrEnum):
    """A file format that is read."""

    JPEG = "JPEG"
    PNG = "PNG"
    WEBP = "WebP"
    TIFF = "TIFF"
    JPEG2000 = "JPEG 2000"
    BMP = "BMP"


SIGNATURES = {
    Kind.JPEG: rb"\xff\xd8",
    Kind.PNG: rb"\x89PNG",
    Kind.WEBP: rb"RIFF....WEBP",
    Kind.TIFF: rb"II[*+]\0|MM\0[*+]",
    Kind.JPEG2000: rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51",
    Kind.BMP: rb"BM.{13}\0\0\0",
}
# Canon's, Olympus', Panasonic's, Fujifilm's, Sigma's and Minolta's. Most others are TIFFs.
RAW = rb"....ftypcrx|II.{4}HEAP|IIR[OS]|MMOR|IIU\0|FUJIFILM|FOVb|\0MRM"
UNREAD = {
    "AVIF": rb"....ftyp(.{4}){0,6}avi[fs]",
    "HEIC": rb"....ftyp(he[ivx].|m[is]f1)",
    "Photoshop PSD": rb"8BPS",
    "GIMP XCF": rb"gimp xcf",
    "GIF": rb"GIF8",
    "JPEG XL": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "JPEG XR": rb"II\xbc",
    "OpenEXR": rb"v/1\x01",
    "Radiance HDR": rb"#\?(RADIANCE|RGBE)",
    "Netpbm": rb"P[1-7Ff]\s",
    "PDF": rb"%PDF",
    "PostScript": rb"%!PS|\xc5\xd0\xd3\xc6",
    "SVG": rb".*<svg",
}


def kind_of(path: Path) -> Kind:
    """Refuses, by its name, a kind that is not read."""
    if not path.is_file():
        raise InputError("There is no file {0}.", path)
    with path.open("rb") as file:
        start = file.read(512)
    if re.match(RAW, start, re.DOTALL):
        raise raw_file(path)
    for kind, signature in SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return kind
    for name, signature in UNREAD.items():
        if re.match(signature, start, re.DOTALL):
            raise InputError(
                "{0} is in the {1} format, which is not read; save it as JPEG, PNG, WebP or TIFF.",
                path.name,
                name,
            )
    raise InputError("{0} is not a JPEG, PNG, WebP, TIFF, JPEG 2000 or BMP picture.", path.name)


def raw_file(path: Path) -> InputError:
    """The error for a camera's raw file."""
    return InputError("{0} is a camera's raw file; develop it, and save it as TIFF.", path.name)
