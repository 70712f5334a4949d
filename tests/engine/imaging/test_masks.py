from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile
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


def many_labels(mask, step=1, dtype=np.uint8):
    """They touch each other."""
    y, x = np.indices(mask.shape)
    return Image.fromarray((mask * (1 + step * (y // 7 * 3 + x // 9))).astype(dtype))


def outlined(mask):
    inside = cv2.erode(mask.view(np.uint8), np.ones((3, 3), np.uint8))
    return Image.fromarray(np.where(inside, 1, mask * np.uint8(255)))


def with_a_margin(image):
    pixels = np.array(image.convert("RGBA"))
    pixels[:, 135:] = pixels[60:100, :50] = 0
    return Image.fromarray(pixels)


def two_inks(mask):
    pixels = np.zeros((*mask.shape, 4), np.uint8)
    pixels[:, 60:, 0], pixels[..., 3] = 255, mask * 255
    return Image.fromarray(pixels)


def uneven_ink(mask):
    """As a browser's canvas rounds a translucent one."""
    ink = 20 + (np.random.default_rng(0).random(mask.shape) < 0.1)
    return Image.fromarray(np.uint8(np.dstack([ink, ink, ink, mask * 128])))


def grainy(mask, share):
    grain = np.random.default_rng(0).random(mask.shape) < share
    return Image.fromarray(np.where(mask, 255, grain).astype(np.uint8))


FORMS = {
    "many-labels.png": many_labels,
    "16-bit-labels.png": lambda m: many_labels(m, 500, np.uint16),
    "outlined-label.png": outlined,
    "1-and-255.png": lambda m: Image.fromarray(m * np.uint8([1] * 80 + [255] * 80)),
    "margin.png": lambda m: with_a_margin(two_tone(m, 0, 255)),
    "labels-and-margin.png": lambda m: with_a_margin(many_labels(m)),
    "veil-and-margin.png": lambda m: with_a_margin(two_tone(m, (0, 0, 0, 128), (255,) * 4)),
    "uneven-ink.png": uneven_ink,
    "two-inks.png": two_inks,
    "specks.png": lambda m: grainy(m, 0.02),
    "grain.png": lambda m: grainy(m, 0.45),
    "1-bit.bmp": Image.fromarray,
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


@pytest.mark.parametrize("quality", [30, 75, 95, 100])
@pytest.mark.parametrize("name", ["mask.jpg", "mask.webp"])
def test_ringing_is_no_label(tmp_path, mask, name, quality):
    two_tone(mask, 0, 255).save(tmp_path / name, quality=quality)
    Image.open(tmp_path / name).save(tmp_path / "saved-again.png")
    for path in tmp_path.iterdir():
        assert (read_mask(path, BOUNDS).read(BOUNDS) == mask).all()


@pytest.mark.parametrize("blur", [0, 0.6])
def test_each_of_thirty_labels_is_filled(tmp_path, blur):
    levels = np.zeros(BOUNDS.shape, np.uint8)
    for i in range(30):
        levels[5 + i // 8 * 18 :, 5 + i % 8 * 18 :][:10, :10] = 12 + 8 * i if blur else i + 1
    Image.fromarray(cv2.GaussianBlur(levels, (0, 0), blur) if blur else levels).save(
        tmp_path / "m.png"
    )
    found = read_mask(tmp_path / "m.png", BOUNDS).read(BOUNDS)
    assert found[levels > 0].all()
    assert found.sum() <= 30 * (12**2 if blur else 10**2)


def test_a_label_that_outweighs_the_ground_hides_no_other(tmp_path):
    levels = np.repeat(np.uint8([0, 1, 2]), [50, 95, 15])
    Image.fromarray(np.tile(levels, (120, 1))).save(tmp_path / "mask.png")
    assert (
        read_mask(tmp_path / "mask.png", BOUNDS, insist=True).read(BOUNDS) == (levels > 0)
    ).all()


@pytest.mark.parametrize(("ground", "stroke"), [(255, 0), (250, 0), (1, 255), (20, 255)])
def test_marks_on_white_or_near_black_with_a_margin_name_the_doubt(tmp_path, mask, ground, stroke):
    with_a_margin(two_tone(mask, ground, stroke)).save(tmp_path / "mask.png")
    with pytest.raises(InputError, match="the damage could be either"):
        read_mask(tmp_path / "mask.png", BOUNDS)


def test_the_wrong_size_is_refused_before_anything_is_unpacked(restore, picture, monkeypatch):
    Image.fromarray(picture).save("wall.png")
    Image.new("1", (3000, 2000)).save("mask.png")
    monkeypatch.delattr("engine.imaging.wall.decode")
    for read in (lambda: read_mask(Path("mask.png"), BOUNDS), lambda: restore("wall.png")):
        with pytest.raises(InputError, match="3000×2000 px, but the picture is 160×120"):
            read()


@pytest.mark.parametrize("name", ["mask.tif", "mask.png", "mask.webp"])
def test_a_mask_of_several_pages_is_not_half_read(tmp_path, mask, name):
    first, second = two_tone(mask, 0, 255), two_tone(mask[::-1], 0, 255)
    first.save(tmp_path / name, save_all=True, append_images=[second])
    with pytest.raises(InputError, match="several pages or frames"):
        read_mask(tmp_path / name, BOUNDS)


@pytest.mark.parametrize("margin", [10, 160])
def test_nodata_is_no_label(tmp_path, mask, margin):
    levels = np.where(~mask & (np.arange(160) < margin), np.uint8(255), mask)
    tifffile.imwrite(tmp_path / "mask.tif", levels, extratags=[(42113, "s", 0, "255", True)])
    assert (read_mask(tmp_path / "mask.tif", BOUNDS).read(BOUNDS) == mask).all()


def soft_stroke(centre, level, blur):
    disc = cv2.circle(np.zeros(BOUNDS.shape, np.uint8), centre, 20, 255, -1, cv2.LINE_AA)
    return np.rint(cv2.GaussianBlur(disc, (0, 0), blur) * (level / 255)).astype(np.uint8)


@pytest.mark.parametrize("level", [1, 2, 7, 25])
@pytest.mark.parametrize("blur", [0.3, 2])
def test_a_faint_label_beside_a_soft_stroke_is_filled(tmp_path, level, blur):
    strong, faint = soft_stroke((40, 40), 255, blur), soft_stroke((110, 80), level, blur)
    Image.fromarray(strong | faint).save(tmp_path / "mask.png")
    found = read_mask(tmp_path / "mask.png", BOUNDS).read(BOUNDS)
    assert found[(strong > 127) | (faint > level / 2)].all()
    assert not found[(strong | faint) == 0].any()


@pytest.mark.parametrize("quality", [30, 75])
def test_a_codecs_faint_blocks_beside_a_soft_stroke_are_no_label(tmp_path, quality):
    stroke = soft_stroke((60, 60), 255, 1)
    Image.fromarray(stroke).save(tmp_path / "mask.webp", quality=quality)
    Image.open(tmp_path / "mask.webp").save(tmp_path / "mask.png")
    assert (read_mask(tmp_path / "mask.png", BOUNDS).read(BOUNDS) != (stroke > 127)).sum() < 40


def test_labels_of_one_pixel_are_no_specks(tmp_path):
    levels = np.zeros(BOUNDS.shape, np.uint8)
    levels[5:105:10, 5:105:10] = np.arange(1, 101).reshape(10, 10)
    Image.fromarray(levels).save(tmp_path / "mask.png")
    assert (read_mask(tmp_path / "mask.png", BOUNDS).read(BOUNDS) == (levels > 0)).all()
