"""Small pictures by which projects and examples are recognised."""

from collections.abc import Callable
from pathlib import Path

from engine.files import replacing
from engine.imaging.formats import encode
from engine.imaging.pyramid import srgb_overview
from engine.imaging.wall import Wall

THUMBNAIL, SIDE = "thumbnail.jpg", 400


def thumbnail(wall: Wall) -> bytes:
    """The whole wall, as a JPEG."""
    return encode(srgb_overview(wall, SIDE), ".jpg")


def kept_thumbnail(folder: Path, wall: Callable[[], Wall]) -> bytes:
    """That of the project in `folder`. Its `wall` is read only the first time."""
    if not (folder / THUMBNAIL).exists():
        picture = thumbnail(wall())
        with replacing(folder / THUMBNAIL) as draft:
            draft.write_bytes(picture)
    return (folder / THUMBNAIL).read_bytes()
