"""What real walls bring: careless masks, and higher resolution."""

from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import typer

import engine
from benchmarks.cases import cases
from engine.datasets.damage import paint_damage, plaster_colour
from engine.datasets.shapes import flakes
from engine.evaluation.metrics import psnr
from engine.imaging.colour import SRGB
from engine.imaging.raster import blur, dilate, rounded, shrink
from engine.imaging.rects import Mask, Pixels
from engine.tuning import tune_process
from studio.cli.console import print_table

MODELS = ("swift", "patch", "telea")
SETS = ("cracks", "irregular", "losses")
PICTURES = 20


def careless(model: str, intact: Pixels, loss: Mask, seed: int) -> list[float]:
    """Plaster shows in the losses and in flakes; the mask is 2 px small and misses half the flakes.

    Returns how much lighter the fill is than one of the same mask on the undamaged wall, and the
    percentage of it that looks like plaster where neither that fill nor the truth does, and the
    same percentage with the two fills swapped, which is chance.
    """
    rng = np.random.default_rng(seed)
    flaking = flakes(rng, loss.shape)
    count, labels = cv2.connectedComponents(flaking.view(np.uint8))
    mask = ~dilate(~(loss | flaking & (rng.random(count) < 0.5)[labels.astype(int)]), 2)
    colour = plaster_colour(rng)
    damaged = rounded(
        255 * paint_damage(rng, intact / np.float32(255), loss | flaking, colour), np.uint8
    )
    fills = [engine.restore(wall, mask, model) for wall in (damaged, intact)]
    ours, clean, truth = (SRGB.to_lab(picture)[mask] for picture in (*fills, intact))
    plaster = SRGB.to_lab(rounded(255 * colour[None, None], np.uint8))[0]
    pale, pale_clean, pale_truth = (
        np.linalg.norm(lab - plaster, axis=1) < 12 for lab in (ours, clean, truth)
    )
    return [
        float((ours - clean)[:, 0].mean()),
        100 * float((pale & ~pale_clean & ~pale_truth).mean()),
        100 * float((pale_clean & ~pale & ~pale_truth).mean()),
    ]


def tripled(intact: Pixels, mask: Mask) -> list[float]:
    """Hole PSNR of the fill, of the fill at three times the size, and of one against the other."""
    large = cv2.resize(intact, None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC)
    small = engine.restore(intact, mask)
    reduced = shrink(engine.restore(large, mask.repeat(3, axis=0).repeat(3, axis=1)), 3)
    return [
        psnr(small, intact, mask),
        psnr(reduced, intact, mask),
        psnr(reduced, small, mask),
        psnr(blur(reduced, 3), blur(small, 3), mask),
    ]


def main(validation: Path) -> None:
    """Print the scores under each condition."""
    chosen = {masks: list(islice(cases(validation, masks), PICTURES)) for masks in SETS}
    rows = [["masks", "model", "L* gained", "plaster in the fill, %", "by chance, %"]]
    for masks, pairs in chosen.items():
        for model in MODELS:
            figures = [careless(model, *pair, seed) for seed, pair in enumerate(pairs)]
            rows.append([masks, model, *(f"{mean:.2f}" for mean in np.mean(figures, axis=0))])
    print_table(rows)
    rows = [["masks", "1× to truth", "3× to truth", "3× to 1×", "3× to 1×, without grain"]]
    for masks, pairs in chosen.items():
        rows.append(
            [masks, *(f"{mean:.1f}" for mean in np.mean([tripled(*p) for p in pairs], axis=0))]
        )
    print_table(rows)


if __name__ == "__main__":
    tune_process()
    typer.run(main)
