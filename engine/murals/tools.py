"""The expert's tools, on arrays: H×W×3 RGB, uint8 or uint16. Points are x, y in pixels."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.imaging.fill import Fill
from engine.imaging.formats import check_destination
from engine.imaging.marks import Marks
from engine.imaging.masks import mask_from_array
from engine.imaging.outlines import Point
from engine.imaging.rects import Mask, Pixels
from engine.imaging.steering import Recolouring
from engine.imaging.wall import Wall
from engine.imaging.writing import write_mask
from engine.murals.cracks import crack_along
from engine.murals.detection import Suspicion
from engine.murals.recolouring import Recolourer
from engine.murals.wand import like_spot
from engine.networks.catalogue import DETECTOR
from engine.progress import Progress, unwatched


def detect(image: Pixels, sensitivity: float = 0.5, *, like: Point | None = None) -> Mask:
    """Where the damage probably is: all of it, or only what is `like` one spot."""
    suspicion = Suspicion(Wall.from_array(np.asarray(image)))
    found = (
        suspicion.proposal(sensitivity) if like is None else like_spot(suspicion, like, sensitivity)
    )
    return found.read(suspicion.wall.bounds)


def detect_file(
    picture: Path,
    output: Path,
    sensitivity: float = 0.5,
    model: str | Path = DETECTOR,
    progress: Progress = unwatched,
) -> float:
    """Write a mask in which white is damage, and return the share of the picture that it marks."""
    wall = Wall.open(picture)
    check_destination(output, wall.bounds, [picture])
    found = Suspicion(wall, model).proposal(sensitivity, progress)
    write_mask(found.read, wall.bounds, output)
    return found.area() / (wall.bounds.width * wall.bounds.height)


def trace_crack(image: Pixels, points: Sequence[Point], reach: float = 12) -> Mask:
    """The crack that runs within `reach` px of a rough line."""
    if np.shape(points)[1:] != (2,) or len(points) < 2 or not np.isfinite(points).all():
        raise InputError("A line needs at least two points, each an x and a y.")
    if not reach > 0:
        raise InputError("The reach must be above 0 px.")
    wall = Wall.from_array(np.asarray(image))
    return crack_along(wall, points, reach).read(wall.bounds)


def recolour(image: Pixels, area: Mask, sample: Mask) -> Pixels:
    """A copy in which faded or sooty `area` is brought toward the sound paint in `sample`."""
    image = np.asarray(image)
    wall = Wall.from_array(image)
    wanted = Recolouring(*(mask_from_array(mask, wall.bounds) for mask in (area, sample)))
    fill = Recolourer().recolour(Fill(wall, {}), Marks(recolourings=(wanted,)))
    return fill.read(wall.bounds).reshape(image.shape)
