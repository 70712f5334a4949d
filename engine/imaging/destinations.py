"""Where a picture's result goes."""

from pathlib import Path

from engine.imaging.formats import format_of
from engine.imaging.reading import header


def destination(picture: Path, output: str | Path | None, ending: str) -> Path:
    """A name whose format can hold the picture. With no `output` it is beside it, and lossless."""
    found = header(picture)
    path = Path(output or picture.with_name(f"{picture.stem}-{ending}{found.lossless_suffix}"))
    format_of(path, found.bounds)
    return path
