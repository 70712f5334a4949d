"""A project on disk: a folder with the original, a manifest and a journal of edits."""

import json
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, get_args

from filelock import FileLock
from pydantic import BaseModel, StringConstraints, ValidationError

from engine.errors import InputError
from engine.files import checksum, reached, replacing
from engine.imaging.bands import refuse_further_bands
from engine.imaging.reading import header
from engine.imaging.wall import Wall
from engine.limits import LOCAL, Limits
from engine.projects.edits import Edit, Entry, Settings
from engine.projects.history import History
from engine.projects.migration import migrated
from engine.projects.versions import Version
from engine.results import Result
from engine.scratch import folder_beside

FORMAT = 4
MANIFEST, JOURNAL, ORIGINAL = "project.json", "journal.jsonl", "original"
Companion = Literal["underlay", "reference"]  # a second photograph; the wall when it was intact
MEMBERS = (MANIFEST, JOURNAL, ORIGINAL, *get_args(Companion))


class Versioned(BaseModel):
    """The one field that a manifest of any format has."""

    format: int = FORMAT


class Manifest(Versioned):
    """What a project says of its original."""

    name: Annotated[str, StringConstraints(pattern=r"^[^/\x00]+$")]  # the original's file name
    sha256: str
    simulated: bool = False  # the damage was painted on
    settings: Settings = Settings()  # at the start, so that new defaults leave old projects alone


@contextmanager
def building(folder: Path) -> Iterator[Path]:
    """Yield a draft folder that becomes `folder` only if the block succeeds."""
    with folder_beside(folder) as draft:
        yield draft
        draft.rename(folder)


def read_manifest(folder: Path) -> Manifest:
    """Refuses one that is damaged, or newer than this program."""
    try:
        text = (folder / MANIFEST).read_bytes()
        if Versioned.model_validate_json(text).format > FORMAT:
            raise InputError("The project was saved by a newer Intonaco; upgrade to open it.")
        return Manifest.model_validate_json(text)
    except (OSError, ValidationError) as error:
        raise InputError("The project's manifest is missing or damaged.") from error


def _write_manifest(folder: Path, manifest: Manifest) -> None:
    with replacing(folder / MANIFEST) as path:
        path.write_text(manifest.model_dump_json(indent=2), "utf-8")


