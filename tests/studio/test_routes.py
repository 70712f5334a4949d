import io

import numpy as np
import pytest
import pyvips
from PIL import Image

from engine.projects.edits import FIRST_CLASS
from engine.projects.open_project import OpenProject
from engine.projects.project import Project
from studio.web.responses.problems import CancelledError
from studio.web.sessions.murals import MuralSession

DAB = {
    "id": "1",
    "command": {"kind": "brush", "points": [[50, 50]], "radius": 9, "layer": FIRST_CLASS},
}


def add(client, image):
    return (
        "/projects/"
        + client.post("/projects?name=wall.tif", content=image.tiffsave_buffer()).json()["id"]
    )


def test_tiles_are_colour_managed_and_sent_only_when_changed(client, picture):
    image = pyvips.Image.new_from_array(picture, interpretation="srgb")
    project = add(client, image.icc_transform("p3", input_profile="srgb", depth=16))
    url = f"{project}/tiles/restored?level=0&column=0&row=0"
    first = client.get(url)
    assert (
        np.abs(np.asarray(Image.open(io.BytesIO(first.content))) - picture.astype(int)).max() <= 1
    )
    client.post(f"{project}/commands", json=DAB)
    unchanged = {"If-None-Match": first.headers["ETag"]}
    assert client.get(url, headers=unchanged).status_code == 304
    client.post(f"{project}/commands", json={"id": "2", "command": {"kind": "restore"}})
    assert client.post(f"{project}/fill").json()["upToDate"]
    assert client.get(url, headers=unchanged).status_code == 200


def test_simulated_damage_gets_true_scores(client, picture):
    sound = add(client, pyvips.Image.new_from_array(picture, interpretation="srgb"))
    project = "/projects/" + client.post(f"{sound}/simulation", json=[0, 0, 999, 999]).json()["id"]
    client.post(f"{project}/commands", json={"id": "1", "command": {"kind": "restore"}})
    client.post(f"{project}/fill")
    assert client.get(f"{project}/assessment").json()["truth"]["psnr"] > 12


def test_cancelling_stops_only_the_work_under_way(tmp_path, picture):
    Image.fromarray(picture).save(tmp_path / "wall.png")
    session = MuralSession(OpenProject(Project.create(tmp_path / "project", tmp_path / "wall.png")))
    with pytest.raises(CancelledError), session.working() as progress:
        session.cancel()
        progress(0.5)
    with session.working() as progress:
        progress(0.5)
        assert session.done == 0.5


def test_both_tabs_say_what_a_result_lacks(client, picture):
    image = pyvips.Image.new_from_array(picture, interpretation="srgb")
    pyramid = image.tiffsave_buffer(pyramid=True, tile=True, tile_width=32, tile_height=32)
    project = client.post("/projects?name=wall.tif", content=pyramid).json()["id"]
    export = client.post(f"/projects/{project}/exports/restored").json()
    study = client.post("/temples/uploaded?name=ruin.tif", content=pyramid).json()
    assert export["lost"] == study["lost"] == ["the pyramid levels"]


def test_a_command_needs_an_id_that_can_be_known_again(client, picture):
    project = add(client, pyvips.Image.new_from_array(picture, interpretation="srgb"))
    assert client.post(f"{project}/commands", json=DAB | {"id": ""}).status_code == 422
    assert not client.get(project).json()["marked"]
