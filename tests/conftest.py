import numpy as np
import pytest
from hypothesis import settings

from engine.datasets.ornament import paint_example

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
