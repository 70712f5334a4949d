"""One table of seconds and peak memory, for a small input and a large one. Linux only."""

import tempfile
from pathlib import Path

import typer

from benchmarks.breadth import browser, commands, python
from benchmarks.breadth.inputs import write_inputs
from benchmarks.peers import lama_seconds
from benchmarks.processes import Cost
from engine.tuning import tune_process
from studio.cli.console import print_table

WAYS = {"Python": python.costs, "command": commands.costs, "browser": browser.costs}


def main(pictures: Path, small: float = 1, large: float = 100) -> None:
    """The walls are stitched from four of `pictures`. Sizes are in megapixels."""
    columns: dict[str, dict[str, Cost]] = {}
    for megapixels, render_side in [(small, 512), (large, 1620)]:
        with tempfile.TemporaryDirectory() as scratch:
            inputs = write_inputs(pictures, Path(scratch), megapixels, render_side)
            columns |= {f"{megapixels:g} MP: {way}": costs(inputs) for way, costs in WAYS.items()}
    features = dict.fromkeys(feature for costs in columns.values() for feature in costs)
    rows = [[each, *(str(costs.get(each, "")) for costs in columns.values())] for each in features]
    print_table([["feature", *columns], *rows])
    print(f"big-LaMa: {lama_seconds():.2f} s for 512 px")


if __name__ == "__main__":
    tune_process()
    typer.run(main)
