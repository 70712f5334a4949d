"""Wide losses, scored one by one, beside PyPatchMatch in the same run; and the cost of size."""

import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import pyvips
import typer

import engine
from benchmarks.cases import cases
from benchmarks.other_walls import distance
from benchmarks.peers import PEERS
from benchmarks.processes import INTONACO, cost_of
from benchmarks.quality import detail
from benchmarks.stitching import write_wall
from engine.datasets.shapes import noise
from engine.evaluation.lpips import Lpips
from engine.evaluation.metrics import psnr
from engine.imaging.folders import pictures_in
from engine.imaging.marks import Mark, Marks
from engine.imaging.outlines import Stroke
from engine.imaging.pyramid import srgb_overview
from engine.imaging.rects import Mask, Pixels
from engine.imaging.wall import Wall
from engine.murals.api import fill_of, warm_up
from engine.tuning import tune_process
from studio.cli.console import print_table

SETS = "ornament-losses", "losses"
SIDE, SMALLEST = 224, 500  # px: of the square that is scored, and of a loss's area
LARGE_LOSS = 1000  # px across


def squares(mask: Mask) -> Iterator[tuple[slice, ...]]:
    """The index of a square on the centroid of each loss."""
    _, _, stats, centroids = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    for x, y in centroids[1:][stats[1:, cv2.CC_STAT_AREA] > SMALLEST]:
        corner = np.clip((y - SIDE / 2, x - SIDE / 2), 0, np.subtract(mask.shape, SIDE))
        yield tuple(slice(start, start + SIDE) for start in corner.astype(int))


def under_losses(folder: Path) -> Iterator[tuple[Pixels, Mask]]:
    """Each picture in `folder`, with a ragged loss of about 110 px at two random places."""
    rng = np.random.default_rng(0)
    for path in pictures_in(folder):
        wall = srgb_overview(Wall.open(path), 2048)
        size, places = (wall.shape[0], wall.shape[1]), np.indices(wall.shape[:2]).T
        centres = rng.integers(SIDE // 2, np.subtract(size, SIDE // 2), (2, 2))
        away = np.min([np.linalg.norm(places - centre, axis=2).T for centre in centres], axis=0)
        yield wall, away + 8 * noise(rng, size, 40, 3) < 55


def measured(method: str, pictures: list[tuple[Pixels, Mask]], lpips: Lpips) -> str:
    """Mean hole PSNR / LPIPS / ResNet-18 distance / detail by loss, and seconds by picture."""
    restore = PEERS[method] if method in PEERS else partial(engine.restore, model=method)
    scores, seconds = [], []
    for intact, mask in pictures:
        damaged, start = intact * ~mask[..., None], time.perf_counter()
        restored = np.where(mask[..., None], restore(damaged, mask), intact)
        seconds.append(time.perf_counter() - start)
        for square in squares(mask):
            ours, truth, hole = (each[square].copy() for each in (restored, intact, mask))
            distances = lpips(ours, truth), distance(ours, truth)
            scores.append((psnr(ours, truth, hole), *distances, detail(ours, truth, hole)))
    means = *np.mean(scores, axis=0), float(np.mean(seconds))
    return "{:.2f} / {:.4f} / {:.4f} / {:.2f}; {:.2f} s".format(*means)


def one_large_loss(validation: Path, megapixels: int) -> str:
    """The time to fill it on a 16-bit wall that is open, and the cost of the whole command."""
    with tempfile.TemporaryDirectory() as scratch:
        picture, mask = write_wall(validation / "walls", Path(scratch), megapixels, 0.01)
        wall = Wall.open(picture)
        x, y = wall.bounds.width // 2, wall.bounds.height // 2
        start = time.perf_counter()
        fill_of(wall, Marks((Mark(Stroke(((x, y),), LARGE_LOSS / 2)),)), "swift")
        seconds = time.perf_counter() - start
        blank = pyvips.Image.black(wall.bounds.width, wall.bounds.height)
        blank.draw_circle(255, x, y, LARGE_LOSS // 2, fill=True).write_to_file(mask)
        cost = cost_of(*INTONACO, "restore", picture, "--mask", mask)
    return f"{megapixels} MP: filled in {seconds:.2f} s; the command takes {cost} at peak"


def main(
    validation: Path,
    method: list[str] | None = None,
    sizes: bool = True,
    others: Path | None = None,
) -> None:
    """Print each method's scores and time, then the time of one loss on two sizes of wall."""
    warm_up()
    lpips, methods = Lpips.pretrained(), method or ["swift", "patch", "pypatchmatch"]
    sets = {masks: list(cases(validation, masks)) for masks in SETS}
    sets |= {"other walls": list(under_losses(others))} if others else {}
    rows = [[each, *(measured(each, s, lpips) for s in sets.values())] for each in methods]
    print_table([["method", *sets], *rows])
    for megapixels in (4, 100) if sizes else ():
        print(one_large_loss(validation, megapixels))


if __name__ == "__main__":
    tune_process()
    typer.run(main)
