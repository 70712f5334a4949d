import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import engine
from engine.evaluation.bootstrap import interval
from engine.evaluation.temple_scores import UNTOUCHED, Scored
from engine.evaluation.temple_tables import TempleTables
from engine.networks.blueprints import ACTIVATIONS
from tests.xmp import xmp_of


def pictures(renders, state):
    return [np.asarray(Image.open(path)) for path in sorted(renders.glob(f"*/*/{state}.png"))]


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_a_ruin_gains_and_a_complete_temple_is_left_alone(renders, activation):
    for ruin, complete in zip(
        pictures(renders, "degree3"), pictures(renders, "complete"), strict=True
    ):
        rebuilt = engine.reconstruct(ruin, activation)
        assert engine.ssim(rebuilt, complete) > engine.ssim(ruin, complete) + 0.01
        assert (rebuilt == ruin).all(axis=2).mean() > 0.4
        assert engine.ssim(engine.reconstruct(complete, activation), complete) > 0.98


@given(
    st.integers(1, 700), st.integers(1, 700), st.sampled_from(["L", "RGB", "RGBA"]), st.booleans()
)
def test_any_size_and_depth_comes_back_alike(renders, width, height, mode, deep):
    ruin = np.asarray(
        Image.fromarray(pictures(renders, "degree2")[0]).resize((width, height)).convert(mode)
    )
    ruin = ruin * np.uint16(257) if deep else ruin
    rebuilt = engine.reconstruct(ruin)
    assert (rebuilt.shape, rebuilt.dtype) == (ruin.shape, ruin.dtype)
    assert (np.atleast_3d(rebuilt)[..., 3:] == np.atleast_3d(ruin)[..., 3:]).all()


def test_a_file_says_that_it_is_hypothetical(renders, tmp_path):
    path, lost = engine.reconstruct_file(
        min(renders.glob("*/*/degree3.png")), tmp_path / "out.png", "mish"
    )
    assert lost == []
    for word in (b"hypothetical reconstruction", b"temples-mish", b"TrainedAlgorithmicMedia"):
        assert word in xmp_of(path)


def test_views_of_one_temple_are_resampled_together():
    values, temples = [1.0] * 50 + [-0.5] * 50, ["a"] * 50 + ["b"] * 50
    assert interval(values).excludes_zero
    assert interval(values, temples) == (0.25, -0.5, 1.0)


def test_the_tables_hold_means_spreads_and_gains():
    rows = [
        Scored(temple, "000-frontal", "degree1", model, {"ssim": ssim})
        for temple, scores in [("a", (90, 93, 92)), ("b", (80, 81, 80))]
        for model, ssim in zip([UNTOUCHED, "first", "second"], scores, strict=True)
    ]
    text = TempleTables(rows).markdown()
    assert "| frontal | 85.00 ± 5.00 |" in text
    assert "| first | 2.00 ± 1.00 |" in text
    assert "| second | -1.00 (-1.00 to -1.00) | yes |" in text


def test_what_is_built_against_a_transparent_sky_is_opaque(renders):
    ruin = np.dstack([pictures(renders, "degree3")[0], np.full((192, 192), 255, np.uint8)])
    ruin[:70] = 0
    rebuilt = engine.reconstruct(ruin)
    assert rebuilt[:70, :, 3].max() > 200
    assert (rebuilt[70:, :, 3] == 255).all()
