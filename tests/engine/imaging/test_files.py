"""Reading and writing, through the whole of `restore_file`."""

import numpy as np
import pytest
import pyvips
from PIL import Image

import engine
from engine.errors import InputError
from engine.imaging.fill import Fill
from engine.imaging.wall import Wall
from engine.imaging.writing import write_restored


@pytest.fixture
def image(picture):
    return pyvips.Image.new_from_array(picture, interpretation="srgb").copy(
        xres=11.811, yres=11.811
    )


def translucent(image):
    return image.bandjoin(image[0] // 2 + 1).cast(image.format)


FORMS = {
    "plain.JPG": lambda i: i,
    "壁画 [1].png": lambda i: i,
    "wall.webp": lambda i: i,
    "grey.png": lambda i: i.colourspace("b-w"),
    "grey16.tif": lambda i: i.colourspace("grey16"),
    "grey-alpha.png": lambda i: translucent(i.colourspace("b-w")),
    "rgba.png": translucent,
    "rgba16.tiff": lambda i: translucent(i.colourspace("rgb16")),
    "p3-16.png": lambda i: i.icc_transform("p3", input_profile="srgb", depth=16),
    "p3.tif": lambda i: i.icc_transform("p3", input_profile="srgb"),
    "cmyk.jpg": lambda i: i.icc_transform("cmyk", input_profile="srgb"),
    "cmyk16.tif": lambda i: i.icc_transform("cmyk", input_profile="srgb", depth=16),
}


@pytest.mark.parametrize("model", ["swift", "telea"])
@pytest.mark.parametrize("name", FORMS)
def test_everything_but_the_masked_paint_is_kept(tmp_path, image, mask, mask_file, name, model):
    path = tmp_path / name
    path.write_bytes(FORMS[name](image).write_to_buffer(path.suffix))
    output, lost = engine.restore_file(path, mask_file, model=model)
    before, after = Wall.open(path), Wall.open(output)
    old, new = before.read(before.bounds), after.read(after.bounds)
    channels = before.colour.channels
    assert not lost
    assert after.colour == before.colour
    assert after.image.xres == pytest.approx(before.image.xres, rel=1e-3)
    assert (new[~mask] == old[~mask]).all()
    assert (new[..., channels:] == old[..., channels:]).all()
    assert (new[mask] != old[mask]).any()
    cast = after.colour.to_lab(new)[mask].mean(axis=0) - before.colour.to_lab(old)[mask].mean(
        axis=0
    )
    assert np.abs(cast).max() < 5


@pytest.mark.parametrize(
    "options", [{"compression": "lzw"}, {"tile": True, "compression": "deflate"}, {"bigtiff": True}]
)
def test_tiff_layouts(tmp_path, image, picture, options):
    image.tiffsave(str(tmp_path / "wall.tif"), **options)
    wall = Wall.open(tmp_path / "wall.tif")
    assert (wall.read(wall.bounds) == picture).all()


def test_a_palette_becomes_rgb(tmp_path, picture):
    indexed = Image.fromarray(picture).quantize(32)
    indexed.save(tmp_path / "wall.png")
    wall = Wall.open(tmp_path / "wall.png")
    assert (wall.read(wall.bounds) == np.asarray(indexed.convert("RGB"))).all()


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".tif"])
def test_exif_rotation_is_applied_once(tmp_path, picture, mask, mask_file, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(picture)).save(tmp_path / f"wall{suffix}", exif=exif, quality=98)
    output, _ = engine.restore_file(tmp_path / f"wall{suffix}", mask_file, model="telea")
    with Image.open(output) as written:
        assert written.getexif().get(0x0112, 1) == 1
        assert np.abs(np.asarray(written) - picture.astype(int))[~mask].mean() < 5


def test_colours_outside_srgb_come_back(tmp_path, image, mask, mask_file):
    p3 = image.icc_transform("p3", input_profile="srgb", depth=16)
    green = (p3 * 0 + [1000, 60001, 2000]).cast("ushort")
    green.tiffsave(str(tmp_path / "green.tif"))
    for model in ("swift", "patch", "telea"):
        wall = Wall.open(engine.restore_file(tmp_path / "green.tif", mask_file, model=model)[0])
        drift = wall.read(wall.bounds)[mask].mean(axis=0) - [1000, 60001, 2000]
        assert np.abs(drift).max() < 1500


