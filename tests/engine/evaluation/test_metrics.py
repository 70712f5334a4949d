import numpy as np
import pytest
from skimage import color, metrics

from engine.evaluation.metrics import ciede2000, psnr, ssim
from engine.imaging.colour import SRGB


@pytest.fixture(params=[np.uint8, np.uint16])
def pair(request, picture):
    peak = np.iinfo(request.param).max
    intact = picture * (peak / 255)
    noisy = intact + np.random.default_rng(0).normal(0, peak / 20, intact.shape)
    return noisy.clip(0, peak).astype(request.param), intact.astype(request.param)


def test_psnr(pair, mask):
    noisy, intact = pair
    assert psnr(*pair) == pytest.approx(metrics.peak_signal_noise_ratio(intact, noisy))
    assert psnr(*pair, mask) == pytest.approx(
        metrics.peak_signal_noise_ratio(intact[mask], noisy[mask])
    )


def test_ssim(pair, mask):
    whole, by_pixel = metrics.structural_similarity(
        *pair,
        data_range=np.iinfo(pair[0].dtype).max,
        channel_axis=2,
        gaussian_weights=True,
        use_sample_covariance=False,
        full=True,
    )
    assert ssim(*pair) == pytest.approx(whole)
    assert ssim(*pair, mask) == pytest.approx(by_pixel[mask].mean())


def test_ciede2000():
    first, second = np.random.default_rng(0).uniform([0, -100, -100], 100, (2, 2000, 3))
    first[:50, 1:] = 0
    assert ciede2000(first, second) == pytest.approx(color.deltaE_ciede2000(first, second))


def test_lab(picture):
    assert np.abs(SRGB.to_lab(picture) - color.rgb2lab(picture)).max() < 0.1
