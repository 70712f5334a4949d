"""The rule on overwriting, for every command and function that writes a result.

An existing file is replaced only if it is Intonaco's own untouched result from the same input,
or if the user says so. An input never is.
"""

import hashlib
import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from engine import __version__
from engine.errors import ExistingFileError, InputError
from engine.files import checksum, move_into_place, reached
from engine.receipts import Receipt, add_receipt, holder_of, read_receipt
from engine.scratch import folder_beside


@dataclass(frozen=True)
class Result:
    """A file to be written. In `origin` and `settings`, a Path stands for its file's content."""

    path: Path
    origin: Sequence[Path | str]  # the job's name, and the input that it works on
    settings: Sequence[object] = ()  # all else that shapes the result, such as a mask
    overwrite: bool = False

    @property
    def is_finished(self) -> bool:
        """Whether it is there already, just as this run would write it."""
        return self._existing == self._receipt

    def check(self) -> None:
        """Refuse, before any work is done, a path that cannot or must not be written."""
        place = reached(self.path)
        if place.is_dir():
            raise InputError(f"{self.path} is a folder; name a file to write.")
        if blocking := next((each for each in place.parents if each.is_file()), None):
            raise InputError(f"{blocking.name} is a file, so it cannot hold {self.path.name}.")
        if place.exists():
            inputs = [each for each in (*self.origin, *self.settings) if isinstance(each, Path)]
            if any(each.exists() and place.samefile(each) for each in inputs):
                raise input_in_the_way(self.path)
            if not place.stat().st_mode & stat.S_IWUSR:
                raise InputError(f"{self.path.name} is read-only; choose another name.")
        self._refuse_other(self._existing)

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield a draft of the same name, which takes the file's place if the block succeeds."""
        self.check()
        receipt = self._receipt  # of the inputs as they are now, which is when they are read
        with folder_beside(self.path) as folder:
            draft = folder / self.path.name
            yield draft
            add_receipt(draft, receipt)
            self._refuse_other(read_receipt(self.path))  # it may have been saved in the meantime
            move_into_place(draft, self.path)
            if holder_of(draft) != draft:
                move_into_place(holder_of(draft), holder_of(self.path))

    @cached_property
    def _receipt(self) -> Receipt:
        return Receipt(_digest(self.origin), _digest([__version__, *self.settings]))

    @cached_property
    def _existing(self) -> Receipt | None:
        return read_receipt(self.path)

    def _refuse_other(self, existing: Receipt | None) -> None:
        if self.overwrite or not os.path.lexists(self.path):
            return
        if existing is None:
            raise ExistingFileError(
                f"{self.path} exists, and is not an untouched result of Intonaco's"
            )
        if existing.origin != self._receipt.origin:
            raise ExistingFileError(f"{self.path} is the result of another input or command")


def input_in_the_way(path: Path) -> InputError:
    """The error for an output that is one of the inputs."""
    return InputError(f"{path.name} is an input and is never overwritten; choose another name.")


def _digest(parts: Iterable[object]) -> str:
    texts = [checksum(part) if isinstance(part, Path) else str(part) for part in parts]
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:32]
