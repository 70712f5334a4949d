"""Runs of the Dunhuang GAN against one of them, picture by picture."""

from pathlib import Path

import numpy as np
import typer

from benchmarks.quality import scores_of
from engine.evaluation.bootstrap import interval
from engine.evaluation.lpips import Lpips
from engine.tuning import tune_process
from studio.cli.console import print_table


def main(validation: Path, models: list[str], masks: str = "cracks") -> None:
    """Each model after the first is shown as its difference from that, with a 95% interval."""
    first, *others = np.moveaxis(scores_of(models, validation, masks, Lpips.pretrained()), 1, 0)
    forms = ".2f", ".4f", ".2f"
    rows = [
        ["run", "hole PSNR, dB", "LPIPS", "detail"],
        [models[0], *map(format, first.mean(axis=0), forms)],
    ]
    for model, scores in zip(models[1:], others, strict=True):
        rows.append([model, *map(format, map(interval, (scores - first).T), forms)])
    print_table(rows)


if __name__ == "__main__":
    tune_process()
    typer.run(main)
