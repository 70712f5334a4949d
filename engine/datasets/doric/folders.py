"""A folder of renders: DIR/<temple>/<view>/{complete,degree1,degree2,degree3}.png."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from engine.datasets.doric.cameras import bearings, perspective_of
from engine.datasets.doric.order import PLANS, Plan
from engine.datasets.doric.renderer import render
from engine.datasets.doric.site import Site
from engine.datasets.views import STATES
from engine.files import replacing
from engine.progress import Progress, unwatched

TEMPLES_A_SEED = 100_000


def render_temples(
    folder: str | Path,
    temples: int = 32,
    views: int = 8,
    size: int = 512,
    seed: int = 0,
    plans: Sequence[Plan] = PLANS,
    progress: Progress = unwatched,
) -> None:
    """The plans take turns. Two seeds share no temple, so they can share a folder."""
    for number in range(temples):
        progress(number / temples)
        site = Site(seed * TEMPLES_A_SEED + number, plans[number % len(plans)])
        temple = Path(folder, f"{seed}-{number:03}-{site.design.plan}")
        circle = bearings(views, first=site.seed * 37)
        for degree, state in enumerate(STATES):
            for bearing, picture in zip(circle, render(site, degree, circle, size), strict=True):
                view = temple / f"{bearing:03}-{perspective_of(bearing)}"
                with replacing(view / f"{state}.png") as draft:
                    Image.fromarray(picture).save(draft, "PNG", compress_level=2)
