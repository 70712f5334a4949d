"""Packing a folder for training, so that the trainer needs no libvips."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from engine.datasets.views import views_in
from engine.errors import EmptyMaskError, InputError
from engine.files import replacing
from engine.imaging.folders import OnSkip, Pairing, files_in, name_the_rest, pictures_in
from engine.imaging.masks import read_mask
from engine.imaging.outlines import Bitmap
from engine.imaging.pyramid import overview_of, srgb_overview
from engine.imaging.raster import squared
from engine.imaging.reading import header
from engine.imaging.rects import Pixels, Rect
from engine.imaging.wall import Wall
from engine.results import Result

LONGEST_SIDE = 4096  # larger pictures are halved until they fit


def pack_result(
    folder: Path, pack: Path, others: Sequence[Path | None] = (), overwrite: bool = False
) -> Result:
    """The rule on overwriting, for a `pack` of `folder`. `others` are its folders of masks."""
    masks = [path for each in others if each for path in files_in(each, recursive=True)]
    return Result(pack, ("pack", *files_in(folder, recursive=True)), masks, overwrite)


def pack_murals(
    folder: Path,
    pack: Path,
    on_skip: OnSkip,
    masks: Sequence[Path] = (),
    damage: Path | None = None,
) -> int:
    """Return the number of pictures packed.

    `masks` are folders of shapes to hide paint under. `damage` has masks of the pictures' real
    damage, by stem, which is then never learned as paint.
    """
    others = {each.resolve() for each in (*masks, damage) if each} - {folder.resolve()}
    pairing = Pairing(folder, damage, recursive=True) if damage else None
    if pairing and not any(pairing.has_mask(p) for p in pairing.pictures if not _within(p, others)):
        raise InputError(f"No mask in {damage} has the file stem of a picture.")
    entries, pictures = {}, pictures_in(folder, recursive=True)
    name_the_rest(folder, on_skip, [*pictures, *(pairing.masks if pairing else ())], recursive=True)
    for path in pictures:
        if _within(path, others):
            continue
        with _skipping(on_skip):
            wall = Wall.open(path)
            layers = [srgb_overview(wall, LONGEST_SIDE)]
            if pairing and pairing.has_mask(path):
                with suppress(EmptyMaskError):  # a sound wall
                    real = read_mask(pairing.mask_of(path), wall.bounds)
                    layers.append(_reduced(real, wall.bounds))
            entries[path.relative_to(folder).as_posix()] = np.dstack(layers)
    count = len(entries)
    for path in (path for each in masks for path in files_in(each, recursive=True)):
        with _skipping(on_skip):
            bounds = header(path).bounds
            entries[f"/mask {len(entries)}"] = _reduced(read_mask(path, bounds), bounds)[..., 0]
    if masks and len(entries) == count:
        raise InputError(f"No mask in {masks[0]} could be read.")
    return _write(entries, count, folder, pack)


def pack_temples(folder: Path, pack: Path, on_skip: OnSkip, side: int) -> int:
    """Return the number of views packed, each as squares of `side`."""
    entries = {}
    for view in views_in(folder, on_skip):
        with _skipping(on_skip):
            whole = Wall.open(view.complete)
            walls = [whole, *(Wall.open(path, whole.bounds) for path in view.ruins.values())]
            entries[view.name] = np.stack(
                [squared(srgb_overview(w, 4 * side), side)[0] for w in walls]
            )
    return _write(entries, len(entries), folder, pack)


@contextmanager
def _skipping(on_skip: OnSkip) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        on_skip(InputError(f"Skipped: {error}"))


def _within(path: Path, folders: set[Path]) -> bool:
    return any(path.resolve().is_relative_to(folder) for folder in folders)


def _reduced(mask: Bitmap, bounds: Rect) -> Pixels:
    return overview_of(
        lambda rect: mask.read(rect)[..., None] * np.uint8(255), bounds, LONGEST_SIDE
    )


def _write(entries: dict[str, Pixels], count: int, folder: Path, pack: Path) -> int:
    if not count:
        raise InputError(f"No picture in {folder} could be read.")
    with replacing(pack) as draft:
        save_file({name: np.ascontiguousarray(entry) for name, entry in entries.items()}, draft)
    return count
