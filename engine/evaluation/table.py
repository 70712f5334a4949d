"""Scores of several models on pictures whose truth is known, by damage share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import prod
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from engine.evaluation.scores import Perceptual, picture_scores, true_scores
from engine.imaging.marks import Mark, Marks
from engine.imaging.masks import read_mask
from engine.imaging.pyramid import overview_of
from engine.imaging.raster import blanked
from engine.imaging.rects import Pixels, Rect
from engine.imaging.wall import Wall
from engine.murals.api import fill_of

BANDS = [(0, 10), (10, 20), (20, 30), (30, 40), (40, 100)]  # damage, in percent
DIGITS = {
    "PSNR": 2,
    "hole PSNR": 2,
    "SSIM": 4,
    "hole SSIM": 4,
    "hole ΔE00": 2,
    "L* drift": 2,
    "C* drift": 2,
    "LPIPS": 4,
}
CELL, CAPTION, SHEET_ROWS = 256, 18, 12


@dataclass(frozen=True)
class Case:
    """The models' results on one picture and mask."""

    percent: float
    scores: dict[str, dict[str, float]]  # by model, then by measure
    thumbnails: dict[str, Image.Image]


def score_case(
    picture: Path,
    mask: Path,
    models: Sequence[str],
    lpips: Perceptual | None,
    invert_mask: bool = False,
) -> Case:
    """Hide the masked pixels, restore them with each model, and score the fills."""
    wall = Wall.open(picture)
    damage = read_mask(mask, wall.bounds, invert_mask, insist=True)

    def thumbnail(read: Callable[[Rect], Pixels]) -> Image.Image:
        srgb = wall.colour.to_srgb(overview_of(read, wall.bounds, 4 * CELL))
        return ImageOps.contain(Image.fromarray(srgb), (CELL, CELL))

    scores, thumbnails = {}, {"intact": thumbnail(wall.read)}
    thumbnails["masked"] = thumbnail(lambda rect: blanked(wall.read(rect), damage.read(rect)))
    for model in models:
        fill = fill_of(wall, Marks((Mark(damage),)), model)
        in_hole, thumbnails[model] = true_scores(fill, wall), thumbnail(fill.read)
        scores[model] = picture_scores(fill, lpips) | {
            "hole PSNR": in_hole.psnr,
            "hole SSIM": in_hole.ssim,
            "hole ΔE00": in_hole.ciede2000,
            "L* drift": in_hole.lightness_drift,
            "C* drift": in_hole.chroma_drift,
        }
    return Case(100 * damage.area() / prod(wall.bounds.shape), scores, thumbnails)


def summary(cases: Sequence[Case]) -> list[list[str]]:
    """A header, then rows of means of per-picture scores."""
    models = list(cases[0].scores)
    measures = [measure for measure in DIGITS if measure in cases[0].scores[models[0]]]
    groups = {
        f"{low}–{high}%": [c for c in cases if low < c.percent <= high] for low, high in BANDS
    }
    rows = [["model", "damage", "pictures", *measures]]
    for model in models:
        for label, group in ({"all": cases} | groups).items():
            if group:
                means = (
                    f"{np.mean([c.scores[model][m] for c in group]):.{DIGITS[m]}f}"
                    for m in measures
                )
                rows.append([model, label, str(len(group)), *means])
    return rows


def write_contact_sheet(cases: Sequence[Case], path: Path) -> None:
    """A spread of cases from the least damaged to the most."""
    ordered = sorted(cases, key=lambda case: case.percent)
    chosen = [
        ordered[i]
        for i in np.unique(np.linspace(0, len(ordered) - 1, SHEET_ROWS).round().astype(int))
    ]
    sheet = Image.new(
        "RGB", (CELL * len(chosen[0].thumbnails), (CELL + CAPTION) * len(chosen)), "white"
    )
    for row, case in enumerate(chosen):
        for column, (name, thumbnail) in enumerate(case.thumbnails.items()):
            left, top = column * CELL, row * (CELL + CAPTION)
            score = f"  {case.scores[name]['hole PSNR']:.2f} dB" if name in case.scores else ""
            ImageDraw.Draw(sheet).text((left + 4, top + 3), Path(name).name + score, "black")
            sheet.paste(thumbnail, (left, top + CAPTION))
    sheet.save(path)
