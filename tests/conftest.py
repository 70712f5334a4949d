from functools import cache

import numpy as np
import pytest
from hypothesis import settings

from engine.datasets.doric.folders import render_temples
from engine.datasets.ornament import paint_example
from engine.networks.vgg import VggFeatures

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=20, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def frieze():
    """An intact painted wall, 800 × 1200."""
    pixels = paint_example("lotus-frieze").intact
    pixels.flags.writeable = False
    return pixels


@pytest.fixture
def picture(frieze):
    return frieze[200:320, 100:260].copy()


@pytest.fixture
def mask(picture):
    mask = np.zeros(picture.shape[:2], bool)
    mask[30:44, 20:90] = mask[:, 120:123] = mask[-9:, :15] = True
    return mask


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("INTONACO_HOME", str(folder))
    return folder


@pytest.fixture
def untrained_vgg(monkeypatch):
    """So that nothing is downloaded."""
    vgg = _small_vgg()
    monkeypatch.setattr("engine.training.murals.VggFeatures", lambda *_: vgg)


@cache
def _small_vgg():
    return VggFeatures("vgg11", 2, pretrained=False)


@pytest.fixture(scope="session")
def renders(tmp_path_factory):
    """One temple of each plan, from a seed that no shipped network has seen."""
    folder = tmp_path_factory.mktemp("renders")
    render_temples(folder, temples=4, views=1, size=192, seed=7)
    return folder
