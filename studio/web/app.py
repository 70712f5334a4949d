"""The canvas's routes, as one application to mount inside Gradio's."""

from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.routing import Mount
from xstatic.pkg import leaflet

from engine.errors import InputError, MostlyDamageError
from engine.projects.commands.alternatives import LaterWorkError
from studio.web.routes import library, projects, temples, views
from studio.web.sessions.murals import CancelledError
from studio.web.sessions.studio import Studio

PREFIX = "/gradio_api/intonaco"  # under any other, server-side rendering answers with HTML
STATIC = Path(__file__).with_name("static")


def mount(studio: Studio) -> Mount:
    """The studio's routes and static files, under `PREFIX`."""
    app = FastAPI(openapi_url=None)
    app.state.studio = studio
    app.mount("/static", StaticFiles(directory=STATIC))
    app.mount("/leaflet", StaticFiles(directory=leaflet.BASE_DIR))
    for routes in (library, projects, views, temples):
        app.include_router(routes.router, prefix="/visitors/{visitor}")
    for kind in (InputError, CancelledError, OSError, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    return Mount(PREFIX, app)


def _explain(request: Request, error: Exception) -> JSONResponse:
    match error:
        case CancelledError():
            return JSONResponse({"detail": "Cancelled."}, 409)
        case OSError():  # the page keeps an edit and sends it again after any 5xx
            advice = "Free some space; what was saved is kept."
            return JSONResponse({"detail": f"The disk refused: {error.strerror}. {advice}"}, 507)
        case RequestValidationError():
            first = error.errors()[0]
            cause = first["msg"].removeprefix("Value error, ")
            return JSONResponse({"detail": f"{first['loc'][-1]}: {cause}."}, 422)
        case _:
            questions = {"inverted": MostlyDamageError, "laterWork": LaterWorkError}  # for the page
            asks = {name: isinstance(error, kind) for name, kind in questions.items()}
            return JSONResponse({"detail": str(error)} | asks, 400)
