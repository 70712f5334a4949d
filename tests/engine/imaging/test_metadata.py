"""Written and read back by exiftool, so that neither side is our own code."""

import json
import shutil
import subprocess

import pytest
from PIL import Image

import engine

pytestmark = pytest.mark.skipif(not shutil.which("exiftool"), reason="needs exiftool")
PHOTOGRAPHER = {
    "EXIF:Artist": "Fotógrafa 摄影",
    "EXIF:Make": "Camera",
    "EXIF:ISO": 200,
    "XMP:Rights": "© 壁画 <&>",
    "IPTC:City": "Dunhuang",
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
