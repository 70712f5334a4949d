"""Packing a folder of pictures for training, so that the trainer needs no libvips."""

from collections.abc import Callable
from pathlib import Path

from safetensors.numpy import save_file

from engine.errors import InputError
from engine.files import replacing
from engine.imaging.fill import Fill
from engine.imaging.folders import pictures_in
from engine.imaging.pyramid import Layer, Pyramid
from engine.imaging.wall import Wall

LONGEST_SIDE = 4096  # larger pictures are halved until they fit


def write_pack(folder: Path, pack: Path, on_skip: Callable[[InputError], None]) -> int:
    """Return the number of pictures packed."""
    pictures = {}
    for path in pictures_in(folder, recursive=True):
        try:
            wall = Wall.open(path)
        except InputError as error:
            on_skip(error)
            continue
        reduced = Pyramid(wall.bounds).overview(Layer.of(Fill(wall, {})), LONGEST_SIDE)
        pictures[path.relative_to(folder).as_posix()] = wall.colour.to_srgb(reduced)
    if not pictures:
        raise InputError(f"No picture in {folder} could be read.")
    with replacing(pack) as draft:
        save_file(pictures, draft)
    return len(pictures)
