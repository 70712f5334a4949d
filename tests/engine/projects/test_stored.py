"""The stored projects of formats 3 and 4, which between them have every kind of edit and steer."""

import json
from pathlib import Path

import pytest

from engine.imaging.borrowings import borrowings_in
from engine.imaging.origins import areas_by_basis
from engine.imaging.outlines import Lasso, bounds_of
from engine.imaging.steering import Clone, Guide, Quiet, Recolouring, Sampling, Source
from engine.projects.archive import read_archive
from engine.projects.commands.erasing import Erase
from engine.projects.commands.marking import GrowMarks
from engine.projects.commands.proposals import AcceptProposal
from engine.projects.edits import Found, Search
from engine.projects.open_project import OpenProject
from engine.projects.project import JOURNAL


def box(left, top, right, bottom):
    return Lasso(((left, top), (right, top), (right, bottom), (left, bottom)))


@pytest.fixture
def opened(tmp_path):
    stored = Path(__file__).parents[2] / "stored/format-3.intonaco"
    return OpenProject(read_archive(stored, tmp_path / "copy"))


def test_a_format_3_project_opens_whole(opened):
    project, version = opened.project, opened.version
    lines = (project.folder / JOURNAL).read_bytes().splitlines()
    assert {edit["kind"] for line in lines for edit in json.loads(line)["edits"]} == {
        *("brush", "lasso", "area", "acceptance", "grow", "proposal", "steer", "withdraw"),
        *("undo", "redo", "clear", "restore", "settings", "keep", "recall", "discard", "notes"),
    }
    marks = version.marks
    assert {layer: opened.damage_map.area(marks, layer) for layer in marks.layers} == {
        "class-crack": 332,
        "class-paint-loss": 1197,
        "accepted": 476,
        "reverted": 124,
        "locked": 32,
        "proposed": 60,
        "finish-neutral": 216,
    }
    assert version.steers == (
        Source((120, 30), (40, 30)),
        Clone([(116, 24), (124, 24)], 4, (-80, 0)),
        Sampling(box(0, 0, 240, 64)),
        Guide([(95, 78), (125, 78)], (40, 20, 10)),
        Quiet((110, 82)),
        Source((200, 30), (40, 30), "left-right", 5, 1.1),
        Sampling(box(60, 0, 90, 40), False, (200, 30)),
        Clone([(200, 80)], 4, (-160, 0), 0.25),
        Recolouring(box(10, 60, 40, 90), box(50, 60, 80, 90)),
    )
    history = project.history
    assert (list(history.alternatives), history.notes) == (["first"], "壁画, según analogía")
    assert history.restored == version and version.proposal.like == (225, 7)
    assert (version.settings.model, version.settings.pixels_per_cm) == ("telea", 20)
    assert project.companion("underlay").bounds == project.companion("reference").bounds


def test_its_accepted_fill_keeps_its_pixels_and_sources(opened):
    opened.show()
    fill = opened.shown.finished
    assert opened.shown.mimetic.area == 1383
    assert fill.read(bounds_of([(120, 34)])).ravel().tolist() == [203, 190, 160]
    accepted = fill.only(opened.bounds, lambda rect: opened.version.marks.read(rect, ["accepted"]))
    assert areas_by_basis(accepted.origins) == {"rim": 152, "analogy": 244, "handwork": 80}
    assert [(each.start, each.area, each.by_hand) for each in borrowings_in(accepted)] == [
        ((40, 30), 244, False),
        ((40, 24), 116, True),
    ]
    assert {origin.method.model for origin in accepted.origins} == {"patch"}


def test_its_stored_proposal_can_still_be_grown_erased_and_added(opened):
    def area():
        return opened.waiting(opened.version).whole().area()

    assert area() == 60
    opened.execute(GrowMarks(radius=1, layer="class-mould"))
    grown = area()
    opened.execute(Erase(points=[(225, 7)], radius=2, layer="class-mould"))
    left = area()
    opened.execute(AcceptProposal(layer="class-mould"))
    assert 60 < left < grown and area() == 0
    assert opened.damage_map.area(opened.version.marks, "class-mould") == left


def test_a_format_4_project_opens_whole(tmp_path):
    stored = Path(__file__).parents[2] / "stored/format-4.intonaco"
    opened = OpenProject(read_archive(stored, tmp_path / "copy"))
    version = opened.version
    assert {each: opened.damage_map.area(version.marks, each) for each in version.marks.layers} == {
        "class-paint-loss": 1442,
        "dab-class-mould": 44,
        "dab-class-paint-loss": 52,
        "proposed": 0,
        "sound": 753,
    }
    (found,) = (step.edit for step in version.steps if isinstance(step.edit, Found))
    assert found.search == Search(layer="class-paint-loss", sensitivity=0.5) and found.detector
    within = {"points": box(0, 50, 160, 100).points}
    assert version.proposal == Search(
        layer="class-mould", sensitivity=0.6, like=(40, 72), within=within, smallest=4, growth=2
    )
    proposed = opened.waiting(version).read(opened.bounds)
    assert proposed[72, 40] and not proposed[:50].any() and not proposed[:, 160:].any()
