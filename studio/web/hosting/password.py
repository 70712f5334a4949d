"""One password before every route. A browser gives it once; a program sends it as a header."""

import asyncio
import hashlib
import hmac
from functools import partial
from pathlib import Path
from typing import get_args
from urllib.parse import parse_qs

from jinja2 import Template
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from engine.languages import Language, translate
from studio.web.responses.problems import RefusalError, refusal

HEADER, COOKIE = "x-intonaco-password", "intonaco-pass"
SECONDS_A_GUESS, LONGEST_FORM = 0.5, 4096
FORM = Template(Path(__file__).with_name("password.html").read_text("utf-8"), autoescape=True)


class Password:
    """Middleware that lets through only requests with the password or its cookie."""

    def __init__(self, app: ASGIApp, password: str) -> None:
        self.app, self._password = app, password
        # It outlasts a restart, so that a page can still send the edits that it has held.
        self._pass = hashlib.pbkdf2_hmac(
            "sha256", password.encode(), COOKIE.encode(), 200_000
        ).hex()
        self._guessing = asyncio.Lock()
        self._started = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = await self._refusal(Request(scope, receive)) if scope["type"] == "http" else None
        await (answer or self.app)(scope, receive, send)

    async def _refusal(self, request: Request) -> Response | None:
        if not self._started and request.url.path.endswith("/gradio_api/startup-events"):
            self._started = True  # Gradio asks itself for this once, as it starts
            return None
        if _same(request.cookies.get(COOKIE, ""), self._pass):
            return None
        sent = request.headers.get(HEADER, "").encode("latin-1").decode(errors="replace")
        if sent and await self._is_right(sent):
            return None
        if "text/html" not in request.headers.get("accept", ""):
            return refusal(RefusalError(401, "The password is needed; reload the page."))
        if (
            request.method != "POST"
            or not 0 < int(request.headers.get("content-length", 0)) < LONGEST_FORM
        ):
            return _form(request)
        form = parse_qs((await request.body()).decode(errors="replace"))
        if not await self._is_right(form.get("password", [""])[0]):
            return _form(request, was_wrong=True)
        welcome = RedirectResponse(".", 303)
        # A Space is shown in a frame on another site, where only a partitioned cookie is sent.
        secure = request.headers.get("x-forwarded-proto", request.url.scheme) == "https"
        sites = "SameSite=None; Secure; Partitioned" if secure else "SameSite=Lax"
        welcome.headers["set-cookie"] = f"{COOKIE}={self._pass}; Path=/; HttpOnly; {sites}"
        return welcome

    async def _is_right(self, guess: str) -> bool:
        """Guesses queue, and a wrong one holds the queue up."""
        async with self._guessing:
            if not (right := _same(guess, self._password)):
                await asyncio.sleep(SECONDS_A_GUESS)
            return right


def _form(request: Request, was_wrong: bool = False) -> Response:
    """It holds every language, and shows the one last chosen in the studio, or the browser's."""
    languages = get_args(Language)
    asked = (tag.strip()[:2] for tag in request.headers.get("accept-language", "").split(","))
    first = next((code for code in asked if code in languages), "en")
    translators = {language: partial(translate, language) for language in languages}
    return HTMLResponse(FORM.render(first=first, translators=translators, was_wrong=was_wrong), 401)


def _same(first: str, second: str) -> bool:
    return hmac.compare_digest(first.encode(), second.encode())
