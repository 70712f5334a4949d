import json
from pathlib import Path

import pytest

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


@pytest.fixture
def run(tmp_path, monkeypatch, untrained_vgg):
    """The first cell of code holds the settings, which `tiny` then replaces."""
    monkeypatch.chdir(tmp_path)

    def run(name, **tiny):
        cells = json.loads((NOTEBOOKS / f"{name}.ipynb").read_text("utf-8"))["cells"]
        settings, *rest = ("".join(c["source"]) for c in cells if c["cell_type"] == "code")
        names = {}
        exec(settings, names)
        assert tiny.keys() <= names.keys()
        names |= tiny
        for source in rest:
            exec(source, names)
        return names

    return run


def test_restore_a_wall(run):
    names = run("restore-a-wall", SIDE=320)
    for fill in names["fills"].values():
        assert ((fill != names["damaged"]).any(axis=2) <= names["mask"]).all()
        assert (fill != names["damaged"]).any()


def test_train_and_ablate(run):
    scores = run("train-and-ablate", STEPS=2, BATCH=2)["scores"]
    assert list(scores) == ["full", "convblock", "pixel-discriminator"]
    assert scores["full"] != scores["convblock"]
    assert min(scores.values()) > 12


def test_temples(run):
    tables = run("temples", TEMPLES=2, VIEWS=1, SIZE=96, STEPS=1, BATCH=2)["tables"]
    assert all(f"Table {number}." in tables.markdown() for number in range(2, 6))
