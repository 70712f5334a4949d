"""The canvas's routes, as one application to mount inside Gradio's."""

from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.routing import Mount
from xstatic.pkg import leaflet

from engine.errors import InputError
from studio.web.responses.problems import Problem, RefusalError, invalid, refusal
from studio.web.routes import library, projects, temples, views
from studio.web.sessions.studio import Studio

PREFIX = "/gradio_api/intonaco"  # under any other, server-side rendering answers with HTML
STATIC = Path(__file__).with_name("static")


def application() -> FastAPI:
    """The routes and the static files."""
    app = FastAPI(openapi_url=None, responses={"4XX": {"model": Problem}})
    app.mount("/static", StaticFiles(directory=STATIC))
    app.mount("/leaflet", StaticFiles(directory=leaflet.BASE_DIR))
    for routes in (library, projects, views, temples):
        app.include_router(routes.router, prefix="/visitors/{visitor}")
    app.exception_handler(InputError)(_refused)
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(OSError)(_unwritten)
    return app


def mount(studio: Studio) -> Mount:
    """The application of `studio`, under `PREFIX`."""
    app = application()
    app.state.studio = studio
    return Mount(PREFIX, app)


def _refused(request: Request, error: InputError) -> JSONResponse:
    return refusal(error)


def _invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    return refusal(invalid(error.errors()[0]))


def _unwritten(request: Request, error: OSError) -> JSONResponse:
    """The page keeps an edit, and sends it again, after any status above 500."""
    return refusal(
        RefusalError(
            507, "The disk refused: {0}. Free some space; what was saved is kept.", error.strerror
        )
    )
