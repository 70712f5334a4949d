import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from gradio_client import Client, handle_file
from PIL import Image

import engine
from engine.networks.catalogue import weights_of
from tests.studio.hub import Hub
from tests.studio.server import ROOT, Server

# As on ZeroGPU, CUDA seems to be there, but only a decorated function may use it.
SPACES = """
import functools, sys
assert "torch" not in sys.modules
import torch
torch.cuda.is_available = lambda: True
moved = torch.nn.Module.to
def to(module, device, **options):
    module.on_gpu = str(device).startswith("cuda")
    return module if module.on_gpu else moved(module, device, **options)
torch.nn.Module.to = to
def GPU(duration):
    def decorate(function):
        def call(*arguments):
            open("gpu-was-lent", "w").close()
            return function(*arguments)
        return call
    return decorate
"""


@pytest.fixture
def hub():
    with Hub() as hub:
        yield hub
        hub.shutdown()


@pytest.fixture
def intonaco(hub, tmp_path):
    others = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    ours = {
        "HF_ENDPOINT": hub.url,
        "HF_HOME": str(tmp_path / "hf"),
        "HF_TOKEN": "hf_test",
        "HF_HUB_DISABLE_XET": "1",
        "PYTHONPATH": str(ROOT),
    }

    def run(*arguments, typed=""):
        command = [sys.executable, "-m", "studio", *arguments]
        done = subprocess.run(
            command,
            cwd=tmp_path,
            env=others | ours,
            input=typed,
            text=True,
            capture_output=True,
            start_new_session=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_weights_are_published_privately_and_load_again(intonaco, hub, tmp_path, picture, mask):
    Image.fromarray(picture).save(tmp_path / "wall.png")
    Image.fromarray(mask).save(tmp_path / "mask.png")
    assert "hf://owner/name" in intonaco("publish", weights_of("dunhuang-mish"), "owner/name")
    assert hub.posts["create"].get("private") or hub.posts["create"]["visibility"] == "private"
    intonaco("restore", "wall.png", "--mask", "mask.png", "--model", "hf://owner/name")
    expected = engine.restore(picture, mask, "dunhuang", "mish")
    assert (np.asarray(Image.open(tmp_path / "wall-restored.png")) == expected).all()


def test_a_published_space_runs_from_its_own_files_on_zero_gpu(intonaco, hub, tmp_path, renders):
    ruin = min(renders.glob("*/*/degree3.png"))
    intonaco(
        "publish-space",
        "owner/studio",
        "--zero-gpu",
        "--password",
        "--examples",
        ruin.parent,
        typed="lime\nlime\n",
    )
    front = yaml.safe_load(hub.files["README.md"].decode().split("---")[1])
    assert (front["sdk"], front["app_file"], front["python_version"]) == (
        "gradio",
        "app.py",
        "3.12",
    )
    assert len(front["short_description"]) <= 60
    assert hub.posts["create"]["hardware"] == "zero-a10g"
    assert hub.posts["hardware"] == {"flavor": "zero-a10g"}  # for a Space that was there already
    assert hub.posts["secrets"] == {"key": "INTONACO_PASSWORD", "value": "lime"}
    assert (
        b"pytest" not in hub.files["requirements.txt"]
        and b"torch<2.12" in hub.files["requirements.txt"]
    )

    space = tmp_path / "space"
    for name, content in (hub.files | {"spaces.py": SPACES.encode()}).items():
        Path(space, name).parent.mkdir(parents=True, exist_ok=True)
        Path(space, name).write_bytes(content)
    with Server(
        tmp_path / "home", ["app.py"], space, SPACE_ID="owner/studio", SPACES_ZERO_GPU="true"
    ) as server:
        examples = server.visitor().get("/library").json()["examples"]
        assert "degree3.png" in [each["name"] for each in examples]
        client = Client(server.url, download_files=tmp_path, analytics_enabled=False)
        client.predict(handle_file(ruin), api_name="/detect")
        assert not (space / "gpu-was-lent").exists()
        rebuilt = client.predict(handle_file(ruin), api_name="/reconstruct")
    assert (space / "gpu-was-lent").exists()
    assert (
        np.asarray(Image.open(rebuilt)) == engine.reconstruct(np.asarray(Image.open(ruin)))
    ).all()
