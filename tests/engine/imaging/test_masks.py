import cv2
import numpy as np
import pytest
from PIL import Image

from engine.errors import InputError, MostlyDamageError
from engine.imaging.masks import read_mask
from engine.imaging.rects import Rect

BOUNDS = Rect(0, 0, 160, 120)


def two_tone(mask, ground, stroke, dtype=np.uint8):
    where = mask[..., None] if np.ndim(stroke) else mask
    return Image.fromarray(np.where(where, stroke, ground).astype(dtype))


def palette(mask):
    image = two_tone(mask, 0, 1).convert("P")
    image.putpalette([0, 0, 0, 128, 0, 0])
    return image


def labels(mask):
    return Image.fromarray((mask * (1 + np.arange(160) // 40)).astype(np.uint8))


def two_opacities(mask):
    pixels = np.zeros((*mask.shape, 4), np.uint8)
    pixels[..., 3] = mask * np.where(np.arange(160) < 60, 70, 255)
    return Image.fromarray(pixels)


FORMS = {
    "0-255.png": lambda m: two_tone(m, 0, 255),
    "0-1.png": lambda m: two_tone(m, 0, 1),
    "1-255.png": lambda m: two_tone(m, 1, 255),
    "1-bit.png": Image.fromarray,
    "1-bit.TIF": Image.fromarray,
    "16-bit.png": lambda m: two_tone(m, 0, 65535, np.uint16),
    "16-bit-0-1.tif": lambda m: two_tone(m, 0, 1, np.uint16),
    "palette.png": palette,
    "labels.png": labels,
    "faint-label.png": lambda m: Image.fromarray(m * np.uint8([20] * 80 + [255] * 80)),
    "ringing.jpg": lambda m: two_tone(m, 0, 255),
    "lossy.webp": lambda m: two_tone(m, 0, 255),
    "cmyk.tif": lambda m: two_tone(m, 0, 255).convert("CMYK"),
    "blue.png": lambda m: two_tone(m, (0, 0, 0), (0, 0, 200)),
    "opaque-rgba.png": lambda m: two_tone(m, (0, 0, 0, 255), (255, 255, 255, 255)),
    "red-layer.png": lambda m: two_tone(m, (255, 255, 255, 0), (255, 0, 0, 128)),
    "black-layer.png": lambda m: two_tone(m, (0, 0, 0, 0), (0, 0, 0, 255)),
    "two-opacities.png": two_opacities,
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_mask(tmp_path, mask, name):
    FORMS[name](mask).save(tmp_path / name)
    assert (read_mask(tmp_path / name, BOUNDS).read(BOUNDS) == mask).all()


def test_soft_edges_are_split_half_way(tmp_path, mask):
    soft = cv2.GaussianBlur(mask * np.uint8(255), (0, 0), 1)
    Image.fromarray(soft).save(tmp_path / "soft.png")
    assert (read_mask(tmp_path / "soft.png", BOUNDS).read(BOUNDS) != mask).sum() < 20


@pytest.mark.parametrize("stroke", [(0, 0, 0), (255, 0, 0)])
def test_strokes_on_white_need_inverting(tmp_path, mask, stroke):
    path = tmp_path / "white.png"
    two_tone(mask, (255, 255, 255), stroke).save(path)
    with pytest.raises(MostlyDamageError, match=r"white\.png"):
        read_mask(path, BOUNDS)
    assert (read_mask(path, BOUNDS, invert=True).read(BOUNDS) == mask).all()
    assert (read_mask(path, BOUNDS, insist=True).read(BOUNDS) == ~mask).all()


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (Image.new("L", (160, 120), 0), "empty"),
        (Image.new("L", (160, 120), 1), "empty"),
        (Image.new("RGBA", (160, 120)), "empty"),
        (Image.new("L", (160, 120), 255), "whole picture"),
        (Image.new("L", (120, 160), 0), "120×160 px, but the picture is 160×120"),
    ],
)
def test_unusable_masks_are_named(tmp_path, image, cause):
    image.save(tmp_path / "bad.png")
    with pytest.raises(InputError, match=f"bad.png.*{cause}"):
        read_mask(tmp_path / "bad.png", BOUNDS)


def test_a_photograph_is_not_a_mask(tmp_path, picture):
    Image.fromarray(picture).save(tmp_path / "wall.png")
    with pytest.raises(InputError, match="photograph"):
        read_mask(tmp_path / "wall.png", BOUNDS)
