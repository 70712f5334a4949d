"""The temple paper's objective measures (Maitin et al. 2024, section 2.4)."""

from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from engine.datasets.views import TempleView, changed
from engine.evaluation.metrics import ssim_map, without_border
from engine.evaluation.scores import Perceptual
from engine.imaging.rects import Pixels
from engine.imaging.wall import Wall
from engine.networks.compute import Compute
from engine.temples.reconstruction import reconstruction_of

UNTOUCHED = "untouched ruin"


class Scored(NamedTuple):
    """One model's scores on one ruin."""

    temple: str
    view: str
    degree: str
    model: str
    scores: dict[str, float]


def temple_scores(
    rebuilt: Pixels, ruin: Pixels, complete: Pixels, lpips: Perceptual | None = None
) -> dict[str, float]:
    """In percent, except LPIPS. The masked measures are missing where nothing has changed."""
    mask, similarity = changed(ruin, complete), ssim_map(rebuilt, complete)
    scores = {
        "ssim": 100 * float(without_border(similarity).mean()),
        "pixel_accuracy": 100 - 100 * float(changed(rebuilt, complete).mean()),
    }
    if mask.any():
        scores["masked_ssim"] = 100 * float(similarity[mask].mean())
        scores |= {"masked_lpips": lpips(rebuilt, complete, mask)} if lpips else {}
    return scores


def score_view(
    view: TempleView, models: Sequence[str | Path], lpips: Perceptual | None, compute: Compute
) -> Iterator[Scored]:
    """The scores of each model, and of no change at all, on each of the view's ruins."""
    whole, place = Wall.open(view.complete), PurePosixPath(view.name)
    complete = whole.on_white(whole.read(whole.bounds))
    for degree, path in view.ruins.items():
        wall = Wall.open(path, whole.bounds)
        results = {UNTOUCHED: wall} | {
            str(m): reconstruction_of(wall, m, compute=compute).over(wall) for m in models
        }
        pictures = {name: wall.on_white(r.read(wall.bounds)) for name, r in results.items()}
        for name, picture in pictures.items():
            scores = temple_scores(picture, pictures[UNTOUCHED], complete, lpips)
            yield Scored(place.parts[0], place.name, degree, name, scores)
