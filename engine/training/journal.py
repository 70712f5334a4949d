"""What a run leaves to look at: every loss, their curves, and sample sheets."""

import json
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageDraw
from torch import Tensor

from engine.files import replacing

PANEL_WIDTH, PANEL_HEIGHT = 640, 140


class Journal:
    def __init__(self, folder: Path, step: int) -> None:
        """Take up the log in `folder`, forgetting whatever came after `step`."""
        self.folder = folder
        self.log = folder / "losses.jsonl"
        lines = self.log.read_text().splitlines()[:step] if self.log.exists() else []
        self.rows: list[dict[str, float]] = [json.loads(line) for line in lines]

    def record(self, step: int, losses: dict[str, float]) -> None:
        self.rows.append({"step": step, **losses})

    def write(self, step: int, sample_rows: list[Tensor]) -> None:
        with replacing(self.log) as draft:
            draft.write_text("".join(json.dumps(row) + "\n" for row in self.rows))
        self._curves().save(self.folder / "losses.png")
        sheet = torch.cat([torch.cat(list(row[:8]), dim=2) for row in sample_rows], dim=1)
        pixels = (sheet.clamp(0, 1) * 255).byte().permute(1, 2, 0).cpu().numpy()
        with replacing(self.folder / "samples" / f"{step:07}.jpg") as draft:
            Image.fromarray(pixels).save(draft, "JPEG", quality=95)

    def _curves(self) -> Image.Image:
        names = sorted({name for row in self.rows for name in row} - {"step"})
        plot = Image.new("RGB", (PANEL_WIDTH, PANEL_HEIGHT * max(len(names), 1)), "white")
        pen = ImageDraw.Draw(plot)
        for panel, name in enumerate(names):
            points = np.array([(row["step"], row[name]) for row in self.rows if name in row])
            stretches = np.array_split(points, min(len(points), 100))
            steps, values = np.array([stretch.mean(axis=0) for stretch in stretches]).T
            top, span = panel * PANEL_HEIGHT, (values.min(), values.max())
            x = np.interp(steps, (0, self.rows[-1]["step"]), (10, PANEL_WIDTH - 10))
            y = np.interp(values, span, (top + PANEL_HEIGHT - 10, top + 24))
            pen.line(np.stack([x, y], axis=1).ravel().tolist(), "firebrick", 2)
            label = f"{name}: {span[0]:.4g} to {span[1]:.4g} up to step {points[-1, 0]:.0f}"
            pen.text((10, top + 6), label, "black")
        return plot
