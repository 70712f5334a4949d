"""The rule on overwriting."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import engine
from engine.datasets.packing import pack_murals, pack_result
from engine.datasets.packs import read_pack
from engine.errors import InputError
from engine.results import Result

SUFFIXES = [".png", ".tif", ".jpg", ".webp"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, picture, mask):
    monkeypatch.chdir(tmp_path)
    for name, pixels in {"wall.png": picture, "wall.jpg": picture, "mask.png": mask}.items():
        Image.fromarray(pixels).save(name)


def restore(output=None, picture="wall.png", model="telea", **options):
    return engine.restore_file(picture, "mask.png", output, model, **options)[0]


def assert_refused(path, write, cause):
    before = Path(path).read_bytes()
    with pytest.raises(InputError, match=f"{cause}.*overwrite=True"):
        write()
    assert Path(path).read_bytes() == before


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_our_own_result_is_replaced_wherever_it_has_been_moved(suffix):
    first = restore(f"out{suffix}").read_bytes()
    shutil.copyfile(f"out{suffix}", f"moved{suffix}")
    shutil.copyfile("wall.png", "renamed.png")
    assert restore(f"moved{suffix}", "renamed.png", finish="neutral").read_bytes() != first


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("touch", ["a byte", "an ending", "an editor"])
def test_a_result_that_was_touched_is_the_users(suffix, touch):
    path = restore(f"out{suffix}")
    data, times = bytearray(path.read_bytes()), path.stat()
    data[len(data) // 2] ^= touch == "a byte"
    path.write_bytes(data + b"caption" * (touch == "an ending"))
    if touch == "an editor":
        with Image.open(path) as image:
            image.copy().save(path, xmp=image.info["xmp"])
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert_refused(path, lambda: restore(path), "not an untouched result")
    assert restore(path, overwrite=True) == restore(path)


def test_an_unrelated_picture_stays(picture):
    Image.fromarray(~picture).save("other.tif")
    assert_refused("other.tif", lambda: restore("other.tif"), "not an untouched")
    assert_refused("other.tif", lambda: engine.reconstruct_file("wall.png", "other.tif"), "not an")


def test_two_pictures_share_no_result():
    assert_refused(restore(), lambda: restore(picture="wall.jpg"), "another input")


def test_a_result_of_a_result_is_not_the_first_ones():
    twice = restore("twice.png", restore())
    assert_refused(twice, lambda: restore(twice), "another input")


def test_an_input_stays_even_with_overwrite():
    Path("link.png").symlink_to("wall.png")
    for output in ("wall.png", "mask.png", "link.png"):
        with pytest.raises(InputError, match="never overwritten"):
            restore(output, overwrite=True)


def test_a_file_that_is_saved_during_the_work_stays():
    with pytest.raises(InputError, match="not an untouched"):
        restore("out.png", progress=lambda done: Path("out.png").write_text("mine"))
    assert Path("out.png").read_text() == "mine"
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize("name", ["report.html", "tables.md", "scores.csv"])
def test_text_is_known_again_too(name):
    def write(text):
        with Result(Path(name), ("job", Path("wall.png"))).writing() as draft:
            draft.write_text(text)

    write("first\n")
    write("second\n")
    assert Path(name).read_text().startswith("second\n")
    assert name != "scores.csv" or Path(name).read_text() == "second\n"
    Path(name).write_text(Path(name).read_text().replace("second", "edited"))
    assert_refused(name, lambda: write("third"), "not an untouched")


def test_a_pack_is_replaced_only_by_one_of_the_same_pictures():
    def pack():
        with pack_result(Path(), Path("walls.safetensors")).writing() as draft:
            pack_murals(Path(), draft, print)

    pack()
    pack()
    assert len(read_pack(Path("walls.safetensors")).pictures) == 3
    Path("wall.jpg").unlink()
    assert_refused("walls.safetensors", pack, "another input")


def test_no_temple_is_rendered_if_one_would_be_replaced():
    engine.render_temples("renders", 1, 1, 32)
    engine.render_temples("renders", 1, 1, 32)
    complete, *_, last = sorted(Path("renders").glob("*/*/*.png"))
    assert_refused(last, lambda: engine.render_temples("renders", 1, 1, 48), "another input")
    complete.unlink()
    Image.new("RGB", (8, 8)).save(last)
    assert_refused(last, lambda: engine.render_temples("renders", 1, 1, 32), "not an untouched")
    assert not complete.exists()
    engine.render_temples("renders", 1, 1, 32, overwrite=True)
    assert np.shape(Image.open(last)) == (32, 32, 3)


@pytest.mark.parametrize("name", ["wall.png", "mask.png"])
def test_an_input_stays_behind_a_folder_that_is_yet_to_be_made(name):
    before = Path(name).read_bytes()
    with pytest.raises(InputError, match="is an input"):
        restore(f"new/../{name}", overwrite=True)
    assert Path(name).read_bytes() == before


def test_a_file_in_the_place_of_a_folder_is_named():
    with pytest.raises(InputError, match=r"wall\.jpg is a file"):
        restore("wall.jpg/results/out.png")
