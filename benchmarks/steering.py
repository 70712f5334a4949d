"""Guide lines and recolouring, where the truth is known."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import typer
from numpy.random import Generator

import engine
from benchmarks.cases import cases
from benchmarks.quality import detail
from engine.datasets.shapes import noise
from engine.evaluation.lpips import Lpips
from engine.evaluation.metrics import ciede2000, psnr
from engine.imaging.colour import SRGB
from engine.imaging.outlines import Stroke, bounds_of
from engine.imaging.raster import blur, depth_in, dilate, rounded
from engine.imaging.rects import Mask, Pixels, Rect
from engine.imaging.steering import Guide
from engine.tuning import tune_process
from studio.cli.console import print_table

LINES_A_LOSS, LONGEST, STRIDE = 5, 120, 10
RADII = (1, 2, 4, 8)
SHAKE, COLOUR_ERROR = 0.7, 6  # px; of 255


def _traced(intact: Pixels, start: tuple[int, int], heading: float) -> list[tuple[float, float]]:
    """From `start` both ways, bending gently to stay on its colour."""
    height, width = intact.shape[:2]

    def onward(heading: float) -> Iterator[tuple[float, float]]:
        place = complex(*start)
        for _ in range(LONGEST // STRIDE // 2):
            turns = heading + np.linspace(-0.24, 0.24, 7)
            ahead = place + np.outer(np.exp(1j * turns), np.arange(1, STRIDE + 1))
            ys, xs = (
                ahead.imag.astype(int).clip(0, height - 1),
                ahead.real.astype(int).clip(0, width - 1),
            )
            strays = np.abs(intact[ys, xs] - intact[start[::-1]]).mean(axis=(1, 2))
            if strays.min() > 25:
                return
            heading, place = turns[strays.argmin()], ahead[strays.argmin(), -1]
            yield place.real + 0.5, place.imag + 0.5

    return [
        *reversed(list(onward(heading + np.pi))),
        (start[0] + 0.5, start[1] + 0.5),
        *onward(heading),
    ]


def guides_for(rng: Generator, intact: Pixels, fill: Pixels, loss: Mask) -> Iterator[Guide]:
    """Someone who knows what was there draws the lines that the fill most lacks, a little off."""
    truth, shown, bounds = (
        blur(intact.astype(np.float32), 1),
        fill.astype(np.float32),
        Rect(0, 0, *loss.shape[::-1]),
    )
    errors = np.abs(shown - truth).sum(axis=2)[loss] ** 2
    candidates = []
    for y, x in rng.choice(np.argwhere(loss), 150, p=errors / errors.sum()).tolist():
        points = max(
            (_traced(truth, (x, y), heading) for heading in np.arange(8) * np.pi / 8), key=len
        )
        for radius in RADII:
            frame = bounds_of(points, radius) & bounds
            line = Stroke(tuple(points), radius).read(frame) & loss[frame.within(bounds)]
            candidates.append((points, radius, frame.within(bounds), line))

    def benefit(place: tuple[slice, slice], line: Mask) -> float:
        wanted = truth[place][line]
        return float(
            ((shown[place][line] - wanted) ** 2).sum()
            - 2 * ((wanted - wanted.mean(axis=0)) ** 2).sum()
        )

    while benefit(*(best := max(candidates, key=lambda each: benefit(*each[2:])))[2:]) > 0:
        points, radius, place, line = best
        colour = truth[place][line].mean(axis=0)
        shown[place][line] = truth[place][line]
        seen = (colour + rng.normal(0, COLOUR_ERROR, 3)).clip(0, 255)
        yield Guide(points + rng.normal(0, SHAKE, (len(points), 2)), seen, radius)  # type: ignore[arg-type]


def guide_lines(validation: Path) -> None:
    """Print the scores with and without guide lines."""
    lpips, rng, rows = Lpips.pretrained(), np.random.default_rng(0), []
    for intact, mask in cases(validation, "losses"):
        damaged = intact * ~mask[..., None]
        plain = engine.restore(damaged, mask)
        count, labels = cv2.connectedComponents(mask.view(np.uint8))
        lines = (guides_for(rng, intact, plain, labels == label) for label in range(1, count))
        guides = [guide for loss in lines for guide in islice(loss, LINES_A_LOSS)]
        fills = plain, engine.restore(damaged, mask, guides=guides)
        bounds = Rect(0, 0, *mask.shape[::-1])
        under = mask & np.any([Stroke(g.points, g.radius).read(bounds) for g in guides], axis=0)
        rows.append(
            [
                count - 1,
                len(guides),
                detail(fills[1], intact, under),
                *(lpips(f, intact) for f in fills),
                *(psnr(f, intact, mask) for f in fills),
            ]
        )
    losses, drawn, line_detail, plain_lpips, guided_lpips, *decibels = np.mean(rows, axis=0)
    print(
        f"{drawn / losses:.1f} lines a loss. Hole PSNR {decibels[0]:.2f} to {decibels[1]:.2f} dB."
    )
    print(f"LPIPS {plain_lpips:.4f} to {guided_lpips:.4f} ({guided_lpips / plain_lpips - 1:+.1%}).")
    print(f"Detail under the lines is {line_detail:.2f}.")


def veiled(rng: Generator, intact: Pixels, area: Mask, kind: str, soft: bool) -> Pixels:
    """Uneven fading toward chalk, which also drains colour, or soot."""
    amount = rng.uniform(0.4, 0.6) * (1 + 0.1 * noise(rng, area.shape, 90, 2))
    amount = (amount * (depth_in(area) / (24 if soft else 1)).clip(0, 1))[..., None]
    if kind == "soot":
        return rounded(intact + amount * 1.15 * ((28, 24, 20) - intact.astype(float)), np.uint8)
    drained = intact + 0.5 * amount * (intact.mean(axis=2, keepdims=True) - intact)
    return rounded(drained + amount * ((224, 216, 200) - drained), np.uint8)


def recolouring(validation: Path) -> None:
    """The sample is a band of the paint beside the area, not the area's own lost colours."""
    rows = [["damage", "ΔE00 before", "after", "left", "outer 2 px, before", "after"]]
    for kind, soft in [(k, s) for k in ("fading", "soot") for s in (False, True)]:
        rng, scores = np.random.default_rng(0), []
        for intact, _ in cases(validation, "cracks"):
            y, x = np.indices(intact.shape[:2]) - 128
            area = np.hypot(x, y) + 6 * noise(rng, intact.shape[:2], 60) < 80
            before = veiled(rng, intact, area, kind, soft)
            after = engine.recolour(before, area, dilate(area, 40) & ~area & (x < 0))
            errors = [ciede2000(SRGB.to_lab(each), SRGB.to_lab(intact)) for each in (before, after)]
            rim = area & (depth_in(area) <= 2)
            scores.append([e[where].mean() for where in (area, rim) for e in errors])
        was, now, *edge = np.mean(scores, axis=0)
        name = f"{kind}, {'soft' if soft else 'hard'} edge"
        rows.append(
            [name, f"{was:.1f}", f"{now:.1f}", f"{now / was:.0%}", *(f"{e:.1f}" for e in edge)]
        )
    print_table(rows)


def main(validation: Path) -> None:
    """Print what steering gains."""
    recolouring(validation)
    guide_lines(validation)


if __name__ == "__main__":
    tune_process()
    typer.run(main)
