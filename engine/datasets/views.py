"""Views of temples on disk, ours or the user's: DIR/<temple>/<view>/ with a picture a state."""

from pathlib import Path
from typing import NamedTuple

import cv2

from engine.errors import InputError
from engine.imaging.folders import OnSkip, name_the_rest, pictures_in
from engine.imaging.rects import Mask, Pixels

STATES = ("complete", "degree1", "degree2", "degree3")
TOLERANCE = 8  # of 255; a fallen stone changes the soft light nearly everywhere by less


class TempleView(NamedTuple):
    """The files of one temple from one camera."""

    name: str  # temple/view
    complete: Path
    ruins: dict[str, Path]  # by file stem


def views_in(folder: Path, on_skip: OnSkip) -> list[TempleView]:
    """In each folder, the picture named `complete` is the truth and the others are its ruins."""
    found: dict[Path, dict[str, Path]] = {}
    pictures = pictures_in(folder, recursive=True)
    name_the_rest(folder, on_skip, pictures, recursive=True)
    for path in pictures:
        if not path.stem.endswith("-reconstructed"):
            found.setdefault(path.parent, {})[path.stem.lower()] = path
    views = []
    for parent, states in found.items():
        name = parent.relative_to(folder.parent if parent == folder else folder).as_posix()
        if STATES[0] in states and len(states) > 1:
            views.append(TempleView(name, states.pop(STATES[0]), states))
        else:
            on_skip(InputError(f"Skipped {name}: it needs a picture named complete, and a ruin."))
    if not views:
        raise InputError(
            f"No folder in {folder} has a picture named complete and a ruin beside it."
        )
    return views


def changed(ruin: Pixels, complete: Pixels) -> Mask:
    """The paper's mask (section 2.4): where the ruin differs from the complete temple."""
    return cv2.inRange(cv2.absdiff(ruin, complete), (0, 0, 0), (TOLERANCE,) * 3) == 0
