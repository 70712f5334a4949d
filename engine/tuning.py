"""Settings of the whole process. Only a program's entry point may apply them."""

import ctypes
import platform
from contextlib import suppress

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # glibc's malloc.h


def tune_process() -> None:
    """Keep freed memory, and turn off libvips' cache of operations."""
    keep_freed_memory()
    with suppress(ImportError, OSError):  # training runs without libvips
        import pyvips

        pyvips.cache_set_max(0)  # nothing is computed twice, so it would only hold memory and files


def keep_freed_memory() -> None:
    """glibc returns freed tensors to the system; getting them back is a quarter of a fill."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_MMAP_THRESHOLD, 32 << 20)
        mallopt(M_TRIM_THRESHOLD, 256 << 20)
        mallopt(M_ARENA_MAX, 3)  # with fewer, workers wait for each other; each keeps that much
