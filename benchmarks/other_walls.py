"""A check on `quality`: other walls, other masks, and a measure that nothing was trained on."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
import timm
import torch
import typer
from torch import nn
from torch.nn import functional as F

import engine
from benchmarks.peers import PEERS
from engine.datasets.shapes import random_mask
from engine.imaging.folders import pictures_in
from engine.imaging.pyramid import srgb_overview
from engine.imaging.rects import Mask, Pixels
from engine.imaging.wall import Wall
from engine.tuning import tune_process
from studio.cli.console import print_table

SIDE, CROPS_A_WALL = 256, 4


def crops(folder: Path) -> Iterator[tuple[Pixels, Mask]]:
    """Random crops of the pictures in `folder`, each with a mask."""
    rng = np.random.default_rng(0)
    for path in pictures_in(folder):
        wall = srgb_overview(Wall.open(path), 2048)
        for top, left in rng.integers(
            np.subtract(wall.shape[:2], SIDE - 1), size=(CROPS_A_WALL, 2)
        ):
            yield wall[top : top + SIDE, left : left + SIDE], random_mask(rng, (SIDE, SIDE))


@cache
def _resnet() -> nn.Module:
    resnet = timm.create_model("resnet18.a1_in1k", True, features_only=True, out_indices=range(4))
    return resnet.eval()


@torch.inference_mode()
def distance(restored: Pixels, intact: Pixels) -> float:
    """As LPIPS, on ResNet-18 and with no learned weights."""
    pair = torch.from_numpy(np.stack([restored, intact])).permute(0, 3, 1, 2) / 255
    layers = (F.normalize(features, dim=1) for features in _resnet()((pair - 0.45) / 0.226))
    return float(np.mean([(ours - truth).square().sum(0).mean() for ours, truth in layers]))


def main(pictures: Path, method: list[str] | None = None) -> None:
    """Print each method's scores."""
    rows, cases = [["method", "hole PSNR", "ResNet-18 distance"]], list(crops(pictures))
    for name in method or ["swift", "swift-best", "biharmonic", "pypatchmatch"]:
        restore, scores = PEERS.get(name, partial(engine.restore, model=name)), []
        for intact, mask in cases:
            restored = np.where(mask[..., None], restore(intact * ~mask[..., None], mask), intact)
            scores.append((engine.psnr(restored, intact, mask), distance(restored, intact)))
        psnr, far = np.mean(scores, axis=0)
        rows.append([name, f"{psnr:.2f}", f"{far:.4f}"])
    print_table(rows)


if __name__ == "__main__":
    tune_process()
    typer.run(main)
