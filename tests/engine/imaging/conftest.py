import pytest
from PIL import Image

import engine


@pytest.fixture
def mask_file(tmp_path, mask):
    Image.fromarray(mask).save(tmp_path / "mask.png")
    return tmp_path / "mask.png"


@pytest.fixture
def restore(tmp_path, monkeypatch, mask_file):
    """Works in the test's own folder, and gives the result's path and what it lacks."""
    monkeypatch.chdir(tmp_path)
    return lambda picture, output=None: engine.restore_file(picture, mask_file, output, "telea")


@pytest.fixture
def filled(picture, mask):
    """What a clean file gives."""
    return engine.restore(picture, mask, "telea")
