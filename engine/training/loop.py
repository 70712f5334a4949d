"""The one training loop. Variants of a recipe go through it together, on the same batches."""

import math
import sys
import time
from collections.abc import Iterator, Sequence

import cv2
import torch
from accelerate.utils import send_to_device
from torch.utils.data import DataLoader

from engine.networks.devices import gpu_memory, torch_cores
from engine.progress import Progress, unwatched
from engine.training.objective import Batch
from engine.training.trainer import Trainer

SECONDS_BETWEEN_SAVES = 120
HELD_OUT_CHECKS = 20  # in a whole schedule


def run(
    trainers: Sequence[Trainer[Batch]],
    minutes: float = math.inf,
    progress: Progress = unwatched,
    hurry: bool = False,
) -> None:
    """Train until the recipe's last step or for `minutes`, whichever comes first.

    To `hurry` is to follow the clock through the schedule, so that it ends in time.
    """
    with gpu_memory(trainers[0].accelerator.device, "Lower --batch and run it again, to resume"):
        _run(trainers, minutes, progress, hurry)


def _run(
    trainers: Sequence[Trainer[Batch]], minutes: float, progress: Progress, hurry: bool
) -> None:
    first = min(trainers, key=lambda trainer: trainer.step)  # a kill may have fallen between saves
    steps, accelerator = first.recipe.steps, first.accelerator
    if first.step >= steps and first.weights.exists():
        return
    started = saved = time.monotonic()
    position: float = first.step
    begun = first.step
    for step, batch in enumerate(_batches(first), begun + 1):
        behind = [trainer for trainer in trainers if trainer.step < step]
        for trainer in behind:
            trainer.begin_step(batch, position)
        now = time.monotonic()
        spent = (now - started) / (60 * minutes) if minutes else 1
        if accelerator.num_processes > 1:  # all must stop at the same step
            spent = float(accelerator.gather(torch.tensor([spent], device=accelerator.device))[0])
        before, position = position, max(step, begun + (steps - begun) * spent if hurry else 0)
        check = HELD_OUT_CHECKS * position // steps > HELD_OUT_CHECKS * before // steps
        for trainer in behind:
            trainer.end_step(check)
        progress(min(position / steps, 1))
        if spent >= 1:
            break
        if now - saved > SECONDS_BETWEEN_SAVES:
            _save(trainers)
            saved = now
    _save(trainers)


def loader_for(trainer: Trainer[Batch], workers: int) -> DataLoader[Batch]:
    """This process's share of the batches that are left."""
    accelerator = trainer.accelerator
    share, end = accelerator.num_processes, trainer.recipe.steps
    return DataLoader(
        trainer.objective.batches,
        batch_size=None,
        sampler=range(trainer.step * share + accelerator.process_index, end * share, share),
        num_workers=workers,
        pin_memory=accelerator.device.type == "cuda",
        worker_init_fn=_keep_to_one_core,
        # A forked worker shares the pack; any other is sent a copy.
        multiprocessing_context="fork" if workers and sys.platform == "linux" else None,
    )


def _batches(trainer: Trainer[Batch]) -> Iterator[Batch]:
    device = trainer.accelerator.device
    usual = 0 if device.type == "cpu" else torch_cores()
    for batch in loader_for(trainer, trainer.compute.workers or usual):
        yield send_to_device(batch, device, non_blocking=device.type == "cuda")


def _keep_to_one_core(worker: int) -> None:
    """Runs in each of a loader's worker processes."""
    cv2.setNumThreads(0)


def _save(trainers: Sequence[Trainer[Batch]]) -> None:
    for trainer in trainers:
        trainer.save()
