"""A folder of renders: DIR/<temple>/<view>/{complete,degree1,degree2,degree3}.png."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

from PIL import Image

from engine.arguments import checked
from engine.datasets.doric.cameras import bearings, perspective_of
from engine.datasets.doric.order import PLANS, Plan
from engine.datasets.doric.renderer import render
from engine.datasets.doric.site import Site
from engine.datasets.views import STATES
from engine.errors import InputError
from engine.forks import fork_safe
from engine.progress import Progress, unwatched
from engine.results import Result

TEMPLES_A_SEED = 100_000
RANGES = {"temples": (1, TEMPLES_A_SEED), "views": (1, 360), "size": (32, 4096), "seed": (0, 2**63)}


@checked
@fork_safe
def render_temples(
    folder: str | Path,
    temples: int = 32,
    views: int = 8,
    size: int = 512,
    seed: int = 0,
    plans: Sequence[Plan] = PLANS,
    progress: Progress = unwatched,
    *,
    overwrite: bool = False,
) -> None:
    """The plans take turns. Two seeds share no temple, so they can share a folder."""
    for name, value in {"temples": temples, "views": views, "size": size, "seed": seed}.items():
        low, high = RANGES[name]
        if not low <= value <= high:
            raise InputError(f"`{name}` must be from {low} to {high:,}, not {value}.")
    if not plans or set(plans) - set(PLANS):
        raise InputError(f"The plans are {', '.join(PLANS)}.")
    if Path(folder).is_file():
        raise InputError(f"{folder} is a file; name a folder.")

    def results(number: int, state: str) -> dict[int, Result]:
        """By bearing. A render's input is all that describes it."""
        temple = f"{seed}-{number:03}-{plans[number % len(plans)]}"
        circle = bearings(views, first=(seed * TEMPLES_A_SEED + number) * 37)
        names = {b: f"{temple}/{b:03}-{perspective_of(b)}/{state}.png" for b in circle}
        return {
            bearing: Result(Path(folder, name), (name, str(size)), overwrite=overwrite)
            for bearing, name in names.items()
        }

    for number, state in product(range(temples), STATES):
        for result in results(number, state).values():
            result.check()
    for number in range(temples):
        progress(number / temples)
        site = Site(seed * TEMPLES_A_SEED + number, plans[number % len(plans)])
        for degree, state in enumerate(STATES):
            wanted = results(number, state)
            pictures = render(site, degree, list(wanted), size)
            for result, picture in zip(wanted.values(), pictures, strict=True):
                with result.writing() as draft:
                    Image.fromarray(picture).save(draft, compress_level=2)
