import cv2
import numpy as np
import pytest
from PIL import Image

import engine
from engine.imaging.marks import LOCKED, SOUND
from engine.limits import HOSTED
from engine.murals.marking.detection import DamageLikelihood
from engine.projects.archive import read_archive, write_archive
from engine.projects.commands.erasing import DropBlob, Erase, EraseLoop
from engine.projects.commands.history import Act
from engine.projects.commands.marking import GrowMarks, MarkStroke, PickLoss
from engine.projects.commands.proposals import (
    AcceptProposal,
    Dab,
    DiscardProposal,
    ForgetDabs,
    Propose,
)
from engine.projects.edits import FIRST_CLASS as LOSS
from engine.projects.exports import export
from engine.projects.open_project import OpenProject
from engine.projects.project import Project

MOULD = "class-mould"
BLUE, OTHER_BLUE, GREEN, OTHER_GREEN = (50, 50), (250, 50), (50, 150), (250, 150)
SPOTS = BLUE, OTHER_BLUE, GREEN, OTHER_GREEN
RIGHT_HALF = (150, 0), (300, 0), (300, 200), (150, 200)


@pytest.fixture(autouse=True)
def blind_detector(monkeypatch):
    """So that all that is proposed was taught."""
    monkeypatch.setattr(
        DamageLikelihood, "_chances", lambda _, srgb: np.zeros(srgb.shape[:2], "f4")
    )


@pytest.fixture
def wall():
    wall = np.random.default_rng(0).normal([150, 90, 60], 3, (200, 300, 3)).astype(np.uint8)
    for spot in SPOTS:
        cv2.circle(wall, spot, 20, (110, 90, 210) if spot[1] == 50 else (40, 170, 90), -1)
    return wall


@pytest.fixture
def opened(tmp_path, wall):
    Image.fromarray(wall).save(tmp_path / "wall.png")
    return OpenProject(Project.create(tmp_path / "project", tmp_path / "wall.png"))


def dab(opened, spot, layer=LOSS, damage=True):
    opened.execute(Dab(points=[spot], radius=4, layer=layer, damage=damage))


def proposed(opened):
    return opened.waiting(opened.version).read(opened.bounds)


def marked(opened, layer=LOSS):
    return opened.version.marks.read(opened.bounds, [layer])


def spots_in(mask):
    return [(x, y) for x, y in SPOTS if mask[y - 12 : y + 12, x - 12 : x + 12].mean() > 0.5]


def test_each_class_learns_from_its_own_dabs_and_against_the_others(opened):
    dab(opened, GREEN, MOULD)
    dab(opened, BLUE)
    assert spots_in(proposed(opened)) == [BLUE, OTHER_BLUE] and not marked(opened).any()
    opened.execute(AcceptProposal(layer=LOSS))
    opened.execute(Propose(layer=MOULD))
    opened.execute(AcceptProposal(layer=MOULD))
    assert spots_in(marked(opened)) == [BLUE, OTHER_BLUE]
    assert spots_in(marked(opened, MOULD)) == [GREEN, OTHER_GREEN]


def test_the_studio_proposes_what_python_does(opened, wall):
    dab(opened, BLUE)
    dab(opened, GREEN, damage=False)
    dabs = {"damage": marked(opened, f"dab-{LOSS}"), "sound": marked(opened, SOUND)}
    assert (proposed(opened) == engine.detect(wall, **dabs)).all()


def test_dabs_are_saved_undone_and_forgotten_and_leave_the_fill_alone(opened, tmp_path):
    key = opened.version.fill_key
    dab(opened, BLUE)
    first = proposed(opened)
    dab(opened, OTHER_BLUE, damage=False)
    second = proposed(opened)
    assert spots_in(second) == [BLUE] and opened.version.fill_key == key
    write_archive(opened.project, tmp_path / "saved.intonaco")
    again = OpenProject(read_archive(tmp_path / "saved.intonaco", tmp_path / "again"))
    assert (proposed(again) == second).all()
    again.execute(Act(kind="undo"))
    assert (proposed(again) == first).all()
    again.execute(Act(kind="undo"))
    assert again.version.proposal is None and not again.version.dab_layers
    assert opened.version.is_dabbed
    opened.execute(ForgetDabs())
    assert not opened.version.is_dabbed
    assert not marked(opened, SOUND).any() and not marked(opened, f"dab-{LOSS}").any()


