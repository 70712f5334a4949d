"""How long work is shared among threads, reports on itself, and is cancelled."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from loky import cpu_count

# Those that the process's affinity and its container's quota allow. Each holds a window in memory.
CORES: int = min(cpu_count(), 8)
WORKERS = min(CORES, 3)  # for work that is itself spread over threads by torch or libvips
Item = TypeVar("Item")
Result = TypeVar("Result")

# Called with the share done, from 0 to 1. It cancels the work by raising.
Progress = Callable[[float], None]


def unwatched(done: float) -> None:
    """For work that nobody is watching."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """The progress of a stage that runs from `start` to `end` of the whole."""
    return lambda done: progress(start + done * (end - start))


def in_parallel(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    progress: Progress,
    workers: int = WORKERS,
) -> Iterator[tuple[Item, Result]]:
    """Each item with its result, in order. What was yielded before a cancellation is whole."""
    pool = ThreadPoolExecutor(workers)
    try:
        results = pool.map(work, items) if len(items) > 1 else map(work, items)
        for done, item in enumerate(items):
            progress(done / len(items))
            yield item, next(results)
    finally:
        pool.shutdown(cancel_futures=True)
