"""Files from the browser. They bypass Gradio's cache, which anyone with the URL can read."""

from collections.abc import AsyncIterator
from pathlib import Path, PureWindowsPath
from typing import Annotated

from fastapi import Depends, Request

from engine.errors import InputError
from engine.scratch import scratch_folder

LONGEST_NAME = 230  # bytes; an export adds an ending


async def _received(request: Request, name: str) -> AsyncIterator[Path]:
    """The request's body, in a scratch file under the user's own name for it."""
    name = PureWindowsPath(name).name  # cuts at either kind of slash
    if not name.strip(". ") or "\0" in name:
        raise InputError("The file has no name.")
    if len(name.encode()) > LONGEST_NAME:
        raise InputError("The file's name is too long; shorten it.")
    with scratch_folder() as scratch:
        path = Path(scratch, name)
        with path.open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
        yield path


Upload = Annotated[Path, Depends(_received)]
