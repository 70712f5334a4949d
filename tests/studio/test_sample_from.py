from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import engine
from tests.xmp import xmp_of

ONE = "restore walls/a.png --mask masks/a.png --model patch"
ALL = "restore walls --mask masks --model patch"


@pytest.fixture
def area(intonaco, mask):
    area = np.zeros_like(mask)
    area[60:] = True
    Path("areas").mkdir()
    for name, pixels in {"a": area, "b": ~area}.items():
        Image.fromarray(pixels).save(f"areas/{name}.png")
    return area


def test_the_command_and_both_functions_agree(intonaco, picture, mask, area):
    assert intonaco(f"{ONE} --sample-from areas/a.png -o out.png")[0] == 0
    path, _ = engine.restore_file(
        "walls/a.png", "masks/a.png", model="patch", sample_from="areas/a.png"
    )
    expected = engine.restore(picture, mask, "patch", sample_from=area)
    assert (expected != engine.restore(picture, mask, "patch")).any()
    for each in (Path("out.png"), path):
        assert (np.asarray(Image.open(each)) == expected).all()
        assert b"sampling limits" in xmp_of(each)


def test_a_folder_takes_one_area_or_one_each_and_redoes_what_they_change(
    intonaco, picture, mask, area
):
    assert intonaco(f"{ALL} --sample-from areas/a.png -o out")[1].count("Wrote") == 2
    said = intonaco(f"{ALL} --sample-from areas -o out")[1]
    assert "Skipped a.png" in said and said.count("Wrote") == 1
    expected = engine.restore(picture, mask, "patch", sample_from=~area)
    assert (np.asarray(Image.open("out/b.png")) == expected).all()
    assert intonaco(f"{ALL} -o out")[1].count("Wrote") == 2


def test_an_area_that_lies_among_the_pictures_is_not_one_of_them(intonaco, area):
    Path("areas/a.png").rename("walls/area.png")
    status, said, complaints = intonaco(f"{ALL} --sample-from walls/area.png -o out")
    assert (status, said.count("Wrote"), "area.png" in complaints) == (0, 2, False)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"{ONE} --sample-from areas/a.png -o areas/a.png --overwrite", "is an input"),
        (f"{ALL} --sample-from areas -o areas --overwrite", "holds the inputs"),
        (f"{ALL} --sample-from areas/b.png -o areas --overwrite", "is an input"),
        (f"{ONE} --sample-from masks/b.png", "b.png: The sampling area is wholly damaged"),
        (f"{ONE} --sample-from black.png", "black.png: The sampling area is empty"),
        (f"{ONE} --sample-from small.png", "small.png is 9×9 px"),
        (f"{ONE} --sample-from missing.png", "missing.png"),
        (f"{ONE} --sample-from areas", "areas"),
    ],
)
def test_refusals(intonaco, area, command, message):
    Image.fromarray(np.zeros_like(area)).save("black.png")
    Image.fromarray(area[:9, :9]).save("small.png")
    status, _, complaint = intonaco(command)
    assert status == 1 and message in complaint
    assert (np.asarray(Image.open("areas/b.png")) == ~area).all()
    assert not Path("walls/a-restored.png").exists()
