"""Routes that help to mark: proposals, the wand, the crack tool and the eyedropper."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import Field

from engine.errors import InputError
from engine.imaging.marks import ACCEPTED, PROPOSED, REVERTED
from engine.imaging.outlines import Bitmap, bounds_of
from engine.murals.marking.cracks import crack_along
from engine.murals.marking.wand import like_spot
from engine.projects.edits import Area, Coordinate, Layer, Points, Proposal, Radius, Record, Spot
from engine.projects.versions import packed_tiles
from studio.web.visitors import STORES, WORKS, OpenDesk

router = APIRouter(prefix="/projects/{project}")


class Search(Record):
    sensitivity: Annotated[float, Field(ge=0, le=1)]
    like: Spot | None = None


class RoughLine(Record):
    points: Points
    reach: Radius
    layer: Layer


@router.post("/proposal", dependencies=[STORES, WORKS])
def propose(desk: OpenDesk, search: Search) -> dict[str, Any]:
    suspicion = desk.bench.suspicion
    with desk.working() as progress:
        found = (
            like_spot(suspicion, search.like, search.sensitivity, progress)
            if search.like
            else suspicion.proposal(search.sensitivity, progress)
        )
    desk.project.apply(Proposal(tiles=packed_tiles(found), like=search.like))
    return desk.state()


@router.post("/proposal/acceptance", dependencies=[STORES, WORKS])
def accept(desk: OpenDesk, layer: Layer) -> dict[str, Any]:
    marks, bounds = desk.project.history.version.marks, desk.project.wall.bounds
    tiles = (tile for part in marks.tiles(bounds, [PROPOSED]) for tile in part.tiles())
    proposed = Bitmap.collect(bounds, lambda rect: marks.read(rect, [PROPOSED]), tiles)
    desk.project.apply(Proposal(tiles=packed_tiles(proposed), accepted_as=layer))
    return desk.state()


@router.post("/cracks", dependencies=[STORES, WORKS])
def trace_crack(desk: OpenDesk, line: RoughLine) -> dict[str, Any]:
    crack = crack_along(desk.project.wall, line.points, line.reach)
    if not crack.tiles:
        raise InputError("No crack was found along that line.")
    desk.project.apply(
        Area(adds=(line.layer,), erases=(ACCEPTED, REVERTED), tiles=packed_tiles(crack))
    )
    return desk.state()


@router.get("/colour")
def colour_at(desk: OpenDesk, x: Coordinate, y: Coordinate) -> str | None:
    """Of intact paint only."""
    wall = desk.project.wall
    spot = bounds_of([(x, y)]) & wall.bounds
    if spot.empty or desk.project.history.version.marks.damage(spot).any():
        return None
    return "#" + wall.colour.to_srgb(wall.read(spot)).tobytes().hex()
