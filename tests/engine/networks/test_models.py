"""The table of models."""

import subprocess
import sys

import numpy as np
import pytest

import engine
from engine.files import checksum
from engine.networks import models
from engine.networks.blueprints import Blueprint
from engine.networks.catalogue import blender_checksum_of, shipped_weights
from engine.networks.inpainter import Inpainter
from engine.networks.loading import precision_of
from engine.networks.models import Model, Task
from engine.networks.weights import save_generator


class Whitewash(Inpainter):
    def __init__(self, blueprint):
        super().__init__()

    def paint(self, picture, hole):
        return picture + hole


def test_a_new_architecture_needs_only_its_row(tmp_path, monkeypatch, picture, mask):
    blueprint, weights = Blueprint("whitewash", (1,)), tmp_path / "white.safetensors"
    save_generator(Whitewash(blueprint), blueprint, weights)
    with pytest.raises(engine.InputError, match="no architecture named whitewash"):
        engine.restore(picture, mask, weights)
    row = Model("white", Task.INPAINTING, f"{__name__}:Whitewash", architecture="whitewash")
    monkeypatch.setattr(models, "_ROWS", [*models._ROWS, row])
    assert np.all(engine.restore(picture, mask, weights)[mask] == 255)


def test_the_table_says_which_blender_and_precision_made_a_fill():
    blender = checksum(shipped_weights("blender"))
    assert blender_checksum_of("swift") == blender_checksum_of(shipped_weights("swift")) == blender
    assert {blender_checksum_of(name) for name in ("patch", "telea", "dunhuang")} == {None}
    assert [precision_of(name) for name in ("patch", "dunhuang")] == [None, "fp32"]


def test_listing_models_needs_no_torch():
    listing = "from engine.networks.catalogue import studio_models; assert studio_models()"
    check = f"import sys; {listing}; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "False"
