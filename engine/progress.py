"""How long work reports on itself, and how it is cancelled."""

from collections.abc import Callable

# Called with the share done, from 0 to 1. It cancels the work by raising.
Progress = Callable[[float], None]


def unwatched(done: float) -> None:
    """For work that nobody is watching."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """The progress of a stage that runs from `start` to `end` of the whole."""
    return lambda done: progress(start + done * (end - start))
