"""Files that are made for one request."""

from collections.abc import Callable
from pathlib import Path

from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from engine.scratch import scratch_folder


def download(name: str, write: Callable[[Path], object]) -> FileResponse:
    """Answer with the file that `write` makes, and delete it afterwards."""
    scratch = scratch_folder()
    path = Path(scratch.name, name)
    write(path)
    headers = {"Cache-Control": "no-store"}
    return FileResponse(
        path, filename=name, headers=headers, background=BackgroundTask(scratch.cleanup)
    )
