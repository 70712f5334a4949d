import io
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx
import numpy as np
import pytest
from PIL import Image

from engine.imaging.formats import encode
from engine.projects.edits import FIRST_CLASS


def dab(client, project, number):
    place = (5 + number % 100 * 10, 5 + number // 100 * 10)
    command = {"kind": "brush", "points": [place], "radius": 2, "layer": FIRST_CLASS}
    return client.post(f"{project}/commands", json={"id": str(number), "command": command})


def dabs_in(client, project):
    name = client.post(f"{project}/exports/mask").json()["name"]
    mask = np.asarray(
        Image.open(io.BytesIO(client.get(f"{project}/download", params={"name": name}).content))
    )
    return set(np.flatnonzero(mask[5::10, 5:1000:10]))


@pytest.fixture
def opened(server, frieze):
    client = server.visitor()
    state = client.post(
        "/projects?name=wall.png", content=encode(np.tile(frieze, (3, 2, 1)))
    ).json()
    return client, f"/projects/{state['id']}"


@pytest.mark.parametrize(
    "headers", [{"Host": "elsewhere.example"}, {"Sec-Fetch-Site": "cross-site"}]
)
def test_a_local_studio_answers_only_its_own_page(server, headers):
    assert server.visitor().get("/library", headers=headers).status_code == 403
    assert httpx.get(f"{server.url}gradio_api/info", headers=headers).status_code == 403


def test_a_kill_during_saves_and_an_export_loses_nothing_acknowledged(server, opened):
    acknowledged = set()

    def keep_saving():
        for number in count():
            dab(*opened, number).raise_for_status()
            acknowledged.add(number)

    client, project = opened
    with ThreadPoolExecutor(2) as pool:
        jobs = pool.submit(keep_saving), pool.submit(client.post, f"{project}/exports/restored")
        while not acknowledged or (client.get(f"{project}/progress").json() or 0) < 0.5:
            assert not jobs[1].done()
            time.sleep(0.005)
        server.kill()
    assert all(isinstance(job.exception(), httpx.TransportError) for job in jobs)
    server.start()
    assert "export it again" in client.get(f"{project}/download?name=wall-restored.png").text
    assert acknowledged <= dabs_in(*opened)


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")
def test_a_full_disk_is_explained_and_loses_nothing(server, opened, frieze):
    from resource import RLIM_INFINITY, RLIMIT_FSIZE, prlimit

    client, project = opened
    dab(*opened, 0)
    projects = len(client.get("/library").json()["projects"])
    prlimit(
        server.process.pid, RLIMIT_FSIZE, (200, RLIM_INFINITY)
    )  # half way through the next edit
    try:
        refused = [
            dab(*opened, 1),
            client.post(f"{project}/exports/project"),
            client.post("/projects?name=b.png", content=encode(frieze)),
        ]
    finally:
        prlimit(server.process.pid, RLIMIT_FSIZE, (RLIM_INFINITY, RLIM_INFINITY))
    assert all(each.status_code == 507 and "Free some space" in each.text for each in refused)
    assert len(client.get("/library").json()["projects"]) == projects
    dab(*opened, 2).raise_for_status()
    assert dabs_in(*opened) == {0, 2}
