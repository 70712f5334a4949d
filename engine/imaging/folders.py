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

    def __init__(self, pictures: Path, masks: Path) -> None:
        self.pictures = pictures_in(pictures)
        self._pictures, self._masks = _by_stem(self.pictures), _by_stem(pictures_in(masks))

    def mask_of(self, picture: Path) -> Path:
        masks = self._masks[picture.stem.casefold()]
        for namesakes in (self._pictures[picture.stem.casefold()], masks):
            if len(namesakes) > 1:
                raise InputError(
                    f"{' and '.join(p.name for p in namesakes)} share a stem; rename one."
                )
        if not masks:
            raise InputError(f"{picture.name} has no mask named {picture.stem}.")
        return masks[0]


def _by_stem(paths: list[Path]) -> dict[str, list[Path]]:
    groups = defaultdict(list)
    for path in paths:
        groups[path.stem.casefold()].append(path)
    return groups
