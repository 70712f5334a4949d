"""Scratch files and folders. Each is named after its process, so that leftovers can be swept."""

import os
import re
import secrets
import shutil
import socket
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PREFIX = f".intonaco-{zlib.crc32(os.fsencode(socket.gethostname())):08x}-"
SUFFIX = ".part"
NAMES_LISTED_A_DRAFT = 64  # on average, so that filling a folder does not take quadratic time
_drafts_before_sweep: Counter[Path] = Counter()


def draft_beside(path: Path) -> Path:
    """An unused name in the same folder, from which a rename to `path` is atomic."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(_prefix(path.parent) + secrets.token_hex(4) + SUFFIX)


@contextmanager
def folder_beside(path: Path) -> Iterator[Path]:
    """For drafts of `path`. Not a temporary folder, whose files Windows would keep private."""
    folder = draft_beside(path)
    try:
        folder.mkdir()
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """A temporary folder, which a later run removes if this one is killed."""
    return tempfile.TemporaryDirectory(SUFFIX, temporary_prefix(), ignore_cleanup_errors=True)


def temporary_prefix() -> str:
    """For a name in the system's temporary folder."""
    return _prefix(Path(tempfile.gettempdir()))


def _prefix(folder: Path) -> str:
    """How this process's scratch names begin. What killed ones left in `folder` is removed."""
    if _drafts_before_sweep[folder] > 0:
        _drafts_before_sweep[folder] -= 1
    else:
        _sweep(folder)
    return f"{PREFIX}{os.getpid()}-"


def _sweep(folder: Path) -> None:
    """The fuller the folder, the longer until it is swept again."""
    names = []
    with suppress(OSError):  # a folder can be writable and not readable
        names = os.listdir(folder)  # noqa: PTH208 (a Path for each would cost more than the listing)
    if pause := len(names) // NAMES_LISTED_A_DRAFT:
        _drafts_before_sweep[folder] = pause
    for path in (folder / name for name in names if name.startswith(PREFIX)):
        owner = re.match(r"(\d{1,9})-", path.name.removeprefix(PREFIX))
        if owner and not _is_running(int(owner[1])):
            with suppress(OSError):  # it is another user's, or another sweep was quicker
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def _is_running(process: int) -> bool:
    if process == os.getpid():
        return True
    import psutil  # seldom needed, and `--help` should not wait for it

    return psutil.pid_exists(process)
