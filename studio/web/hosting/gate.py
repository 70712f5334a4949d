"""What every request passes first, Gradio's own routes included."""

import re
from dataclasses import dataclass

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from engine.limits import MB, Limits
from studio.web.hosting.storage import Storage
from studio.web.responses.problems import RefusalError, refusal

LOOPBACK = ("127.0.0.1", "localhost", "::1")
LARGEST_JSON = 4 * MB
# Gradio has many more routes, which fetch, record or store. The page and gradio_client need these.
NEEDED = re.compile(
    r"/gradio_api/(intonaco/|(info|startup-events|upload|cancel|app_id|queue/join|queue/data)/?$"
    r"|heartbeat/|call/|file=(?!\w+:/))"
)


def _path_of(scope: Scope) -> str:
    return scope["path"].removeprefix(scope.get("root_path", ""))


@dataclass
class Gate:
    """Refuses foreign sites, needless routes, and bodies past the limits."""

    app: ASGIApp
    prefix: str  # under which the studio's own routes are mounted
    limits: Limits
    storage: Storage | None  # of a hosted studio

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = Request(scope)
        try:
            self._admit(request)
        except RefusalError as error:
            return await refusal(error)(scope, receive, send)
        if (path := _path_of(scope)).startswith(self.prefix):
            # A mounted application loses its way behind a proxy that takes a path prefix off.
            scope = {**scope, "root_path": "", "path": path}
        await self.app(scope, receive, send)

    def _admit(self, request: Request) -> None:
        path, headers = _path_of(request.scope), request.headers
        is_api = path.startswith("/gradio_api/")
        foreign = is_api and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if not self.storage and (foreign or request.url.hostname not in LOOPBACK):
            raise RefusalError(403, "This studio answers only its own page, on this computer.")
        if (is_api and not NEEDED.match(path)) or (not is_api and request.method == "POST"):
            raise RefusalError(404, "Not found.")
        if "transfer-encoding" in headers:  # with a length, the server reads no more than that
            raise RefusalError(411, "The request must state its length.")
        size = int(headers.get("content-length", 0))
        is_file = "name" in request.query_params or path.endswith("/upload")
        largest = (
            self.limits.upload_bytes
            if is_file and "json" not in headers.get("content-type", "")
            else LARGEST_JSON
        )
        if size > largest:
            raise RefusalError(
                413, "That is larger than the limit of {0} MB.", f"{largest // MB:,}"
            )
        if self.storage and size:
            self.storage.reserve(size)
