import multiprocessing
import os
from pathlib import Path

import pytest
from PIL import Image

import engine


def watched(output):
    shares = []
    path, _ = engine.restore_file("wall.png", "mask.png", output, "telea", progress=shares.append)
    return path, shares[-1]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_pool_works_after_a_call_in_its_parent(tmp_path, monkeypatch, picture, mask):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(picture).save("wall.png")
    Image.fromarray(mask).save("mask.png")
    watched("parent.png")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(watched, ["child.png"]).get(120) == (Path("child.png"), 1)
        with pytest.raises(engine.InputError, match="never overwritten"):
            pool.apply_async(engine.restore_file, ["wall.png", "mask.png", "wall.png"]).get(120)
    assert Path("child.png").read_bytes() == Path("parent.png").read_bytes()
