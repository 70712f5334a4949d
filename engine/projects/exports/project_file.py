"""The export of the whole project, to hand on."""

from engine.projects.archive import SUFFIX, write_archive
from engine.projects.exports.base import Export, ExportJob


def _write(job: ExportJob) -> None:
    write_archive(job.opened.project, job.path)


PROJECT_FILE = Export("project", "Project file", "", (SUFFIX,), _write)
