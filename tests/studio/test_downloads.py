"""Which studio may download a model. The Hub is a stand-in on loopback."""

import pyvips
from starlette.applications import Starlette
from starlette.testclient import TestClient

from studio.web.app import PREFIX, mount
from studio.web.hosting.storage import Storage
from studio.web.sessions.studio import Studio
from tests.engine.networks.test_lama_onnx import requests as requests
from tests.studio.test_routes import DAB, add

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
