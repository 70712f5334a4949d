"""Where the networks run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from engine.errors import InputError


def best_device() -> torch.device:
    """CUDA or Apple's MPS where there is one, else the CPU. torchrun's processes share out GPUs."""
    if chosen := os.environ.get("INTONACO_DEVICE"):
        return torch.device(chosen)
    if torch.cuda.is_available():
        return torch.device(
            "cuda", int(os.environ.get("LOCAL_RANK", 0)) % torch.cuda.device_count()
        )
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


@contextmanager
def gpu_memory(remedy: str = "Close other programs that use it") -> Iterator[None]:
    """Says what to do when it runs out."""
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise InputError(
            f"The GPU is out of memory. {remedy}, or set INTONACO_DEVICE=cpu."
        ) from error