@pytest.mark.parametrize("is_accepted", [False, True])
@pytest.mark.parametrize(
    "rejection",
    [
        Erase(points=[OTHER_BLUE], radius=30, layer=LOSS),
        EraseLoop(points=RIGHT_HALF, layer=LOSS),
        DropBlob(point=(250, 25), reach=10, layer=LOSS),
    ],
)
def test_what_was_rejected_stays_rejected(opened, rejection, is_accepted):
    dab(opened, BLUE)
    if is_accepted:
        opened.execute(AcceptProposal(layer=LOSS))
    opened.execute(rejection)
    assert spots_in(marked(opened) | proposed(opened)) == [BLUE]
    opened.execute(DiscardProposal())
    for search in (Propose(sensitivity=1), Propose(like=BLUE), Propose(like=OTHER_BLUE)):
        opened.execute(search)
        assert OTHER_BLUE not in spots_in(proposed(opened))
    dab(opened, OTHER_BLUE)
    assert proposed(opened)[50, 250]


def test_erasing_marks_rejects_only_what_it_took_and_marking_takes_that_back(opened):
    opened.execute(MarkStroke(points=[BLUE], radius=5, layer=LOSS))
    stroke = marked(opened)
    opened.execute(Erase(points=[BLUE], radius=40, layer=LOSS))
    assert (marked(opened, SOUND) == stroke).all()
    opened.execute(MarkStroke(points=[BLUE], radius=9, layer=MOULD))
    assert not marked(opened, SOUND).any()
    opened.execute(MarkStroke(points=[GREEN], radius=9, layer=LOCKED))
    opened.execute(Erase(points=[GREEN], radius=40, layer=LOCKED))
    assert not marked(opened, SOUND).any()


def test_erasing_a_proposal_does_not_call_the_marked_damage_paint(opened):
    opened.execute(MarkStroke(points=[OTHER_GREEN], radius=20, layer=MOULD))
    dab(opened, BLUE)
    opened.execute(EraseLoop(points=RIGHT_HALF, layer=LOSS))
    assert spots_in(marked(opened, MOULD)) == [OTHER_GREEN]
    assert spots_in(marked(opened, SOUND)) == [OTHER_BLUE] and spots_in(proposed(opened)) == [BLUE]


def test_a_search_keeps_its_lasso_as_it_is_taught_and_grown(opened):
    opened.execute(Propose(within={"points": RIGHT_HALF}))
    dab(opened, BLUE)
    before = proposed(opened)
    opened.execute(GrowMarks(radius=3, layer=LOSS))
    assert spots_in(before) == [OTHER_BLUE] and not proposed(opened)[:, :150].any()
    assert proposed(opened).sum() > before.sum() + 300


def test_a_click_marks_one_loss_and_another_drops_it(opened):
    for spot in (BLUE, GREEN):
        opened.execute(PickLoss(point=spot, layer=LOSS))
    assert spots_in(marked(opened)) == [BLUE, GREEN]
    opened.execute(DropBlob(point=BLUE, layer=LOSS))
    assert not marked(opened)[:100].any() and spots_in(marked(opened)) == [GREEN]
    with pytest.raises(engine.InputError, match="nothing to drop"):
        opened.execute(DropBlob(point=BLUE, reach=10, layer=LOSS))


def test_the_second_photograph_is_read_once_it_is_attached(opened, tmp_path):
    infrared = np.full((200, 300), 60, np.uint8)
    for spot in ((150, 40), (150, 160)):
        cv2.circle(infrared, spot, 20, 200, -1)
    Image.fromarray(infrared).save(tmp_path / "infrared.png")
    dab(opened, (150, 40))
    dab(opened, (150, 100), damage=False)
    assert not proposed(opened)[160, 150]
    opened.project.attach("underlay", tmp_path / "infrared.png")
    assert proposed(opened)[160, 150]


def test_the_report_says_how_the_marks_were_found(opened, tmp_path):
    dab(opened, BLUE)
    opened.execute(Propose(sensitivity=0.4, smallest=6))
    opened.execute(AcceptProposal(layer=LOSS))
    report = export(opened, "report", tmp_path)[0].read_text("utf-8")
    assert "paint loss: sensitivity 0.4; no specks under 6 px" in report
    assert "52 px were dabbed as damage" in report and "Detector" in report
    opened.execute(ForgetDabs())
    (tmp_path / "later").mkdir()
    report = export(opened, "report", tmp_path / "later")[0].read_text("utf-8")
    assert "learned from dabs" in report and "with the second photograph" not in report


def test_refusals_change_nothing(opened):
    opened.project.limits, long = HOSTED, [(1, 1)] * (HOSTED.stroke_points + 1)
    for command in (
        Dab(points=[BLUE], radius=4, layer=LOCKED, damage=True),
        Dab(points=long, radius=4, layer=LOSS, damage=True),
        Propose(layer="class-unknown"),
        Propose(like=(-5, 5)),
        Propose(within={"points": long}),
    ):
        with pytest.raises(engine.InputError):
            opened.execute(command)
    assert opened.version.last is None
