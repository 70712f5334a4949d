"""Which studio may download a model. The Hub is a stand-in on loopback."""

from pathlib import Path

import pyvips
from huggingface_hub import constants
from starlette.applications import Starlette
from starlette.testclient import TestClient

from engine.languages import catalogue
from engine.networks.catalogue import own_models
from engine.networks.models import MODELS
from studio.web.app import PREFIX, mount
from studio.web.hosting.storage import Storage
from studio.web.sessions.studio import Studio
from tests.engine.networks.test_lama_onnx import onnx_file
from tests.engine.networks.test_lama_onnx import requests as requests
from tests.studio.test_routes import DAB, add
from tests.xmp import xmp_of

LAMA = {"id": "2", "command": {"kind": "configure", "model": "lama"}}


def marked_project(client, picture):
    project = add(client, pyvips.Image.new_from_array(picture, interpretation="srgb"))
    client.post(f"{project}/commands", json=DAB)
    return project


def test_the_local_studio_downloads_lama_for_its_first_fill(client, picture, requests):
    project = marked_project(client, picture)
    assert "lama" in client.get("/library").json()["models"]
    assert client.post(f"{project}/commands", json=LAMA).is_success and not requests
    client.post(f"{project}/commands", json={"id": "3", "command": {"kind": "restore"}})
    assert client.post(f"{project}/fill").json()["filled"] and requests


def test_a_hosted_visitor_cannot_start_a_download(tmp_path, picture, requests):
    studio = Studio(tmp_path, [], Storage(tmp_path / "visitors", tmp_path / "api"))
    base = f"http://127.0.0.1{PREFIX}/visitors/{'a' * 32}"
    client = TestClient(Starlette(routes=[mount(studio)]), base_url=base)
    project = marked_project(client, picture)
    assert "lama" not in client.get("/library").json()["models"]
    for answer in (
        client.post(f"{project}/commands", json=LAMA),
        client.post(f"{project}/model-runs?model=lama"),
    ):
        assert "no model named lama" in answer.text
    assert not requests


def test_replaying_a_project_downloads_its_model(client, picture, requests, intonaco):
    project = marked_project(client, picture)
    client.post(f"{project}/commands", json=LAMA)
    name = client.post(f"{project}/exports/project").json()["name"]
    Path(name).write_bytes(client.get(f"{project}/download", params={"name": name}).content)
    assert intonaco(f"export {name} -o mask.png --kind mask")[0] == 0 and not requests
    assert intonaco(f"replay {name} -o replayed.png")[0] == 0
    assert b'Model="lama"' in xmp_of("replayed.png")


def test_offline_the_studio_gives_advice_that_works(
    client, picture, requests, intonaco, monkeypatch
):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    project = marked_project(client, picture)
    client.post(f"{project}/commands", json=LAMA)
    advice = client.post(f"{project}/exports/restored").json()["detail"]
    repository, name = MODELS["lama"].weights
    assert advice.replace(name, "{0}").replace(repository, "{1}") in catalogue("es")
    assert "`intonaco models --add`" in advice
    Path(name).write_bytes(onnx_file())
    assert intonaco(f"models --add {name}")[0] == 0
    (added,) = own_models()
    client.post(
        f"{project}/commands", json={"id": "3", "command": {"kind": "configure", "model": added}}
    )
    assert client.post(f"{project}/exports/restored").is_success
