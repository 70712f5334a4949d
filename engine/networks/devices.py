"""Where the networks run, and in what arithmetic."""

import ctypes
import logging
import os
import platform
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache

import torch
from threadpoolctl import ThreadpoolController

from engine.errors import InputError

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # glibc's malloc.h
NO_MEMORY = re.compile("out of memory|Invalid buffer size")  # from MPS, as a plain RuntimeError
_metal = threading.RLock()  # torch crashes if two threads use MPS at once (pytorch/pytorch#197805)


def best_device() -> torch.device:
    """CUDA or Apple's MPS where there is one, else the CPU. torchrun's processes share out GPUs."""
    if chosen := os.environ.get("INTONACO_DEVICE"):
        try:
            return torch.device(chosen)
        except RuntimeError as error:
            raise InputError(f"INTONACO_DEVICE can be cpu, cuda or mps, not {chosen}.") from error
    if torch.cuda.is_available():
        index = int(os.environ.get("LOCAL_RANK", 0)) % max(torch.cuda.device_count(), 1)
        return _if_it_works(torch.device("cuda", index))
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


@cache
def _if_it_works(card: torch.device) -> torch.device:
    """torch calls a card available even if it has no kernels for one so old."""
    try:
        ones = torch.ones(1, 1, 3, 3, device=card)
        torch.conv2d(ones, ones).item()
    except (RuntimeError, AssertionError) as error:
        cause = str(error).strip().partition("\n")[0]
        logging.getLogger(__name__).warning(
            "This torch cannot run on the GPU (%s), so the CPU is used.", cause
        )
        return torch.device("cpu")
    return card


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
    """Goes round all work on the device. Says what to do when its memory runs out.

    On MPS, threads take turns. So load a network before entering: another may be loading it.
    """
    try:
        with _metal if best_device().type == "mps" else nullcontext():
            yield
    except RuntimeError as error:
        if not isinstance(error, torch.OutOfMemoryError) and not NO_MEMORY.search(str(error)):
            raise
        raise InputError(
            f"The GPU is out of memory. {remedy}, or set INTONACO_DEVICE=cpu."
        ) from error
