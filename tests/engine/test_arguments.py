"""What Python programs hand over."""

import numpy as np
import pytest
from PIL import Image

import engine
from engine import Guide, InputError, Source

LINE = [(20, 35), (80, 35)]
WRONG = {
    "image": lambda p, m: engine.restore("wall.png", m),
    "image ": lambda p, m: engine.detect(None),
    "image  ": lambda p, m: engine.reconstruct([[1, 2], [3]]),
    "mask": lambda p, m: engine.restore(p, "mask.png"),
    "model": lambda p, m: engine.restore(p, m, 3),
    "finish": lambda p, m: engine.restore(p, m, finish=["neutral"]),
    "guides": lambda p, m: engine.restore(p, m, guides=Guide(LINE, (0, 0, 0))),
    "guides[0]": lambda p, m: engine.restore(p, m, guides=[LINE]),
    "sources": lambda p, m: engine.restore(p, m, sources=None),
    "picture": lambda p, m: engine.restore_file(p, m),
    "output": lambda p, m: engine.reconstruct_file("ruin.png", 7),
    "overwrite": lambda p, m: engine.restore_file("a.png", "b.png", overwrite="no"),
    "progress": lambda p, m: engine.restore_file("a.png", "b.png", progress=True),
    "sensitivity": lambda p, m: engine.detect(p, "high"),
    "like": lambda p, m: engine.detect(p, like="here"),
    "points": lambda p, m: engine.trace_crack(p, None),
    "reach": lambda p, m: engine.trace_crack(p, LINE, None),
    "radius": lambda p, m: Guide(LINE, (0, 0, 0), "wide"),
    "colour": lambda p, m: Guide(LINE, "red"),
    "loss": lambda p, m: Source(None, (1, 2)),
    "size": lambda p, m: engine.render_temples("renders", size=64.5),
    "folder": lambda p, m: engine.evaluate_temples(None),
    "name": lambda p, m: engine.paint_example(None),
    "intact": lambda p, m: engine.psnr(p, "wall.png"),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_wrongly_typed_argument_is_named(picture, mask, name):
    with pytest.raises(InputError) as refusal:
        WRONG[name](picture, mask)
    assert f"`{name.strip()}`" in str(refusal.value)


def test_numpys_numbers_and_any_iterable_pass(picture, mask):
    guide = Guide(np.array(LINE), np.uint8([60, 30, 20]), np.float32(2))
    given = engine.restore(picture, mask, "telea", guides=iter([guide]))
    assert np.array_equal(given, engine.restore(picture, mask, "telea", guides=[guide]))
    assert not np.array_equal(given, engine.restore(picture, mask, "telea"))


def test_the_stated_limits_hold(picture, mask):
    long, guide = np.ones((20_001, 2)), Guide(LINE, (0, 0, 0))
    for call, cause in [
        (lambda: Guide(long, (0, 0, 0)), "20,000 points"),
        (lambda: engine.trace_crack(picture, long), "20,000 points"),
        (lambda: Source((1, 1), (1e30, 1)), "10,000,000 px"),
        (lambda: engine.restore(picture, mask, guides=[guide] * 501), "at most 500"),
        (lambda: engine.render_temples("renders", size=10**6), "32 to 4,096"),
    ]:
        with pytest.raises(InputError, match=cause):
            call()
    vast = np.broadcast_to(picture[:1, :1], (70_000, 70_000, 3))
    with pytest.raises(InputError, match="larger than the limit"):
        engine.restore(vast, mask)


@pytest.mark.parametrize(("mode", "shown"), [("P", "RGB"), ("1", "L"), ("PA", "RGBA"), ("L", "L")])
def test_a_pillow_image_is_filled_as_it_looks(picture, mask, mode, shown):
    image = Image.fromarray(picture).quantize(64).convert(mode)
    expected = engine.restore(np.asarray(image.convert(shown)), mask, "telea")
    assert np.array_equal(engine.restore(image, Image.fromarray(mask), "telea"), expected)


def test_a_palette_mask_is_read_by_its_colours(picture, mask):
    indexed = Image.fromarray((~mask).view(np.uint8)).convert("P")
    indexed.putpalette([255, 255, 255, 0, 0, 0])
    assert np.array_equal(*(engine.restore(picture, each, "telea") for each in (indexed, mask)))


def test_pillows_cmyk_is_filled_as_its_file_is(tmp_path, picture, mask):
    inks = np.dstack([~picture, np.where(mask, 255, 0).astype(np.uint8)])
    image = Image.frombytes("CMYK", (160, 120), inks.tobytes())
    image.save(tmp_path / "wall.tif")
    Image.fromarray(mask).save(tmp_path / "mask.png")
    path, _ = engine.restore_file(tmp_path / "wall.tif", tmp_path / "mask.png", model="telea")
    restored = engine.restore(image, mask, "telea")
    assert np.array_equal(restored, Image.open(path))
    assert restored[mask, 3].mean() < 10


@pytest.mark.parametrize("mode", ["HSV", "YCbCr", "LAB", "F"])
def test_other_modes_are_not_taken_for_rgb(picture, mask, mode):
    with pytest.raises(InputError, match=f"mode {mode}"):
        engine.restore(Image.fromarray(picture).convert(mode), mask)
