"""The canvas's routes, as one application to mount inside Gradio's."""

from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.routing import Mount
from xstatic.pkg import leaflet

from engine.errors import InputError, MostlyDamageError
from studio.web import finding_routes, library_routes, project_routes, temple_routes, view_routes
from studio.web.desk import CancelledError
from studio.web.visitors import Studio

PREFIX = "/gradio_api/intonaco"  # under any other, server-side rendering answers with HTML
STATIC = Path(__file__).with_name("static")


def mount(studio: Studio) -> Mount:
    app = FastAPI(openapi_url=None)
    app.state.studio = studio
    app.mount("/static", StaticFiles(directory=STATIC))
    app.mount("/leaflet", StaticFiles(directory=leaflet.BASE_DIR))
    for routes in (library_routes, project_routes, finding_routes, view_routes, temple_routes):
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
            return JSONResponse(
                {"detail": str(error), "inverted": isinstance(error, MostlyDamageError)}, 400
            )
