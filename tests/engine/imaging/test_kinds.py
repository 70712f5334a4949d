"""Each kind of file is restored as a clean one is, or refused by its name."""

import io
import struct
from dataclasses import replace
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageCms

from engine import limits
from engine.errors import InputError
from engine.imaging.wall import Wall
from engine.projects.exports import export
from engine.projects.open_project import OpenProject
from engine.projects.project import Project

TILES = {"tile": (64, 64)}
LAYOUTS = {
    "zstd": {"compression": "zstd"},
    "lzma": {"compression": "lzma", **TILES},
    "planes in tiles": {"planarconfig": "separate", "compression": "lzw", **TILES},
    "planes in strips": {"planarconfig": "separate"},
    "big-endian": {"byteorder": ">", "compression": "zstd", "predictor": True, "bigtiff": True},
    "jpeg 2000": {"compression": "jpeg2000", **TILES},
}


def pixels_in(path):
    wall = Wall.open(Path(path))
    return wall.read(wall.bounds)


def retagged(path, **values):
    with tifffile.TiffFile(path, mode="r+") as tiff:
        for name, value in values.items():
            tiff.pages[0].tags[name].overwrite(value)


@pytest.mark.parametrize("depth", [np.uint8, np.uint16])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_tiff_layout_gives_the_same(restore, picture, layout, depth):
    pixels = picture.astype(depth) * (np.iinfo(depth).max // 255)
    planes = np.moveaxis(pixels, 2, 0) if "planes" in layout else pixels
    tifffile.imwrite("odd.tif", planes, photometric="rgb", **LAYOUTS[layout])
    tifffile.imwrite("clean.tif", pixels)
    (odd, lost), (clean, _) = restore("odd.tif"), restore("clean.tif")
    assert lost == []
    assert np.array_equal(tifffile.imread(odd), tifffile.imread(clean))


def test_a_palette_is_looked_up_under_any_compression(restore, picture):
    indexed = Image.fromarray(picture).quantize(256)
    colours = np.reshape(indexed.getpalette(), (256, 3)).T.astype(np.uint16) * 257
    tifffile.imwrite("wall.tif", np.asarray(indexed), colormap=colours, compression="zstd")
    assert np.array_equal(pixels_in("wall.tif"), indexed.convert("RGB"))


def test_twelve_bits_are_widened_without_loss(restore, picture, mask):
    levels = picture.astype(np.uint16) * 16 + 5
    rows = np.unpackbits(levels.astype(">u2").view(np.uint8).reshape(-1, 2), axis=1)[:, 4:]
    tifffile.imwrite("wall.tif", np.packbits(rows).reshape(120, -1, 3))
    retagged("wall.tif", ImageWidth=160, BitsPerSample=(12, 12, 12))
    path, lost = restore("wall.tif")
    assert lost == []
    assert np.array_equal(tifffile.imread(path)[~mask], np.rint(levels * (65535 / 4095))[~mask])
    Path("wall.jp2").write_bytes(imagecodecs.jpeg2k_encode(levels, bitspersample=12))
    assert np.array_equal(pixels_in("wall.jp2"), pixels_in("wall.tif"))


@pytest.mark.parametrize("name", ["wall.jp2", "wall.j2k", "wall.bmp", "wall.jfif"])
def test_other_formats_are_restored(restore, picture, mask, filled, name):
    Image.fromarray(picture).save(name, "PNG" if name.endswith("jfif") else None)
    path, lost = restore(name)
    assert (path.name, lost) == ("wall-restored.png", [])
    assert np.array_equal(Image.open(path), filled)
    Path(name).write_bytes(Path(name).read_bytes()[:-3000])
    with pytest.raises(InputError, match="truncated"):
        restore(name, "cut.png")


@pytest.mark.parametrize("bands", [1, 2, 3, 4])
def test_jpeg_2000_keeps_its_depth_and_alpha(restore, bands):
    pixels = np.random.default_rng(0).integers(0, 65536, (120, 160, bands), np.uint16)
    Path("wall.jp2").write_bytes(imagecodecs.jpeg2k_encode(pixels.squeeze(), reversible=True))
    assert np.array_equal(pixels_in("wall.jp2"), pixels)
    assert Wall.open(Path("wall.jp2")).has_alpha == (bands % 2 == 0)


@pytest.mark.parametrize("mode", ["1", "L", "P"])
def test_a_bmp_of_few_colours_is_looked_up(restore, picture, mode):
    image = Image.fromarray(picture).convert(mode)
    image.save("wall.bmp", dpi=(300, 300))
    assert np.array_equal(
        pixels_in("wall.bmp").squeeze(), image.convert("RGB" * (mode == "P") or "L")
    )
    assert Image.open(restore("wall.bmp")[0]).info["dpi"] == pytest.approx((300, 300), abs=0.02)


@pytest.mark.parametrize(("photometric", "depth"), [(8, np.uint8), (8, np.uint16), (9, np.uint8)])
def test_lab_stays_lab(restore, picture, mask, filled, photometric, depth):
    def lab(srgb):
        profiles = ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB")
        image = ImageCms.profileToProfile(Image.fromarray(srgb), *profiles, outputMode="LAB")
        return np.dstack(image.split()).astype(int)  # a and b are offset by 128

    flips = [0, 128, 128] if photometric == 8 else 0
    gains = 1 if depth == np.uint8 else [257, 256, 256]
    stored = ((lab(picture) ^ flips) * gains).astype(depth)
    tifffile.imwrite("wall.tif", stored, photometric="rgb")
    retagged("wall.tif", PhotometricInterpretation=photometric)
    wall = Wall.open(Path("wall.tif"))
    assert np.abs(wall.colour.to_srgb(wall.read(wall.bounds)) - picture.astype(int)).mean() < 1
    path, lost = restore("wall.tif")
    with tifffile.TiffFile(path) as tiff:
        page, written = tiff.pages[0], tiff.asarray()
        assert (lost, page.photometric, page.iccprofile) == ([], photometric, None)
    assert np.array_equal(written[~mask], stored[~mask])
    assert np.abs((written // gains ^ flips) - lab(filled))[mask].mean() < 1
    assert restore("wall.tif", "out.png")[1] == ["the Lab colour space (it is now Display P3)"]


def test_white_is_zero_stays_so(restore, picture, mask):
    tifffile.imwrite("white.tif", ~picture[..., 0], photometric="miniswhite")
    tifffile.imwrite("black.tif", picture[..., 0])
    white, black = (tifffile.imread(restore(name)[0]) for name in ("white.tif", "black.tif"))
    assert np.array_equal(white, ~black)


def test_a_turned_tiff_is_upright_whoever_decodes_it(restore, picture):
    turned = [(274, "H", 1, 6, True)]
    tifffile.imwrite("wall.tif", np.rot90(picture), compression="zstd", extratags=turned)
    assert np.array_equal(pixels_in("wall.tif"), picture)


@pytest.mark.parametrize("kind", ["layers", "one strip", "one tile"])
def test_libtiffs_cap_holds_only_when_hosted_and_is_named(restore, picture, monkeypatch, kind):
    if kind == "layers":
        layers = b"Adobe Photoshop Document Data Block\0" + bytes(27 * 10**6)
        tifffile.imwrite("wall.tif", picture, extratags=[(37724, 7, len(layers), layers, True)])
    elif kind == "one tile":
        tifffile.imwrite("wall.tif", picture, tile=(4400, 4400), compression="zstd")
    else:
        picture = np.full((2200, 4200, 3), 7, np.uint16)
        stored = {"compression": "zlib", "compressionargs": {"level": 0}}
        tifffile.imwrite("wall.tif", picture, rowsperstrip=2200, **stored)
    assert np.array_equal(pixels_in("wall.tif"), picture)
    with pytest.raises(InputError, match=r"wall\.tif needs more than this studio's limit of 50 MB"):
        Wall.open(Path("wall.tif"), limits=limits.HOSTED)


@pytest.mark.parametrize("name", ["wall.jp2", "wall.bmp", "wall.tif"])
def test_the_limit_on_pixels_holds_for_every_decoder(restore, picture, name):
    Image.fromarray(picture).convert("LAB" if "tif" in name else "RGB").save(name)
    with pytest.raises(InputError, match="larger than the limit"):
        Wall.open(Path(name), limits=replace(limits.HOSTED, pixels=19_000))


def raw_tiff(picture, *tags):
    with tifffile.TiffWriter(data := io.BytesIO()) as raw:
        raw.write(picture[::4, ::4], subfiletype=1, subifds=1, extratags=tags)
        raw.write(picture[..., 0].astype(np.uint16) * 200, photometric=32803)
    return data.getvalue()


def saved(picture, kind, **options):
    Image.fromarray(picture).save(data := io.BytesIO(), kind, **options)
    return data.getvalue()


REFUSED = {
    "dng": (lambda p: raw_tiff(p, (50706, 1, 4, (1, 4, 0, 0), True)), "camera's raw file"),
    "nef": (raw_tiff, "camera's raw file"),
    "cr2": (lambda p: b"II*\0\x10\0\0\0CR\x02\0" + bytes(99), "camera's raw file"),
    "cr3": (lambda p: b"\0\0\0\x18ftypcrx " + bytes(99), "camera's raw file"),
    "orf": (lambda p: b"IIRO\x08" + bytes(99), "camera's raw file"),
    "heic": (lambda p: b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(99), "HEIC format"),
    "avif": (lambda p: b"\0\0\0\x18ftypmif1\0\0\0\0mif1avif" + bytes(99), "AVIF format"),
    "psd": (lambda p: struct.pack(">4sH6xHIIHH", b"8BPS", 1, 3, 1, 1, 8, 3), "PSD format"),
    "gif": (lambda p: saved(p, "GIF"), "GIF format"),
    "pdf": (lambda p: saved(p, "PDF"), "PDF format"),
    "float": (lambda p: saved(p[..., 0].astype(np.float32), "TIFF"), "at up to 16 bits"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_what_is_not_read_is_refused_by_its_name(restore, picture, kind):
    make, cause = REFUSED[kind]
    Path("wall.tif").write_bytes(make(picture))
    with pytest.raises(InputError, match=f"wall.tif .*{cause}"):
        restore("wall.tif")


def test_a_project_that_was_made_of_a_thumbnail_still_opens(restore, picture, monkeypatch):
    Path("wall.dng").write_bytes(raw_tiff(picture))
    with monkeypatch.context() as before:
        before.setattr("engine.imaging.tiffs._refuse_previews", lambda *_: None)
        Project.create(Path("project"), Path("wall.dng"))
    path, _ = export(OpenProject(Project(Path("project"))), "restored", Path())
    assert np.array_equal(pixels_in(path), picture[::4, ::4])


def test_a_preview_is_not_taken_for_the_picture(restore, picture):
    with tifffile.TiffWriter("wall.tif") as tiff:
        tiff.write(picture, subfiletype=1)
        tiff.write(np.tile(picture, (2, 2, 1)))
    with pytest.raises(InputError, match="starts with a preview"):
        restore("wall.tif")


def test_an_unknown_compression_is_named(restore, picture):
    tifffile.imwrite("wall.tif", picture)
    retagged("wall.tif", Compression=34661)
    with pytest.raises(InputError, match="TIFF compression 34661"):
        restore("wall.tif")
