"""A pack: one safetensors file of 8-bit sRGB pictures, which a trainer reads without libvips.

A mural is H×W×3, or H×W×4 with its real damage last. An H×W entry is a mask to train with.
A temple's view is N×H×W×3: the complete temple, then its ruins.
"""

import zlib
from collections import Counter
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Self

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file

from engine.errors import InputError

Bytes = NDArray[np.uint8]
HELD_OUT = 12  # one source in this many


class Pack:
    """Pictures by name, and any masks to hide their paint under."""

    def __init__(self, pictures: dict[str, Bytes], masks: list[Bytes]) -> None:
        self.pictures, self.masks, self._names = pictures, masks, list(pictures)
        folders = [PurePosixPath(name).parent.parts[:1] for name in pictures]
        sizes = [picture.size for picture in pictures.values()]
        areas: Counter[tuple[str, ...]] = Counter()
        for folder, size in zip(folders, sizes, strict=True):
            areas[folder] += size
        self._chances = np.divide(sizes, [areas[folder] * len(areas) for folder in folders])

    def draw(self, rng: Generator) -> Bytes:
        """Each top-level folder is drawn equally often, however many pictures it holds."""
        return self.pictures[self._names[rng.choice(len(self._names), p=self._chances)]]

    def split(self, source_of: Callable[[str], str] = str) -> tuple[Self, Self]:
        """A part to train on, and one to hold out. A lone source has to serve for both."""
        sources = sorted({*map(source_of, self.pictures)}, key=lambda s: zlib.crc32(s.encode()))
        if len(sources) == 1:
            return self, self
        held = set(sources[::HELD_OUT])
        trained, held_out = (
            {name: p for name, p in self.pictures.items() if (source_of(name) in held) == hold}
            for hold in (False, True)
        )
        return type(self)(trained, self.masks), type(self)(held_out, self.masks)


def read_pack(path: Path, dimensions: int = 3) -> Pack:
    """`dimensions` is 3 for murals and 4 for temples."""
    try:
        entries = dict(sorted(load_file(path).items()))
    except SafetensorError:
        entries = {}
    pictures = {name: entry for name, entry in entries.items() if entry.ndim == dimensions}
    if not pictures or any(entry.dtype != np.uint8 for entry in entries.values()):
        raise InputError(f"{path.name} is not a file from `intonaco pack` for this recipe.")
    return Pack(pictures, [entry for entry in entries.values() if entry.ndim == 2])
