"""How well uncertainty ranks the true error, and how well tratteggio merges from afar."""

from pathlib import Path

import numpy as np
import typer
from scipy.stats import spearmanr

import engine
from benchmarks.cases import PICTURES_OF, cases
from engine.evaluation.metrics import ciede2000
from engine.imaging.colour import SRGB
from engine.imaging.marks import Mark, Marks
from engine.imaging.outlines import Bitmap
from engine.imaging.raster import depth_in, shrink
from engine.imaging.rects import Mask, Pixels
from engine.imaging.wall import Wall
from engine.murals.api import fill_of
from engine.murals.filling.uncertainty import uncertainty
from engine.tuning import tune_process
from studio.cli.console import print_table


def measure(intact: Pixels, mask: Mask) -> list[float]:
    """The figures for one picture."""
    wall = Wall.from_array(intact * ~mask[..., None])
    fill = fill_of(wall, Marks((Mark(Bitmap.from_array(mask)),)), "swift")
    mimetic, hatched = fill.read(wall.bounds), engine.restore(intact, mask, finish="tratteggio")
    error = ciede2000(SRGB.to_lab(mimetic), SRGB.to_lab(intact))[mask]
    guesses = uncertainty(fill, wall.bounds), depth_in(mask)
    from_afar = ciede2000(*(SRGB.to_lab(shrink(picture, 8)) for picture in (hatched, mimetic)))
    filled_share = shrink(mask[..., None].astype(np.float32), 8)[..., 0]
    return [
        *(spearmanr(guess[mask], error).statistic for guess in guesses),
        np.average(from_afar, weights=filled_share),
    ]


def main(validation: Path) -> None:
    """Print the figures for each set of masks."""
    rows = [["masks", "uncertainty, ρ", "distance from the rim, ρ", "tratteggio at 1/8, ΔE00"]]
    for masks in PICTURES_OF:
        means = np.mean([measure(*case) for case in cases(validation, masks)], axis=0)
        rows.append([masks, *(f"{mean:.2f}" for mean in means)])
    print_table(rows)


if __name__ == "__main__":
    tune_process()
    typer.run(main)
