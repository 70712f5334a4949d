"""Written and read back by exiftool, so that neither side is our own code."""

import json
import shutil
import struct
import subprocess
from itertools import pairwise

import numpy as np
import pytest
import tifffile
from PIL import Image

import engine

pytestmark = pytest.mark.skipif(not shutil.which("exiftool"), reason="needs exiftool")
PHOTOGRAPHER = {
    "EXIF:Artist": "Fotógrafa 摄影",
    "EXIF:Make": "Camera",
    "EXIF:ISO": 200,
    "XMP:Rights": "© 壁画 <&>",
    "IPTC:City": "Dunhuang",
    "IPTC:By-line": "Nouette",
}


def tags(path):
    return json.loads(subprocess.check_output(["exiftool", "-json", "-G", path]))[0]


@pytest.fixture
def restored(tmp_path, picture, mask):
    def restored(source, output, model):
        if not (tmp_path / source).exists():
            Image.fromarray(picture).save(tmp_path / source)
            fields = PHOTOGRAPHER | {"XMP:DigitalSourceType": "digitalCapture"}
            subprocess.check_output(
                ["exiftool", *(f"-{k}={v}" for k, v in fields.items()), tmp_path / source]
            )
        Image.fromarray(mask).save(tmp_path / "mask.png")
        return tags(
            engine.restore_file(tmp_path / source, tmp_path / "mask.png", tmp_path / output, model)[
                0
            ]
        )

    return restored


@pytest.mark.parametrize("source", ["in.jpg", "in.tif", "in.png"])
@pytest.mark.parametrize("output", ["out.jpg", "out.tif", "out.png"])
def test_provenance_joins_the_photographers_fields(restored, source, output):
    found = restored(source, output, "swift")
    assert found["XMP:DigitalSourceType"].endswith("/compositeWithTrainedAlgorithmicMedia")
    assert (found["XMP:Model"], len(found["XMP:Weights"])) == ("swift", 64)
    assert found["XMP:Version"] == engine.__version__
    assert {name: found.get(name) for name in PHOTOGRAPHER} == PHOTOGRAPHER


def test_a_network_is_declared_only_if_one_was_ever_used(restored):
    assert restored("in.png", "once.png", "telea")["XMP:DigitalSourceType"].endswith("/composite")
    restored("once.png", "twice.png", "swift")
    found = restored("twice.png", "thrice.png", "patch")
    assert found["XMP:DigitalSourceType"].endswith("TrainedAlgorithmicMedia")
    assert found["XMP:Model"] == "telea, swift, patch"


def test_iptc_is_in_tiffs_own_tag_however_often_it_is_restored(restored, tmp_path):
    restored("in.jpg", "once.tif", "telea")
    found = restored("once.tif", "twice.tif", "telea")
    assert {name: found.get(name) for name in PHOTOGRAPHER} == PHOTOGRAPHER
    with tifffile.TiffFile(tmp_path / "twice.tif") as tiff:
        assert b"\x1c\x02\x5a\0\x08Dunhuang" in tiff.pages[0].tags[33723].value


def test_webp_keeps_exif_in_any_script(restored):
    found = restored("in.tif", "out.webp", "telea")
    assert (found["EXIF:Artist"], found["EXIF:ISO"]) == ("Fotógrafa 摄影", 200)


def camera_exif(make, signature, entry, value, order):
    """With a maker's note of one entry, whose offset counts from the start of the block."""
    note_at = 900
    note = (
        signature + struct.pack(f"{order}HHHII4x", 1, *entry, note_at + len(signature) + 18) + value
    )
    start = (b"II*\0" if order == "<" else b"MM\0*") + struct.pack(f"{order}I", 8)
    first = struct.pack(f"{order}HHHIIHHII4x", 2, 0x010F, 2, len(make), 60, 0x8769, 4, 1, 38)
    exif = struct.pack(f"{order}HHHII4x", 1, 0x927C, 7, len(note), note_at)
    return (
        b"Exif\0\0" + ((start + first + exif).ljust(60, b"\0") + make).ljust(note_at, b"\0") + note
    )


@pytest.mark.parametrize("order", "<>")
def test_a_makers_note_survives_every_move(restore, picture, order):
    focal = struct.pack(f"{order}4H", 2, 213, 300, 200)
    cameras = {
        "canon": (b"Canon\0", b"", (2, 3, 4), focal),
        "panasonic": (b"Panasonic\0", b"Panasonic\0\0\0", (0x51, 2, 8), b"Summilux"),
    }
    for name, camera in cameras.items():
        Image.fromarray(picture).save(f"{name}.jpg", exif=camera_exif(*camera, order))
        chain = [f"{name}.jpg", *(f"{name}-out.{end}" for end in ("png", "tif", "webp", "jpg"))]
        for source, output in pairwise(chain):
            assert set(restore(source, output)[1]) <= {"the exact pixel values"}
    command = [
        "exiftool",
        "-json",
        "-MakerNotes:FocalLength",
        "-MakerNotes:LensType",
        "-Warning",
        ".",
    ]
    found = [list(each.values())[1:] for each in json.loads(subprocess.check_output(command))]
    assert sorted(filter(None, found)) == [["213 mm"]] * 5 + [["Summilux"]] * 5


def test_a_note_that_points_outside_itself_is_named(restore, picture):
    exif = camera_exif(b"Canon\0", b"", (2, 3, 400), bytes(8), "<") + bytes(800)
    Image.fromarray(picture).save("wall.jpg", exif=exif)
    assert restore("wall.jpg")[1] == ["part of the maker note"]


@pytest.mark.parametrize("output", ["out.png", "out.tif", "out.jpg", "out.webp"])
def test_a_turned_picture_states_its_new_size(restore, picture, output):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x011A: 100, 0x011B: 200, 0x8769: {0xA002: 120, 0xA003: 160}})
    Image.fromarray(np.rot90(picture)).save("wall.jpg", exif=exif)
    found = tags(restore("wall.jpg", output)[0])
    names = "ExifImageWidth", "ExifImageHeight", "XResolution", "YResolution"
    assert [found[f"EXIF:{name}"] for name in names] == [160, 120, 200, 100]
