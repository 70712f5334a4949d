import io

import numpy as np
import pytest
from PIL import Image

import engine
from engine.projects.commands.proposals import Dab
from engine.projects.edits import FIRST_CLASS
from engine.projects.open_project import OpenProject
from engine.projects.project import Project
from studio.web.responses.problems import CancelledError
from studio.web.sessions.murals import MuralSession

DAB = {"kind": "dab", "points": [[1200, 80]], "radius": 16, "layer": FIRST_CLASS, "damage": True}


@pytest.fixture
def strip(tmp_path):
    """Five tiles long, with two blue squares."""
    wall = np.random.default_rng(0).normal([150, 90, 60], 3, (200, 2400, 3)).astype(np.uint8)
    wall[20:140, 70:190] = wall[20:140, 1140:1260] = 110, 90, 210
    Image.fromarray(wall).save(tmp_path / "strip.png", compress_level=1)
    return tmp_path / "strip.png"


def test_a_first_look_answers_from_afar_and_the_whole_wall_follows(client, strip):
    project = (
        "/projects/" + client.post("/projects?name=a.png", content=strip.read_bytes()).json()["id"]
    )
    before = client.get(project).json()
    state = client.post(f"{project}/commands", json={"id": "1", "command": DAB}).json()
    assert not state["proposal"]["whole"] and state["marksEdition"] == before["marksEdition"]
    url = f"{project}/tiles/proposal?level=2&column=0&row=0"
    first = client.get(url)
    assert client.post(f"{project}/finding").json()["proposal"]["whole"]
    final = client.get(url, headers={"If-None-Match": first.headers["ETag"]})
    for answer in (first, final):
        cover = np.asarray(Image.open(io.BytesIO(answer.content)))[..., 3]
        assert cover[15:25, 28:37].all() and cover[15:25, 295:304].all() and cover.mean() < 25


@pytest.mark.parametrize("cancelled", [False, True])
def test_the_search_starts_at_the_view_and_ends_at_the_next_dab(strip, cancelled, monkeypatch):
    session = MuralSession(OpenProject(Project.create(strip.with_name("project"), strip)))
    opened, seen = session.opened, []
    opened.finder.workers = 1
    opened.execute(Dab(**DAB))
    found = opened.waiting(opened.version).found

    def read(self, rect):
        seen.append(rect.left)
        session.cancel() if cancelled else opened.execute(Dab(**DAB))
        return np.zeros(rect.shape, bool)

    monkeypatch.setattr(type(found), "read", read)
    if cancelled:
        with pytest.raises(CancelledError):
            session.find((2200, 50))
    else:
        session.find((2200, 50))
    assert seen[0] == 2048 and not session.state().proposal.whole


def test_the_command_takes_dabs_as_python_does(intonaco, picture, mask):
    masks = {"damage": mask, "sound": np.roll(mask, 20, 0) & ~mask, "within": mask | ~mask}
    masks["within"][:, :30] = False
    for name, each in masks.items():
        Image.fromarray(each).save(f"{name}.png")
    options = " ".join(f"--{name} {name}.png" for name in masks)
    assert (
        intonaco(f"detect walls/a.png -o o.png {options} --smallest 5 --underlay walls/b.png")[0]
        == 0
    )
    expected = engine.detect(picture, **masks, smallest=5, underlay=picture)
    assert ((np.asarray(Image.open("o.png")) > 0) == expected).all()
    assert (
        "never overwritten" in intonaco(f"detect walls/a.png -o sound.png {options} --overwrite")[2]
    )
    assert "one picture" in intonaco(f"detect walls -o found {options}")[2]
