"""A stitched 16-bit wall through the command line: time and peak memory. Linux only."""

import tempfile
from pathlib import Path

import typer

from benchmarks.peers import lama_seconds
from benchmarks.processes import INTONACO, cost_of
from benchmarks.stitching import write_wall
from engine.tuning import tune_process


def main(validation: Path, megapixels: int = 100, damaged_share: float = 1) -> None:
    """Print the cost of restoring one large wall."""
    with tempfile.TemporaryDirectory() as scratch:
        picture, mask = write_wall(validation / "walls", Path(scratch), megapixels, damaged_share)
        cost = cost_of(*INTONACO, "restore", picture, "--mask", mask)
    lama = lama_seconds()
    ratio = (lama / 0.512**2) / (cost.seconds / megapixels)
    print(f"{megapixels} MP: {cost} at peak,")
    print(f"{ratio:.1f} times as fast per megapixel as big-LaMa ({lama:.2f} s for 512 px)")


if __name__ == "__main__":
    tune_process()
    typer.run(main)
