"""Whatever a file holds is in its result, or named in `lost`."""

import io
import struct
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import pyvips
import tifffile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageSequence, PngImagePlugin

from engine.errors import InputError
from engine.imaging.wall import Wall

LOSSY = "the exact pixel values"
GEOTIFF = {
    33550: ("d", (5e-4, 5e-4, 0.0)),
    33922: ("d", (0.0, 0.0, 0.0, 12.5, 3.25, 0.0)),
    34735: ("H", (1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32633)),
    34737: ("s", "UTM 33N|"),
    42113: ("s", "0"),
}
COLORIMETRY = {318: (5, (3127, 10000, 329, 1000)), 319: (5, (64, 100, 33, 100) * 3)}
ADOBE_RGB = struct.pack(">8I", 31270, 32900, 64000, 33000, 21000, 71000, 15000, 6000)


def write_tiff(pixels, tags, **options):
    counts = {number: len(v) // (2 if kind == 5 else 1) for number, (kind, v) in tags.items()}
    extra = [(number, kind, counts[number], v, True) for number, (kind, v) in tags.items()]
    tifffile.imwrite("wall.tif", pixels, extratags=extra, **options)


def tags_of(path):
    with tifffile.TiffFile(path) as tiff:
        return {tag.code: tag.value for tag in tiff.pages[0].tags}


def write_png(picture, **chunks):
    info = PngImagePlugin.PngInfo()
    for name, data in chunks.items():
        info.add(name.encode(), data)
    Image.fromarray(picture).save("wall.png", pnginfo=info)


def resource(number, data):
    return b"8BIM" + struct.pack(">HHI", number, 0, len(data)) + data


def segment(marker, data):
    return struct.pack(">BBH", 0xFF, marker, len(data) + 2) + data


def srgb_in(path):
    """As Pillow shows it."""
    image = Image.open(path)
    profile = io.BytesIO(image.info["icc_profile"])
    shown = ImageCms.profileToProfile(image, profile, ImageCms.createProfile("sRGB"), 1, "RGB")
    return np.asarray(shown).astype(int)


@pytest.mark.parametrize("order", "<>")
def test_a_tiffs_tags_are_kept(restore, picture, order):
    tags = GEOTIFF | COLORIMETRY | {285: ("s", "North wall"), 65000: ("I", (7, 8, 9))}
    write_tiff(picture, tags, byteorder=order)
    path, lost = restore("wall.tif")
    assert lost == []
    assert {number: tags_of(path)[number] for number in tags} == {
        n: v for n, (_, v) in tags.items()
    }
    path, lost = restore("wall.tif", "out.png")
    assert lost == ["the georeferencing"]
    assert Image.open(path).getexif()[318] == pytest.approx((0.3127, 0.329))


def test_georeferencing_is_not_laid_over_turned_pixels(restore, picture):
    write_tiff(np.rot90(picture), GEOTIFF | {274: ("H", (6,))})
    path, lost = restore("wall.tif")
    assert lost == ["the georeferencing"]
    assert not GEOTIFF.keys() & tags_of(path).keys()
    assert tifffile.imread(path).shape == picture.shape


def test_photoshops_paths_are_kept_and_its_layers_are_named(restore, picture):
    path_data = resource(2000, b"outline." * 9000)  # too long for one of JPEG's segments
    block = path_data + resource(0x040C, b"preview.")
    write_tiff(picture, {34377: (1, block), 37724: (7, b"Adobe Photoshop Document Data Block\0")})
    named = ["the embedded preview", "Photoshop's layers"]
    assert restore("wall.tif", "out.png")[1] == [*named, "Photoshop's paths"]
    assert restore("wall.tif", "out.jpg")[1] == [LOSSY, *named]
    assert restore("wall.tif", "out.tif")[1] == named
    assert restore("out.jpg", "again.tif")[1] == []
    assert tags_of("out.tif")[34377] == tags_of("again.tif")[34377] == path_data
    assert 37724 not in tags_of("out.tif")


@pytest.mark.parametrize("subifd", [False, True])
def test_pyramid_levels_are_named(restore, picture, subifd):
    options = {"pyramid": True, "tile": True, "tile_width": 32, "tile_height": 32, "subifd": subifd}
    pyvips.Image.new_from_array(picture, interpretation="srgb").tiffsave("wall.tif", **options)
    assert restore("wall.tif")[1] == ["the pyramid levels"]


@pytest.mark.parametrize("name", ["wall.tif", "wall.png", "wall.webp", "wall.mpo"])
def test_further_pages_are_named(restore, picture, name):
    first, second = Image.fromarray(picture), Image.fromarray(~picture)
    first.save(name, save_all=True, append_images=[second])
    path, lost = restore(name)
    assert lost == ["the other pages"]
    assert len(list(ImageSequence.Iterator(Image.open(path)))) == 1


COLOUR_CHUNKS = {
    "gAMA": (
        struct.pack(">I", 100_000),
        [255 * (1.055 * (v / 255) ** (1 / 2.4) - 0.055) for v in (150, 90, 60)],
    ),
    "cHRM": (ADOBE_RGB, [167, 90, 58]),
    "cICP": (bytes([12, 13, 0, 1]), [160, 86, 53]),
}  # each with what 150, 90, 60 is in sRGB


@pytest.mark.parametrize("name", COLOUR_CHUNKS)
def test_a_png_looks_as_it_did_in_every_format(restore, picture, mask, name):
    data, look = COLOUR_CHUNKS[name]
    write_png(np.full_like(picture, (150, 90, 60)), **{name: data})
    path, lost = restore("wall.png")
    assert lost == []
    assert name.encode() + data in path.read_bytes() and b"iCCP" not in path.read_bytes()
    for output in ("out.tif", "out.webp", "out.jpg"):
        assert set(restore("wall.png", output)[1]) <= {LOSSY}
        assert np.abs(srgb_in(output) - look)[~mask].mean(axis=0).max() < 1.5


def test_a_linear_grey_png_looks_as_it_did(restore, picture, mask):
    write_png(np.full_like(picture[..., 0], 55), gAMA=struct.pack(">I", 100_000))
    assert (srgb_in(restore("wall.png", "out.tif")[0])[~mask] == 128).all()


def test_chunks_that_say_srgb_change_nothing(restore, picture, filled):
    srgb = struct.pack(">8I", 31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000)
    write_png(picture, gAMA=struct.pack(">I", 45455), cHRM=srgb)
    with Image.open(restore("wall.png", "out.tif")[0]) as written:
        assert np.array_equal(written, filled) and "icc_profile" not in written.info


def test_a_profile_that_cannot_be_carried_is_named(restore, picture):
    rgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.fromarray(picture[..., 0]).save("grey.tif", icc_profile=rgb)
    assert tags_of(restore("grey.tif")[0])[34675] == rgb
    assert restore("grey.tif", "out.png")[1] == ["the colour profile"]
    exif = Image.Exif()
    exif[34675] = rgb
    Image.fromarray(picture).save("wall.jpg", exif=exif)
    assert restore("wall.jpg")[1] == ["the colour profile"]


def test_a_pngs_other_chunks_are_kept_or_named(restore, picture):
    kept = {"cICP": bytes([9, 16, 0, 1]), "tEXt": b"Title\0Cave 17", "prVt": b"safe to copy"}
    write_png(picture, **kept, caBX=b"signed")
    path, lost = restore("wall.png")
    assert lost == ["the content credentials"]
    assert all(name.encode() + data in path.read_bytes() for name, data in kept.items())
    assert restore("wall.png", "out.tif")[1] == [
        "the colour encoding (cICP)",
        "the comments and text fields",
        "the content credentials",
        "other programs' data",
    ]


def test_metadata_past_the_limit_is_named(restore, picture):
    info = PngImagePlugin.PngInfo()
    for _ in range(9000):
        info.add(b"prVt", b"", after_idat=True)
    info.add_itxt("XML:com.adobe.xmp", " " * 10**7, zip=True)
    Image.fromarray(picture).save("wall.png", pnginfo=info)
    assert restore("wall.png")[1] == ["the comments and text fields", "other programs' data"]


def test_a_jpegs_comment_is_kept(restore, picture):
    Image.fromarray(picture).save("wall.jpg", comment="敦煌, 1908")
    assert Image.open(restore("wall.jpg")[0]).info["Comment"] == "敦煌, 1908"
    assert Image.open(restore("wall.jpg", "out.jpg")[0]).info["comment"].decode() == "敦煌, 1908"
    assert restore("wall.jpg", "out.tif")[1] == ["the comments and text fields"]
    assert restore("out.jpg", "again.png")[1] == []


@pytest.mark.parametrize(
    ("inside", "after", "named"),
    [
        (segment(0xE1, b"http://ns.adobe.com/xmp/extension/\0more"), b"", "the original's XMP"),
        (segment(0xE1, b"Exif\0\0garbage"), b"", "the EXIF fields"),
        (segment(0xEB, b"JP\0\0"), b"", "the content credentials"),
        (segment(0xE5, b"thermal"), b"", "other programs' data"),
        (b"", b"ftypmp42", "other programs' data"),
    ],
)
def test_a_jpegs_other_data_is_named(restore, picture, inside, after, named):
    Image.fromarray(picture).save(plain := io.BytesIO(), "JPEG")
    Path("wall.jpg").write_bytes(b"\xff\xd8" + inside + plain.getvalue()[2:] + after)
    assert restore("wall.jpg")[1] == [named]


def test_jpeg_2000s_boxes_are_kept_or_named(restore, picture):
    write_tiff(picture[:1, :1], GEOTIFF, metadata=None)
    geo = bytes.fromhex("b14bf8bd083d4b43a5ae8cd7d5a6ce03") + Path("wall.tif").read_bytes()
    boxes = {
        b"uuid": geo,
        b"xml ": b"<mets/>",
        b"res ": b"\0\0\0\x12resc" + b"\0\x64\0\1" * 2 + b"\2\2",
    }
    data = b"".join(struct.pack(">I4s", len(v) + 8, name) + v for name, v in boxes.items())
    Path("wall.jp2").write_bytes(imagecodecs.jpeg2k_encode(picture) + data)
    path, lost = restore("wall.jp2", "out.tif")
    assert lost == ["the comments and text fields", "other programs' data"]
    assert tags_of(path)[33550] == GEOTIFF[33550][1]
    assert Image.open(path).info["dpi"] == pytest.approx((254, 254))


@pytest.mark.parametrize("source", ["wall.tif", "wall.png", "wall.jpg", "wall.webp"])
def test_no_resolution_is_invented(restore, picture, source):
    if source == "wall.tif":
        tifffile.imwrite(source, picture)
    else:
        Image.fromarray(picture).save(source)
    tags = tags_of(restore(source, "out.tif")[0])
    assert (tags[282], tags[296]) == ((1, 1), 1)
    assert "dpi" not in Image.open(restore(source, "out.png")[0]).info
    assert Image.open(restore(source, "out.jpg")[0]).info["jfif_unit"] == 0


@pytest.mark.parametrize(
    "name", ["wall.tif", "wall.png", "wall.jpg", "wall.webp", "wall.jp2", "wall.bmp"]
)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(changes=st.dictionaries(st.integers(4, 420), st.integers(0, 255), min_size=1, max_size=4))
def test_a_damaged_header_is_restored_or_refused(restore, picture, name, changes):
    exif = Image.Exif()
    exif[0x010F], exif[0x8769] = "Camera", {0x927C: b"\0\1\0\2\0\3\0\0\0\4\0\0\0\x50" + bytes(20)}
    Image.fromarray(picture).save(name, exif=exif.tobytes(), dpi=(300, 300))
    data = bytearray(Path(name).read_bytes())
    for place, value in changes.items():
        data[place] = value
    Path(name).write_bytes(data)
    Path("out.jpg").unlink(missing_ok=True)
    try:
        path, _ = restore(name, "out.jpg")
    except InputError:
        assert not Path("out.jpg").exists()
    else:
        assert Wall.open(path).bounds.shape == picture.shape[:2]


@pytest.mark.parametrize(("step", "lost"), [(256, []), (257, []), (255, ["the 16-bit depth"])])
def test_a_palette_of_deep_colours_is_named(restore, picture, step, lost):
    colours = np.tile(np.arange(256, dtype=np.uint16) * step, (3, 1))
    tifffile.imwrite("wall.tif", picture[..., 0], photometric="palette", colormap=colours)
    assert restore("wall.tif")[1] == lost


@pytest.mark.parametrize(("highest", "lost"), [(65535, []), (4095, ["the stated range of values"])])
def test_a_narrow_range_is_named_and_a_page_number_kept(restore, picture, highest, lost):
    tags = [(281, "H", 1, highest, True), (297, "H", 2, (3, 12), True)]
    tifffile.imwrite("wall.tif", picture[..., 0] * np.uint16(16), extratags=tags)
    path, named = restore("wall.tif")
    with tifffile.TiffFile(path) as tiff:
        assert (named, tiff.pages[0].tags[297].value) == (lost, (3, 12))


def test_a_world_file_that_stays_behind_is_named(restore, picture, tmp_path):
    tifffile.imwrite("wall.tif", picture)
    (tmp_path / "wall.tfw").write_text("1\n0\n0\n-1\n5\n5\n")
    assert restore("wall.tif")[1] == ["the georeferencing"]
