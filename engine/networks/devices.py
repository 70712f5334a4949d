"""Where the networks run, and in what arithmetic."""

import logging
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache

import torch
from loky import cpu_count
from threadpoolctl import ThreadpoolController

from engine.errors import InputError
from engine.networks.compute import DEFAULT_COMPUTE, Compute

NO_MEMORY = re.compile("out of memory|Invalid buffer size")  # from MPS, as a plain RuntimeError
SINGLE_THREADED = {"mps"}  # torch crashes if two threads use it at once (pytorch/pytorch#197805)
_turn = threading.RLock()


def best_device(compute: Compute = DEFAULT_COMPUTE) -> torch.device:
    """The one named; else CUDA, Apple's MPS or the CPU. torchrun's processes share out GPUs."""
    if name := compute.named_device:
        return _named(name, "`device`" if compute.device else "INTONACO_DEVICE")
    if torch.cuda.is_available():
        index = int(os.environ.get("LOCAL_RANK", 0)) % max(torch.cuda.device_count(), 1)
        return _if_it_works(torch.device("cuda", index))
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


@cache
def _named(name: str, setting: str) -> torch.device:
    try:
        device = torch.device(name)
    except RuntimeError as error:
        raise InputError(f"{setting} can be cpu, cuda or mps, not {name}.") from error
    if device.type != "cpu":
        backend = getattr(torch, device.type, None)
        if (device.index or 0) >= getattr(backend, "device_count", int)():
            raise InputError(f"{setting} names {name}, which this torch cannot find.")
    return device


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


def prefers_integers(compute: Compute = DEFAULT_COMPUTE) -> bool:
    """Whether 8-bit integers are allowed, and quicker: they are on an x86 processor."""
    x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return compute.allows_integers and x86 and best_device(compute).type == "cpu"


def torch_cores() -> int:
    """The cores that torch would use, less any that a container does not allow."""
    return min(torch.get_num_threads(), cpu_count())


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
def gpu_memory(
    device: torch.device, remedy: str = "Close other programs that use it"
) -> Iterator[None]:
    """Goes round all work on the device. Says what to do when its memory runs out.

    On MPS, threads take turns. So load a network before entering: another may be loading it.
    """
    try:
        with _turn if device.type in SINGLE_THREADED else nullcontext():
            yield
    except RuntimeError as error:
        if not isinstance(error, torch.OutOfMemoryError) and not NO_MEMORY.search(str(error)):
            raise
        raise InputError(
            f"The GPU is out of memory. {remedy}, or set INTONACO_DEVICE=cpu."
        ) from error
