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
from engine.imaging.masks import mask_from_array
from engine.imaging.outlines import Point
from engine.imaging.rects import Mask, Pixels
from engine.imaging.steering import Recolouring, points_of
from engine.imaging.wall import Wall
from engine.imaging.writing import write_mask
from engine.murals.finishing.recolouring import Recolourer
from engine.murals.marking.cracks import crack_along
from engine.murals.marking.detection import DamageLikelihood
from engine.murals.marking.wand import like_spot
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
    like: Point | None = None,
    device: str | None = None,
    precision: Precision | None = None,
    workers: int | None = None,
) -> Mask:
    """Where the damage probably is: all of it, or only what is `like` one spot."""
    likelihood = DamageLikelihood(
        Wall.from_array(image), compute=Compute(device, precision, workers)
    )
    if like is None:
        found = likelihood.proposal(sensitivity)
    else:
        found = like_spot(likelihood, points_of("like", [like])[0], sensitivity)
    return found.read(likelihood.wall.bounds)


def detect_file(
    picture: Path,
    output: Path,
    sensitivity: float = 0.5,
    model: str | Path = DETECTOR,
    progress: Progress = unwatched,
    overwrite: bool = False,
) -> float:
    """Write a mask in which white is damage, and return the share of the picture that it marks."""
    path = destination(picture, output, "proposed")
    with Result(path, ("proposed", picture), overwrite=overwrite).writing() as draft:
        wall = Wall.open(picture)
        found = DamageLikelihood(wall, model).proposal(sensitivity, progress)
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
