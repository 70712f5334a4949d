"""Files that are made for one request."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi.responses import FileResponse
from starlette.background import BackgroundTask


def download(name: str, write: Callable[[Path], object]) -> FileResponse:
    scratch = TemporaryDirectory(prefix="intonaco-", ignore_cleanup_errors=True)
    path = Path(scratch.name, name)
    write(path)
    headers = {"Cache-Control": "no-store"}
    return FileResponse(
        path, filename=name, headers=headers, background=BackgroundTask(scratch.cleanup)
    )
