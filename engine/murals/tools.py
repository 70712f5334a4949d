"""The expert's tools, on arrays: H×W×3 RGB, uint8 or uint16. Points are x, y in pixels."""

from collections.abc import Sequence
from pathlib import Path

from engine.arguments import checked
from engine.errors import InputError
from engine.forks import fork_safe
from engine.imaging.arrays import Picture
from engine.imaging.destinations import destination
from engine.imaging.fill import Fill
from engine.imaging.marks import Marks
from engine.imaging.masks import mask_from_array, read_area
from engine.imaging.outlines import Point
from engine.imaging.rects import Mask, Pixels
from engine.imaging.steering import Recolouring, points_of
from engine.imaging.wall import Wall, check_bounds
from engine.imaging.writing import write_mask
from engine.murals.finishing.recolouring import Recolourer
from engine.murals.marking.cracks import crack_along
from engine.murals.marking.dabs import Dabs
from engine.murals.marking.finding import Finder, Query
from engine.murals.marking.photographs import Photograph
from engine.networks.catalogue import DETECTOR
from engine.networks.compute import Compute, Precision
from engine.progress import Progress, unwatched
from engine.results import Result


@checked
@fork_safe
def detect(
    image: Picture,
    sensitivity: float = 0.5,
    *,
    damage: Mask | None = None,
    sound: Mask | None = None,
    within: Mask | None = None,
    smallest: int = 0,
    underlay: Picture | None = None,
    like: Point | None = None,
    device: str | None = None,
    precision: Precision | None = None,
    workers: int | None = None,
) -> Mask:
    """Where the damage probably is: all of it, or only what is `like` one spot.

    It learns from dabs on `damage` and on `sound` paint, and reads them in the `underlay` too, a
    second photograph of the same size. Nothing `sound` is found, nothing outside `within`, and no
    speck under `smallest` px.
    """
    wall = Wall.from_array(image)
    named = {"`damage` mask": damage, "`sound` mask": sound, "`within` mask": within}
    *dabs, area = (
        None if mask is None else mask_from_array(mask, wall.bounds, name)
        for name, mask in named.items()
    )
    second = None if underlay is None else Wall.from_array(underlay)
    if second:
        check_bounds("The underlay", second.bounds, wall.bounds)
    spot = None if like is None else points_of("like", [like])[0]
    finder = Finder(Photograph.of(wall), compute=Compute(device, precision, workers))
    query = Query(sensitivity, spot, area, smallest)
    return finder.proposal(query, Dabs.of(*dabs), second).collect().read(wall.bounds)


def detect_file(
    picture: Path,
    output: Path,
    sensitivity: float = 0.5,
    model: str | Path = DETECTOR,
    progress: Progress = unwatched,
    overwrite: bool = False,
    *,
    damage: Path | None = None,
    sound: Path | None = None,
    within: Path | None = None,
    smallest: int = 0,
    underlay: Path | None = None,
) -> float:
    """Write a mask in which white is damage, and return the share of the picture that it marks."""
    path = destination(picture, output, "proposed")
    inputs = [each for each in (damage, sound, within, underlay) if each]
    with Result(path, ("proposed", picture), inputs, overwrite).writing() as draft:
        wall = Wall.open(picture)
        *dabs, area = (
            read_area(each, wall.bounds) if each else None for each in (damage, sound, within)
        )
        second = Wall.open(underlay, wall.bounds) if underlay else None
        query = Query(sensitivity, within=area, smallest=smallest)
        finder = Finder(Photograph.of(wall), model)
        found = finder.proposal(query, Dabs.of(*dabs), second).collect(progress)
        write_mask(found.read, wall.bounds, draft)
    return found.area() / (wall.bounds.width * wall.bounds.height)


@checked
@fork_safe
def trace_crack(image: Picture, points: Sequence[Point], reach: float = 12) -> Mask:
    """The crack that runs within `reach` px of a rough line."""
    if len(points) < 2:
        raise InputError("A line needs at least two points, each an x and a y.")
    if not reach > 0:
        raise InputError("The reach must be above 0 px.")
    wall = Wall.from_array(image)
    return crack_along(wall, points_of("points", points), reach).read(wall.bounds)


@checked
@fork_safe
def recolour(image: Picture, area: Mask, sample: Mask) -> Pixels:
    """A copy in which faded or sooty `area` is brought toward the sound paint in `sample`."""
    wall = Wall.from_array(image)
    wanted = Recolouring(*(mask_from_array(mask, wall.bounds) for mask in (area, sample)))
    fill = Recolourer().recolour(Fill(wall, {}), Marks(recolourings=(wanted,)))
    return fill.like(image)
