"""Files that can be trusted: written whole or not at all, and known by checksum."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.scratch import draft_beside


def home() -> Path:
    """Where the user's projects, models and ratings are kept."""
    return Path(os.environ.get("INTONACO_HOME") or Path.home() / "Intonaco")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft path that takes the place of `path` only if the block succeeds."""
    draft = draft_beside(path)
    try:
        yield draft
        move_into_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def move_into_place(draft: Path, path: Path) -> None:
    """Flush `draft` to the disk, then rename it to `path`."""
    with draft.open("rb+") as written:
        os.fsync(written.fileno())
    draft.replace(path)


def reached(path: Path) -> Path:
    """Where `path` will lead once its folders are made: `new/../wall.tif` is `wall.tif`."""
    return Path(os.path.realpath(path))


def checksum(path: Path) -> str:
    """The file's SHA-256, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
