"""What the user calls a project. The manifest keeps the original's own name for the record."""

import re
from pathlib import Path

from engine.files import replacing
from engine.projects.project import read_manifest

TITLE = "title.txt"
LONGEST_STEM = 230  # bytes; an export adds an ending


def title_of(folder: Path) -> str:
    """The name that the user gave, or else the original's."""
    given = folder / TITLE
    return given.read_text("utf-8") if given.exists() else read_manifest(folder).name


def rename(folder: Path, title: str) -> None:
    """Give the project in `folder` a title."""
    with replacing(folder / TITLE) as draft:
        draft.write_text(title, "utf-8")


def stem_of(folder: Path) -> str:
    """How the names of the project's exports begin."""
    title, original = title_of(folder), Path(read_manifest(folder).name)
    if title == original.name:
        return original.stem
    stem = re.sub(r'[\\/:*?"<>|\x00-\x1f]|^\.', "-", title.removesuffix(original.suffix) or title)
    return stem.encode()[:LONGEST_STEM].decode(errors="ignore")
