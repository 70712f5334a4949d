"""A damaged 16-bit wall of any size, stitched from a few pictures."""

from pathlib import Path

import cv2
import numpy as np
import pyvips

from engine.datasets import shapes
from engine.imaging.folders import pictures_in
from engine.imaging.rects import Mask, Rect
from engine.imaging.writing import write_mask


def scattered(tile: Rect, damaged_height: int, side: int) -> Mask:
    """5% flakes and cracks down to `damaged_height`, and one crack from corner to corner."""
    mask = np.zeros(tile.shape, np.uint8)
    if tile.top < damaged_height:
        rng = np.random.default_rng(tile)
        cracks = shapes.cracks(rng, tile.shape) & (shapes.noise(rng, tile.shape, 150) > 0.8)
        field = shapes.noise(rng, tile.shape, 24, 3) + 9 * cracks
        mask[field > np.quantile(field, 0.95)] = 1
    cv2.line(mask, (-tile.left, -tile.top), (side - tile.left, side - tile.top), 1, 7)
    return mask > 0


def write_wall(
    pictures: Path, folder: Path, megapixels: float, damaged_share: float
) -> tuple[Path, Path]:
    """The wall and its mask, each in a subfolder of its own."""
    side = round(1000 * megapixels**0.5)
    picture, mask = folder / "walls" / "wall.tif", folder / "masks" / "wall.png"
    squares = [
        pyvips.Image.thumbnail(str(path), 1024, crop="centre").colourspace("srgb")[:3]
        for path in pictures_in(pictures)[:4]
    ]
    unit = (
        pyvips.Image.arrayjoin(squares, across=2)
        .icc_transform("p3", input_profile="srgb", depth=16)
        .copy_memory()
    )
    repeats = side // unit.height + 1
    picture.parent.mkdir(parents=True)
    unit.replicate(repeats, repeats).crop(0, 0, side, side).tiffsave(
        str(picture), bigtiff=megapixels > 600
    )
    write_mask(
        lambda tile: scattered(tile, round(side * damaged_share), side),
        Rect(0, 0, side, side),
        mask,
    )
    return picture, mask