class Project:
    """Saved work. Users change it through `OpenProject.execute`, which holds to the rules."""

    def __init__(self, folder: Path, limits: Limits = LOCAL) -> None:
        self.folder, self.limits = folder, limits
        self.manifest = read_manifest(folder)
        self.history = History(Version(settings=self.manifest.settings))
        self._companions: dict[Companion, Wall] = {}
        self._ids: dict[str, None] = {}  # in order
        self._length = 0  # of the journal's whole lines
        self._catch_up()

    @staticmethod
    def create(
        folder: Path, picture: Path, simulated: bool = False, limits: Limits = LOCAL
    ) -> "Project":
        """Start a project in the new `folder`, with a copy of `picture`."""
        wall = Wall.open(picture, limits=limits)
        refuse_further_bands(wall)
        with building(folder) as draft:
            with replacing(draft / ORIGINAL) as original:
                shutil.copyfile(picture, original)
            sha256 = checksum(draft / ORIGINAL)
            _write_manifest(draft, Manifest(name=picture.name, sha256=sha256, simulated=simulated))
            (draft / JOURNAL).touch()
        project = Project(folder, limits)
        project.wall = replace(wall, path=folder / ORIGINAL)
        return project

    @cached_property
    def wall(self) -> Wall:
        """The original, checked against the manifest."""
        if checksum(self.folder / ORIGINAL) != self.manifest.sha256:
            raise InputError(
                "The project's copy of {0} does not match its checksum.", self.manifest.name
            )
        return Wall.open(self.folder / ORIGINAL, previews=True, limits=self.limits)

    def has_applied(self, identifier: str | None) -> bool:
        """Whether the journal has that entry. It takes in what other programs have written."""
        with FileLock(self.folder / ".lock"):
            self._catch_up()
        return identifier in self._ids

    def apply(self, *edits: Edit, identifier: str | None = None) -> None:
        """Add one entry to the journal, unless it is there. On return, it is on the disk."""
        with FileLock(self.folder / ".lock"):
            self._catch_up()
            entry = Entry(id=identifier or secrets.token_hex(8), edits=edits)
            if entry.id in self._ids:
                return
            # An entry that cannot be read back must not reach the journal.
            entry.check_within(self.limits)
            self.history.after(*edits)
            if self.manifest.format < FORMAT:  # so that an older Intonaco says why it cannot read
                upgraded = self.manifest.model_copy(update={"format": FORMAT})
                _write_manifest(self.folder, upgraded)
                self.manifest = upgraded
            with (self.folder / JOURNAL).open("rb+") as journal:
                journal.truncate(self._length)
                journal.seek(self._length)
                journal.write(entry.model_dump_json().encode() + b"\n")
                journal.flush()
                os.fsync(journal.fileno())
            self._catch_up()

    def result(self, job: str, archive: Path, output: Path, overwrite: bool) -> Result:
        """A file that `job` is to make from this project, under the rule on overwriting.

        The project is identified by its first edit, so later edits may replace their own results.
        A copy of the original is recognised by its content, wherever it lies.
        """
        if (place := reached(output)).is_file() and checksum(place) == self.manifest.sha256:
            raise InputError(
                "{0} is the original and is never overwritten; choose another name.", output.name
            )
        origin = job, self.manifest.sha256, next(iter(self._ids), "")
        return Result(output, origin, [archive], overwrite)

    def companion(self, role: Companion) -> Wall | None:
        """The picture in that role, at the wall's size."""
        if role not in self._companions and (self.folder / role).exists():
            self._companions[role] = self._aligned(role, self.folder / role)
        return self._companions.get(role)

    def attach(self, role: Companion, picture: Path) -> None:
        """Keep a copy of `picture` in that role."""
        header(picture, limits=self.limits)  # which refuses a preview
        aligned = self._aligned(role, picture)
        with replacing(self.folder / role) as draft:
            shutil.copyfile(picture, draft)
        self._companions[role] = aligned

    def detach(self, role: Companion) -> None:
        """Delete the picture in that role, if there is one."""
        (self.folder / role).unlink(missing_ok=True)
        self._companions.pop(role, None)

    def _aligned(self, role: Companion, picture: Path) -> Wall:
        """An underlay may have another resolution, if it is framed like the wall."""
        found, bounds = header(picture, previews=True, limits=self.limits).bounds, self.wall.bounds
        if found == bounds or role == "reference":
            return Wall.open(picture, bounds, previews=True, limits=self.limits)
        across, down = bounds.width / found.width, bounds.height / found.height
        if abs(across / down - 1) > 0.01:
            raise InputError("{0} does not have the picture's proportions.", picture.name)
        other = Wall.open(picture, previews=True, limits=self.limits)
        resized = other.image.resize(across, vscale=down, kernel="linear")
        return Wall(resized.embed(0, 0, bounds.width, bounds.height, extend="copy"), other.encoding)

    def _read(self, line: bytes) -> Entry:
        stored = json.loads(line)
        entry = (
            migrated(stored, self.history) if "edit" in stored else Entry.model_validate_json(line)
        )
        entry.check_within(self.limits)
        return entry

    def _catch_up(self) -> None:
        """Read the journal's new lines. One that a crash cut short was never acknowledged."""
        with (self.folder / JOURNAL).open("rb") as journal:
            journal.seek(self._length)
            for line in journal:
                if not line.endswith(b"\n"):
                    break
                try:
                    entry = self._read(line)
                except (
                    ValueError,
                    TypeError,
                    LookupError,
                    AttributeError,
                    RecursionError,
                ) as error:
                    raise InputError(
                        "Edit {0} of the project is damaged, or past a limit.", len(self._ids) + 1
                    ) from error
                self.history = self.history.after(*entry.edits)
                self._ids[entry.id] = None
                self._length += len(line)
