"""Folders of pictures, and the masks that go with them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from engine.errors import InputError

SUFFIXES = {".jpg", ".jpeg", ".jpe", ".jfif", ".jif", ".png", ".webp", ".tif", ".tiff", ".btf"}
SUFFIXES |= {".jp2", ".j2k", ".j2c", ".jpf", ".jpx", ".bmp", ".dib"}
NOT_PICTURES = {".csv", ".db", ".html", ".ini", ".json", ".md", ".safetensors", ".txt", ".xmp"}
# As for LaMa (t_mask001) and IOPaint (t_mask), and as the studio exports them (t-mask).
MASK_NAME = re.compile(r"(?P<picture>.+)[-_. ]mask[-_]?(?P<number>\d*)", re.IGNORECASE)
# These are no pictures either, though they are not paired: t-proposed, and t.mask-inverted.
OTHER_MASK_NAME = re.compile(r"(?P<picture>.+)(-proposed|[-_. ]mask[-_. ].+)")
OnSkip = Callable[[InputError], None]


def files_in(folder: Path, recursive: bool = False) -> list[Path]:
    """Pictures and masks alike."""
    found = [path for path in _entries(folder, recursive) if _is_readable(path)]
    return _at_least_one(found, folder, recursive)


def pictures_in(folder: Path, recursive: bool = False) -> list[Path]:
    """Without the masks that lie beside their pictures."""
    stems = {(p.parent, _stem(p)) for p in _others(folder, recursive) if not p.is_dir()}

    def is_mask(path: Path) -> bool:
        names = (pattern.fullmatch(_stem(path)) for pattern in (MASK_NAME, OTHER_MASK_NAME))
        return any(name and (path.parent, name["picture"]) in stems for name in names)

    found = [path for path in files_in(folder, recursive) if not is_mask(path)]
    return _at_least_one(found, folder, recursive)


def _at_least_one(found: list[Path], folder: Path, recursive: bool) -> list[Path]:
    if not found:
        others = ", ".join(path.name for path in _others(folder, recursive)[:5])
        raise InputError(
            f"{folder} holds no JPEG, PNG, WebP, TIFF, JPEG 2000 or BMP pictures"
            + (f", only such as {others}." if others else ".")
        )
    return found


def name_the_rest(
    folder: Path, on_skip: OnSkip, used: Iterable[Path], recursive: bool = False
) -> None:
    """Tell `on_skip` of whatever else in `folder` may be, or hold, a picture."""
    known = {path.resolve() for path in used}
    for path in _entries(folder, recursive):
        if path.resolve() in known or path.suffix.lower() in NOT_PICTURES:
            continue
        if path.is_dir():
            reason = "sub-folders are not searched"
        elif _is_readable(path):
            reason = "it is named as a mask"
        else:
            reason = "it is not named as a JPEG, PNG, WebP, TIFF, JPEG 2000 or BMP picture"
        on_skip(InputError(f"Passed over {path.relative_to(folder)}: {reason}."))


class Pairing:
    """Pictures and masks, matched by file stem in any letter case. They may share a folder."""

    def __init__(self, pictures: Path, masks: Path, recursive: bool = False) -> None:
        self.pictures = pictures_in(pictures, recursive)
        self.masks = files_in(masks, recursive)
        if masks.samefile(pictures):
            ours = {path.relative_to(pictures) for path in self.pictures}
            self.masks = [path for path in self.masks if path.relative_to(masks) not in ours]
        nested = set(self.masks) if recursive else set()
        self._pictures = by_stem([path for path in self.pictures if path not in nested])
        self._masks: dict[str, list[Path]] = defaultdict(list)
        for mask in self.masks:
            stem = _stem(mask)
            self._masks[stem if stem in self._pictures else _masked_stem(mask) or stem].append(mask)

    def has_mask(self, picture: Path) -> bool:
        """Whether any mask is named for `picture`."""
        return bool(self._masks[_stem(picture)])

    def mask_of(self, picture: Path) -> Path:
        """The picture's one mask. Refuses if it has several."""
        masks = list(self.masks_of(picture).values())
        _refuse_rivals(picture, masks)
        return masks[0]

    def masks_of(self, picture: Path) -> dict[str, Path]:
        """By the stem of each one's result: the picture's, with a number if it has several."""
        refuse_namesakes(self._pictures[_stem(picture)])
        masks = self._masks[_stem(picture)]
        if not masks:
            raise InputError(
                f"{picture.name} has no mask named {picture.stem} or {picture.stem}_mask."
            )
        if len(masks) == 1:
            return {picture.stem: masks[0]}
        numbers = [_number(mask) for mask in masks]
        if not all(numbers) or len(set(numbers)) < len(masks):
            _refuse_rivals(picture, masks)
        return {f"{picture.stem}-{n}": mask for n, mask in zip(numbers, masks, strict=True)}


def refuse_namesakes(paths: list[Path]) -> None:
    """Refuse if more than one of `paths` has the stem that they share."""
    if len(paths) > 1:
        raise InputError(f"{' and '.join(p.name for p in paths)} share a stem; rename one.")


def folded(stem: str) -> str:
    """The same in any letter case, and however the system spells an accent."""
    return unicodedata.normalize("NFC", stem).casefold()


def by_stem(paths: list[Path]) -> dict[str, list[Path]]:
    """The paths, grouped by their names without the suffix."""
    groups = defaultdict(list)
    for path in paths:
        groups[_stem(path)].append(path)
    return groups


def _refuse_rivals(picture: Path, masks: list[Path]) -> None:
    if len(masks) > 1:
        names = " and ".join(mask.name for mask in masks)
        raise InputError(f"{picture.name} has several masks, {names}; keep one.")


def _entries(folder: Path, recursive: bool) -> list[Path]:
    """Whatever is hidden, or lies in a hidden folder, is left out."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    paths = (p for p in folder.rglob("*") if not p.is_dir()) if recursive else folder.iterdir()
    return sorted(p for p in paths if not any(x[0] == "." for x in p.relative_to(folder).parts))


def _others(folder: Path, recursive: bool) -> list[Path]:
    return [path for path in _entries(folder, recursive) if path.suffix.lower() not in NOT_PICTURES]


def _is_readable(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.is_dir()


def _stem(path: Path) -> str:
    return folded(path.stem)


def _masked_stem(path: Path) -> str:
    """The stem of the picture whose mask `path` is named as, if it is."""
    return found["picture"] if (found := MASK_NAME.fullmatch(_stem(path))) else ""


def _number(mask: Path) -> str:
    return found["number"] if (found := MASK_NAME.fullmatch(mask.stem)) else ""
