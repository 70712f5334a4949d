"""A project as one file to hand on: its folder, zipped."""

import shutil
import zlib
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from engine import limits
from engine.errors import InputError
from engine.files import replacing
from engine.projects.project import JOURNAL, MANIFEST, MEMBERS, ORIGINAL, Project, building

SUFFIX = ".intonaco"


def write_archive(project: Project, path: Path) -> None:
    with replacing(path) as draft, ZipFile(draft, "w", strict_timestamps=False) as archive:
        for name in MEMBERS:
            if (project.folder / name).exists():
                archive.write(
                    project.folder / name, name, ZIP_DEFLATED if name == JOURNAL else ZIP_STORED
                )


def read_archive(path: Path, folder: Path) -> Project:
    """Unpack into the new `folder`. Only members with our own names are read."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    with building(folder) as draft:
        try:
            _unpack(path, draft)
            wall = Project(draft).wall
        except (
            BadZipFile,
            KeyError,
            EOFError,
            zlib.error,
            NotImplementedError,
            RuntimeError,
            UnicodeError,
        ) as error:
            raise InputError(f"{path.name} is not a whole Intonaco project.") from error
        except InputError as error:
            raise InputError(f"{path.name} cannot be opened. {error}") from error
    project = Project(folder)
    project.wall = replace(wall, path=folder / ORIGINAL)
    return project


def _unpack(path: Path, folder: Path) -> None:
    with ZipFile(path) as archive:
        names = {MANIFEST, JOURNAL, ORIGINAL} | set(MEMBERS).intersection(archive.namelist())
        sizes = {name: archive.getinfo(name).file_size for name in names}
        largest, edits = limits.current.project_bytes, limits.current.journal_bytes
        if sum(sizes.values()) > largest or sizes[JOURNAL] + sizes[MANIFEST] > edits:
            raise InputError(
                f"It unpacks to more than the limit of {largest // limits.MB:,} MB, "
                f"or {edits // limits.MB:,} MB of edits."
            )
        for member in map(archive.getinfo, names):
            # Other methods unpack with no bound on memory.
            if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or member.header_offset < 0:
                raise BadZipFile
        for name in names:
            with (
                archive.open(name) as packed,
                replacing(folder / name) as draft,
                draft.open("wb") as file,
            ):
                shutil.copyfileobj(packed, file)
