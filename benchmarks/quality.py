"""Hole PSNR and LPIPS on the validation sets."""

from functools import partial
from pathlib import Path

import numpy as np
import typer

import engine
from benchmarks.cases import PICTURES_OF, cases
from benchmarks.peers import PEERS
from engine.evaluation.lpips import Lpips
from engine.evaluation.metrics import psnr
from engine.networks.catalogue import MURAL_MODELS
from studio.cli.console import print_table

TOO_SLOW = {("biharmonic", "losses"), ("fsr", "losses")}


def main(validation: Path, method: list[str] | None = None) -> None:
    lpips, rows = Lpips.pretrained(), [["method", *PICTURES_OF]]
    for name in method or [*MURAL_MODELS, *PEERS]:
        restore = PEERS[name] if name in PEERS else partial(engine.restore, model=name)
        rows.append([name])
        for masks in PICTURES_OF:
            scores = []
            for intact, mask in [] if (name, masks) in TOO_SLOW else cases(validation, masks):
                restored = np.where(
                    mask[..., None], restore(intact * ~mask[..., None], mask), intact
                )
                scores.append((psnr(restored, intact, mask), lpips(restored, intact)))
            rows[-1].append(
                "{:.2f} / {:.4f}".format(*np.mean(scores, axis=0)) if scores else "not run"
            )
    print_table(rows)


if __name__ == "__main__":
    typer.run(main)
