"""What the three ways of working are given."""

from pathlib import Path
from typing import NamedTuple

import pyvips

import engine
from benchmarks.stitching import write_wall

DAMAGED_MEGAPIXELS = 5


class Inputs(NamedTuple):
    """The files to work on."""

    folder: Path
    wall: Path
    mask: Path
    ruin: Path
    render_side: int

    @property
    def project(self) -> Path:
        """Python saves it, for the command line."""
        return self.folder / "wall.intonaco"


def write_inputs(pictures: Path, folder: Path, megapixels: float, render_side: int) -> Inputs:
    """Make a wall, its mask and a ruin in `folder`."""
    wall, mask = write_wall(pictures, folder, megapixels, DAMAGED_MEGAPIXELS / megapixels)
    engine.render_temples(folder / "temple", temples=1, views=1, seed=2)
    render, ruin = next(folder.glob("temple/*/*/degree2.png")), folder / "ruin.jpg"
    pyvips.Image.thumbnail(str(render), round(1000 * megapixels**0.5)).jpegsave(str(ruin), Q=92)
    return Inputs(folder, wall, mask, ruin, render_side)
