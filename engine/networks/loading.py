"""Networks that are ready for inference. Each is loaded once, until its file changes."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal

import torch
from torch import Tensor

from engine.caching import Cache
from engine.errors import InputError
from engine.imaging.rects import Pixels
from engine.networks.blocks import Conv
from engine.networks.catalogue import model_for, resolved, weights_of
from engine.networks.compute import DEFAULT_COMPUTE, Compute
from engine.networks.devices import best_device, gpu_memory, prefers_integers
from engine.networks.integers import IntegerConv, use_integers
from engine.networks.models import Model, Task
from engine.networks.tensors import as_tensor
from engine.networks.weights import read_generator


@dataclass(frozen=True)
class LoadedNetwork:
    """A network, with where and how it runs."""

    module: Any  # its task decides how it is called
    device: torch.device
    precision: Literal["int8", "fp32"]
    nbytes: int  # about the memory that it holds

    @contextmanager
    def running(self) -> Iterator[None]:
        """Goes round each use of the network."""
        with gpu_memory(self.device), torch.inference_mode():
            yield

    def tensor(self, pixels: Pixels) -> Tensor:
        """A picture from 0 to 255, as the network takes it."""
        return as_tensor(pixels, self.module.stride, self.device)


_loaded: Cache[Hashable, LoadedNetwork] = Cache(megabytes=1024)


def network_for(model: str | Path, task: Task, compute: Compute = DEFAULT_COMPUTE) -> LoadedNetwork:
    """The network of `model`, which must do `task`."""
    row, weights = model_for(model, task), weights_of(model)
    if weights is None:
        raise InputError(f"{model} has no network.")
    device, integers = best_device(compute), row.integers and prefers_integers(compute)
    key = weights.resolve(), weights.stat().st_mtime_ns, device, integers
    return _loaded.get(key, lambda: load(row, weights, device, integers))


def precision_of(model: str | Path, compute: Compute = DEFAULT_COMPUTE) -> str | None:
    """The arithmetic that `model` really runs in, for the record; None if it has no network."""
    row = resolved(model)
    return network_for(model, row.task, compute).precision if row.learned else None


def load(row: Model, weights: Path, device: torch.device, integers: bool) -> LoadedNetwork:
    """Read a network afresh, and make it as quick as it can be."""
    with torch.random.fork_rng(devices=[]):  # building it draws random weights
        read = read_generator if row.architecture else resolve_name(str(row.loader))
        module = read(weights).eval().requires_grad_(False)
    for block in list(module.modules()):
        if isinstance(block, Conv):
            block.fold()
    held = sum(each.nbytes for each in module.parameters())
    if not held:  # another library runs it, and takes its inputs from the CPU
        device, held = torch.device("cpu"), weights.stat().st_size
    layout = torch.channels_last if row.architecture else torch.preserve_format
    with gpu_memory(device):
        module.to(device, memory_format=layout)  # type: ignore[call-overload]
    if integers:
        use_integers(module)
    in_integers = any(isinstance(each, IntegerConv) for each in module.modules())
    return LoadedNetwork(module, device, "int8" if in_integers else "fp32", held)
