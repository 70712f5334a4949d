"""Hole PSNR, LPIPS, detail, and drift in lightness and chroma, on the validation sets."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import typer
from numpy.typing import NDArray

import engine
from benchmarks.cases import PICTURES_OF, cases
from benchmarks.peers import PEERS
from engine.evaluation.lpips import Lpips
from engine.evaluation.metrics import drift, psnr
from engine.imaging.colour import SRGB
from engine.imaging.raster import blur, depth_in
from engine.imaging.rects import Mask, Pixels
from engine.networks.catalogue import BUNDLED_MURAL_MODELS
from engine.tuning import tune_process
from studio.cli.console import print_table

TOO_SLOW = {("biharmonic", "losses"), ("fsr", "losses")}


def detail(restored: Pixels, intact: Pixels, hole: Mask) -> float:
    """The fill's fine contrast as a share of the truth's; 8 to 24 px into a hole that is deeper."""
    depth = depth_in(hole)
    where = (depth >= 8) & (depth <= 24) if depth.max() > 24 else hole
    greys = (cv2.cvtColor(p, cv2.COLOR_RGB2GRAY).astype(np.float32) for p in (restored, intact))
    ours, truth = (np.abs(grey - blur(grey, 2))[where].mean() for grey in greys)
    return float(ours / truth)


def scores_of(
    methods: Sequence[str], validation: Path, masks: str, lpips: Lpips
) -> NDArray[np.float64]:
    """Pictures × methods × (hole PSNR, LPIPS, detail, L* drift, C* drift)."""
    scores = []
    for intact, mask in cases(validation, masks):
        for name in methods:
            restore = PEERS[name] if name in PEERS else partial(engine.restore, model=name)
            restored = np.where(mask[..., None], restore(intact * ~mask[..., None], mask), intact)
            labs = (SRGB.to_lab(each)[mask] for each in (restored, intact))
            errors = psnr(restored, intact, mask), lpips(restored, intact)
            scores.append((*errors, detail(restored, intact, mask), *drift(*labs)))
    return np.reshape(scores, (-1, len(methods), 5))


def main(validation: Path, method: list[str] | None = None) -> None:
    """Print the scores of each method on each set of masks."""
    lpips, methods, means = Lpips.pretrained(), method or [*BUNDLED_MURAL_MODELS, *PEERS], {}
    for masks in PICTURES_OF:
        run = [name for name in methods if (name, masks) not in TOO_SLOW]
        for name, mean in zip(
            run, scores_of(run, validation, masks, lpips).mean(axis=0), strict=True
        ):
            means[name, masks] = mean
    for form in ("{0:.2f} / {1:.4f} / {2:.2f}", "{3:+.2f} / {4:+.2f}"):
        rows = [
            [
                name,
                *(
                    form.format(*means[name, m]) if (name, m) in means else "not run"
                    for m in PICTURES_OF
                ),
            ]
            for name in methods
        ]
        print_table([["method", *PICTURES_OF], *rows])


if __name__ == "__main__":
    tune_process()
    typer.run(main)
