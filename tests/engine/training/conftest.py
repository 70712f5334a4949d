import pytest
from PIL import Image

from engine.datasets.packing import pack_murals


@pytest.fixture
def pack(tmp_path, picture, untrained_vgg):
    (tmp_path / "walls").mkdir()
    Image.fromarray(picture).save(tmp_path / "walls/one.png")
    (tmp_path / "walls/broken.png").write_text("no picture")
    skipped = []
    assert pack_murals(tmp_path / "walls", tmp_path / "pack", skipped.append) == len(skipped) == 1
    return tmp_path / "pack"
