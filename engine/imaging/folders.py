"""Folders of pictures, and the masks that go with them."""

from collections import defaultdict
from pathlib import Path

from engine.errors import InputError

SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff"}


def pictures_in(folder: Path, recursive: bool = False) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    paths = folder.rglob("*") if recursive else folder.iterdir()
    found = sorted(p for p in paths if p.suffix.lower() in SUFFIXES and not p.name.startswith("."))
    if not found:
        raise InputError(f"{folder} holds no JPEG, PNG, WebP or TIFF pictures.")
    return found


class Pairing:
    """Pictures and masks, matched by file stem in any letter case."""

    def __init__(self, pictures: Path, masks: Path, recursive: bool = False) -> None:
        self.pictures = pictures_in(pictures, recursive)
        mask_files = pictures_in(masks, recursive)
        self._masks = by_stem(mask_files)
        nested = set(mask_files) if recursive else set()
        self._pictures = by_stem([path for path in self.pictures if path not in nested])

    def has_mask(self, picture: Path) -> bool:
        return bool(self._masks[picture.stem.casefold()])

    def mask_of(self, picture: Path) -> Path:
        masks = self._masks[picture.stem.casefold()]
        refuse_namesakes(self._pictures[picture.stem.casefold()])
        refuse_namesakes(masks)
        if not masks:
            raise InputError(f"{picture.name} has no mask named {picture.stem}.")
        return masks[0]


def refuse_namesakes(paths: list[Path]) -> None:
    if len(paths) > 1:
        raise InputError(f"{' and '.join(p.name for p in paths)} share a stem; rename one.")


def by_stem(paths: list[Path]) -> dict[str, list[Path]]:
    groups = defaultdict(list)
    for path in paths:
        groups[path.stem.casefold()].append(path)
    return groups
