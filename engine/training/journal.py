"""What a run leaves to look at: every loss, their curves, and sample sheets."""

import json
import math
from pathlib import Path

import numpy as np
import torch
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image
from torch import Tensor

from engine.files import replacing

HELD_OUT = "held_out_"  # starts the name of a score on the held-out sources
COLUMNS, POINTS = 3, 150


class Journal:
    """A run's losses, step by step."""

    FILES = "losses.jsonl", "losses.png", "samples"

    def __init__(self, folder: Path, step: int) -> None:
        """Take up the log in `folder`, forgetting whatever came after `step`."""
        self.log, self.plot, self.samples = (folder / name for name in self.FILES)
        lines = self.log.read_text().splitlines() if step and self.log.exists() else []
        rows: list[dict[str, float]] = [json.loads(line) for line in lines]
        self.rows = [row for row in rows if row["step"] <= step]

    def record(self, step: int, losses: dict[str, float]) -> None:
        """Add a step's losses, in memory."""
        self.rows.append({"step": step, **losses})

    def write(self, step: int, sample_rows: list[Tensor]) -> None:
        """Write the log, the curves and a sheet of samples."""
        with replacing(self.log) as draft:
            draft.write_text("".join(json.dumps(row) + "\n" for row in self.rows))
        with replacing(self.plot) as draft:
            self._curves().savefig(draft, format="png")
        sheet = torch.cat([torch.cat(list(row[:8]), dim=2) for row in sample_rows], dim=1)
        pixels = (sheet.clamp(0, 1) * 255).byte().permute(1, 2, 0).cpu().numpy()
        with replacing(self.samples / f"{step:07}.jpg") as draft:
            Image.fromarray(pixels).save(draft, "JPEG", quality=95)

    def _curves(self) -> Figure:
        """A panel for each term, with its held-out value where that is measured."""
        names = sorted({n.removeprefix(HELD_OUT) for row in self.rows for n in row} - {"step"})
        rows = math.ceil(len(names) / COLUMNS) or 1
        figure = Figure((4 * COLUMNS, 2.4 * rows))
        figure.subplots_adjust(0.06, 0.3 / rows, 0.98, 1 - 0.15 / rows, 0.25, 0.45)
        figure.supxlabel("Step. Red is training, and blue is held out.", fontsize="medium")
        for place, name in enumerate(names, 1):
            axes = figure.add_subplot(rows, COLUMNS, place, title=name.replace("_", " "))
            self._plot(axes, name, "tab:red")
            self._plot(axes, HELD_OUT + name, "tab:blue")
            if name.endswith("accuracy"):
                axes.axhline(0.5, color="grey", linestyle=":")
        return figure

    def _plot(self, axes: Axes, name: str, colour: str) -> None:
        if points := [(row["step"], row[name]) for row in self.rows if name in row]:
            stretches = np.array_split(np.array(points), min(len(points), POINTS))
            steps, values = np.array([stretch.mean(axis=0) for stretch in stretches]).T
            axes.plot(steps, values, color=colour, marker=".", markersize=3)
