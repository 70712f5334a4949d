"""One running studio: its folders, its limits, and the sessions that are open in it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.caching import Cache
from engine.limits import LOCAL, Limits
from engine.networks.compute import DEFAULT_COMPUTE, Compute
from engine.projects.open_project import OpenProject
from engine.projects.project import Project
from studio.web.hosting.storage import Storage
from studio.web.responses.problems import RefusalError
from studio.web.sessions.murals import MuralSession
from studio.web.sessions.temples import TempleSessions

JOBS_EACH, JOBS_IN_ALL = 4, 24  # running or waiting; each holds one of the server's 40 threads


class Studio:
    """With `storage` it is hosted, and each browser has a folder of its own."""

    def __init__(
        self,
        home: Path,
        examples: list[Path],
        storage: Storage | None = None,
        limits: Limits = LOCAL,
        compute: Compute = DEFAULT_COMPUTE,
    ) -> None:
        self.compute, self.may_download = compute, storage is None
        self.home, self.examples, self.storage, self.limits = home, examples, storage, limits
        self.murals: Cache[Path, MuralSession] = Cache(items=16 if storage else 6)  # by project
        self.temples: Cache[Path, TempleSessions] = Cache(items=24)  # by visitor
        self.example_thumbnails: Cache[str, bytes] = Cache(megabytes=16)
        self._jobs: list[Path] = []  # the folder of each one's visitor
        self._counting = threading.Lock()

    def session_of(self, project: Project) -> MuralSession:
        """The project's session, which is started if it has none."""
        return self.session_in(project.folder, lambda: project)

    def session_in(self, folder: Path, project: Callable[[], Project]) -> MuralSession:
        """The same for the project in `folder`, which is opened only if it has no session."""
        return self.murals.get(
            folder, lambda: MuralSession(OpenProject(project(), self.compute, self.may_download))
        )

    def forget(self, folder: Path) -> None:
        """Close the projects within `folder`."""
        self.murals.drop(lambda session: session.project.folder.is_relative_to(folder))

    @contextmanager
    def job(self, visitor: Path) -> Iterator[None]:
        """Count work that may take long. A hosted studio refuses it when it has too much."""
        with self._counting:
            is_busy = len(self._jobs) >= JOBS_IN_ALL or self._jobs.count(visitor) >= JOBS_EACH
            if self.storage and is_busy:
                raise RefusalError(503, "The studio is busy; try again in a moment.")
            self._jobs.append(visitor)
        try:
            yield
        finally:
            with self._counting:
                self._jobs.remove(visitor)
