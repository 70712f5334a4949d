"""A project as one file to hand on: its folder, zipped."""

import shutil
import zlib
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from engine.errors import InputError
from engine.files import replacing
from engine.limits import LOCAL, MB, Limits
from engine.projects.project import JOURNAL, MANIFEST, MEMBERS, ORIGINAL, Project, building

SUFFIX = ".intonaco"


def write_archive(project: Project, path: Path) -> None:
    """Write the project as it is now."""
    with replacing(path) as draft, ZipFile(draft, "w", strict_timestamps=False) as archive:
        for name in MEMBERS:
            if (project.folder / name).exists():
                archive.write(
                    project.folder / name, name, ZIP_DEFLATED if name == JOURNAL else ZIP_STORED
                )


def read_archive(path: Path, folder: Path, limits: Limits = LOCAL) -> Project:
    """Unpack into the new `folder`. Only members with our own names are read."""
    if not path.is_file():
        raise InputError("There is no file {0}.", path)
    with building(folder) as draft:
        try:
            _unpack(path, draft, limits)
            wall = Project(draft, limits).wall
        except (
            BadZipFile,
            KeyError,
            EOFError,
            zlib.error,
            NotImplementedError,
            RuntimeError,
            UnicodeError,
        ) as error:
            raise InputError("{0} is not a whole Intonaco project.", path.name) from error
        except InputError as error:
            raise InputError("{0} cannot be opened. {1}", path.name, error) from error
    project = Project(folder, limits)
    project.wall = replace(wall, path=folder / ORIGINAL)
    return project


def _unpack(path: Path, folder: Path, limits: Limits) -> None:
    with ZipFile(path) as archive:
        names = {MANIFEST, JOURNAL, ORIGINAL} | set(MEMBERS).intersection(archive.namelist())
        sizes = {name: archive.getinfo(name).file_size for name in names}
        largest, edits = limits.project_bytes, limits.journal_bytes
        if sum(sizes.values()) > largest or sizes[JOURNAL] + sizes[MANIFEST] > edits:
            raise InputError(
                "It unpacks to more than the limit of {0} MB, or {1} MB of edits.",
                f"{largest // MB:,}",
                f"{edits // MB:,}",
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
