"""A libvips colour pipeline for arrays, built once: building one costs more than running it."""

import threading
from collections.abc import Callable

import numpy as np
import pyvips

from engine.imaging.rects import Pixels

WIDTH, HEIGHT = 1024, 320


class Converter:
    """A libvips colour conversion that is built once and fed arrays."""

    def __init__(
        self,
        channels: int,
        dtype: np.dtype[np.integer],
        build: Callable[[pyvips.Image], pyvips.Image],
    ) -> None:
        self._buffer = np.zeros((HEIGHT * WIDTH, channels), dtype)
        depth = "uchar" if dtype.itemsize == 1 else "ushort"
        self._output = build(
            pyvips.Image.new_from_memory(self._buffer.data, WIDTH, HEIGHT, channels, depth)
        )
        self._lock = threading.Lock()

    def __call__(self, pixels: Pixels) -> Pixels:
        """Channels are on the last axis."""
        flat, parts = pixels.reshape(-1, pixels.shape[-1]), []
        with self._lock:
            for start in range(0, len(flat), len(self._buffer)):
                chunk = flat[start : start + len(self._buffer)]
                self._buffer[: len(chunk)] = chunk
                rows = self._output.crop(0, 0, WIDTH, -(-len(chunk) // WIDTH))
                parts.append(np.asarray(rows).reshape(-1, rows.bands)[: len(chunk)])
        return np.concatenate(parts).reshape(*pixels.shape[:-1], -1)
