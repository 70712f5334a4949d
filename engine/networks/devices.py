"""Where the networks run, and in what arithmetic."""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch
from threadpoolctl import ThreadpoolController

from engine.errors import InputError

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # glibc's malloc.h


def best_device() -> torch.device:
    """CUDA or Apple's MPS where there is one, else the CPU. torchrun's processes share out GPUs."""
    if chosen := os.environ.get("INTONACO_DEVICE"):
        return torch.device(chosen)
    if torch.cuda.is_available():
        return torch.device(
            "cuda", int(os.environ.get("LOCAL_RANK", 0)) % torch.cuda.device_count()
        )
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def prefers_integers() -> bool:
    precision = os.environ.get("INTONACO_PRECISION", "").lower()
    if precision not in ("", "fp32"):
        raise InputError(f"INTONACO_PRECISION can only be fp32, not {precision}.")
    x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return x86 and best_device().type == "cpu" and not precision


def keep_freed_memory() -> None:
    """glibc returns freed tensors to the system; getting them back is a quarter of a fill."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_MMAP_THRESHOLD, 32 << 20)
        mallopt(M_TRIM_THRESHOLD, 256 << 20)
        mallopt(M_ARENA_MAX, 1)  # or every thread would keep that much


@cache
def _openmp() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")


@contextmanager
def one_core() -> Iterator[None]:
    """Keeps torch to the calling thread. `torch.set_num_threads` would affect the others too."""
    torch.get_num_threads()  # a thread's first call to torch resets its limit
    with _openmp().limit(limits=1):
        yield


@contextmanager
def gpu_memory(remedy: str = "Close other programs that use it") -> Iterator[None]:
    """Says what to do when it runs out."""
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise InputError(
            f"The GPU is out of memory. {remedy}, or set INTONACO_DEVICE=cpu."
        ) from error