@pytest.mark.parametrize(
    ("form", "output", "lost"),
    [
        ("rgba16.tiff", "out.jpg", ["exact pixel", "transparency", "16-bit"]),
        ("cmyk16.tif", "out.png", ["CMYK"]),
        ("p3-16.png", "out.webp", ["16-bit"]),
        ("grey.png", "out.webp", ["grey"]),
        ("rgba.png", "out.webp", []),
    ],
)
def test_a_lesser_format_says_what_it_lost(tmp_path, image, mask_file, form, output, lost):
    FORMS[form](image).write_to_file(str(tmp_path / form))
    path, said = engine.restore_file(tmp_path / form, mask_file, tmp_path / output, "telea")
    assert Wall.open(path).image.xres == pytest.approx(image.xres, rel=1e-3)
    assert all(word in sentence for word, sentence in zip(lost, said, strict=True))
    before, after = (
        w.colour.to_srgb(w.read(w.bounds)) for w in map(Wall.open, (tmp_path / form, path))
    )
    assert np.median(np.abs(before.astype(int) - after)) <= 2


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".tif"])
@pytest.mark.parametrize("kept", [0, 0.02, 0.6, 0.95])
def test_truncated_files_are_refused(tmp_path, image, suffix, kept):
    data = image.write_to_buffer(suffix)
    (tmp_path / f"cut{suffix}").write_bytes(data[: int(len(data) * kept)])
    with pytest.raises(InputError, match=f"cut{suffix}"):
        Wall.open(tmp_path / f"cut{suffix}")


def test_other_formats_are_refused(tmp_path, picture):
    Image.fromarray(picture).save(tmp_path / "wall.png", "GIF")
    with pytest.raises(InputError, match="JPEG, PNG, WebP or TIFF"):
        Wall.open(tmp_path / "wall.png")


def test_inputs_are_never_overwritten(tmp_path, image, mask_file):
    path = tmp_path / "wall.png"
    image.pngsave(str(path))
    (tmp_path / "link.png").hardlink_to(path)
    for output in (path, mask_file, tmp_path / "link.png"):
        with pytest.raises(InputError, match="never overwritten"):
            engine.restore_file(path, mask_file, output)


def test_an_interrupted_write_leaves_the_old_file_alone(tmp_path, frieze):
    def interrupt(done):
        if done >= 0.3:
            raise KeyboardInterrupt

    output = tmp_path / "out.png"
    output.write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        write_restored(Fill(Wall.from_array(frieze), {}), output, interrupt)
    assert list(tmp_path.iterdir()) == [output]
    assert output.read_text() == "earlier"


def test_an_unusable_profile_is_ignored(tmp_path, image, picture, mask, mask_file):
    broken = image.icc_transform("p3", input_profile="srgb").get("icc-profile-data")[:200]
    Image.fromarray(picture).save(tmp_path / "wall.tif", icc_profile=broken)
    with Image.open(engine.restore_file(tmp_path / "wall.tif", mask_file)[0]) as written:
        assert (np.asarray(written) == engine.restore(picture, mask)).all()


def test_a_saved_selection_is_not_transparency(tmp_path, picture, mask, mask_file):
    spare = np.dstack([picture, np.zeros_like(mask, np.uint8)])
    Image.frombytes("RGBX", (160, 120), spare.tobytes()).save(tmp_path / "wall.tif")
    for name, lost in [("out.tif", []), ("out.png", ["the extra channels"])]:
        path, said = engine.restore_file(tmp_path / "wall.tif", mask_file, tmp_path / name)
        written = Wall.open(path)
        assert (said, written.has_alpha) == (lost, False)
        assert (written.read(written.bounds)[..., :3] == engine.restore(picture, mask)).all()


def test_a_read_only_file_is_not_replaced(tmp_path, image, mask_file):
    image.pngsave(str(tmp_path / "wall.png"))
    (tmp_path / "master.tif").touch(0o444)
    with pytest.raises(InputError, match="read-only"):
        engine.restore_file(tmp_path / "wall.png", mask_file, tmp_path / "master.tif")


@pytest.mark.parametrize("size", [(1, 1), (20, 7), (3, 600), (513, 513)])
@pytest.mark.parametrize("suffix", [".png", ".tif"])
def test_any_size_is_written_exactly(tmp_path, size, suffix):
    pixels = np.random.default_rng(0).integers(0, 65535, (*size, 3), np.uint16)
    write_restored(Fill(Wall.from_array(pixels), {}), tmp_path / f"out{suffix}")
    written = Wall.open(tmp_path / f"out{suffix}")
    assert np.array_equal(written.read(written.bounds), pixels)
    assert (tmp_path / f"out{suffix}").stat().st_size < 1.2 * pixels.nbytes + 60_000


def test_broken_exif_is_kept_up_to_the_break(tmp_path, picture, mask_file):
    exif = Image.Exif()
    exif[0x010F], exif[0x013B] = "A camera maker", "A photographer"
    block = exif.tobytes()
    offset = block.index(b"\x01\x3b\x00\x02") + 8
    Image.fromarray(picture).save(
        tmp_path / "wall.jpg", exif=block[:offset] + b"\x7f" + block[offset + 1 :]
    )
    path, lost = engine.restore_file(tmp_path / "wall.jpg", mask_file, model="telea")
    assert lost == ["the EXIF fields"]
    assert Image.open(path).getexif()[0x010F] == "A camera maker"
