"""A project as one file to hand on: its folder, zipped."""

import shutil
import zlib
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from engine.errors import InputError
from engine.files import replacing
from engine.projects.project import JOURNAL, MANIFEST, MEMBERS, ORIGINAL, Project, building

SUFFIX = ".intonaco"
MAX_UNPACKED_BYTES = 64 * 2**30
MAX_JOURNAL_BYTES = 2**30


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
        if (
            sum(sizes.values()) > MAX_UNPACKED_BYTES
            or sizes[JOURNAL] + sizes[MANIFEST] > MAX_JOURNAL_BYTES
        ):
            raise InputError("It unpacks to more than the limit of 64 GB, or 1 GB of edits.")
        for name in names:
            with (
                archive.open(name) as member,
                replacing(folder / name) as draft,
                draft.open("wb") as file,
            ):
                shutil.copyfileobj(member, file)
