"""A hosted studio's disk: how much of it visitors may use, and for how long."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.limits import GB
from studio.web.responses.problems import RefusalError

SECONDS_BETWEEN_SWEEPS = 30


@dataclass
class Storage:
    """The quotas of a hosted studio, and the sweeping that keeps to them."""

    visitors: Path  # a folder each; its time of change is when its visitor was last seen
    api_cache: Path
    bytes_each: int = 1 * GB
    bytes_in_all: int = 20 * GB
    idle_hours: float = 24
    api_hours: float = 0.25
    used: int = 0

    def reserve(self, size: int) -> None:
        """Count `size` more bytes against the whole studio, or refuse them."""
        if self.used + size > self.bytes_in_all:
            raise RefusalError(413, "The studio is full. Delete a project, or come back later.")
        self.used += size

    def check_room(self, folder: Path, size: int) -> None:
        """Refuse `size` more bytes if they would overfill one visitor's `folder`."""
        if _size_of(folder) + size > self.bytes_each:
            raise RefusalError(
                413, "Your share of the disk is full. Export a project and delete it."
            )

    def sweep(self, forget: Callable[[Path], None]) -> None:
        """Delete what has been idle too long, and count the rest."""
        for root, hours in ((self.visitors, self.idle_hours), (self.api_cache, self.api_hours)):
            for folder in root.glob("*/"):
                with suppress(FileNotFoundError):
                    if time.time() - folder.stat().st_mtime > 3600 * hours:
                        forget(folder)
                        shutil.rmtree(folder, ignore_errors=True)
        self.used = _size_of(self.visitors) + _size_of(self.api_cache)

    def keep_sweeping(self, forget: Callable[[Path], None]) -> None:
        """Sweep for ever; for a thread of its own."""
        while True:
            self.sweep(forget)
            time.sleep(SECONDS_BETWEEN_SWEEPS)


def _size_of(folder: Path) -> int:
    total = 0
    with suppress(FileNotFoundError):  # a project may be deleted meanwhile; the next count is right
        for path in folder.rglob("*"):
            total += path.stat().st_size * path.is_file()
    return total
