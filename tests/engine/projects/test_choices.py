"""The expert's say in where a loss's paint comes from."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from engine.errors import InputError
from engine.imaging.outlines import Lasso
from engine.imaging.steering import Clone, Guide, Quiet, Sampling, Source
from engine.limits import HOSTED, MAX_CLONES, MAX_STEERS
from engine.projects.archive import read_archive, write_archive
from engine.projects.commands.alternatives import Keep, Recall
from engine.projects.commands.history import Act
from engine.projects.commands.marking import MarkStroke
from engine.projects.commands.review import Accept
from engine.projects.commands.steering import AddSteer, FillAutomatically, WithdrawClones
from engine.projects.edits import FIRST_CLASS, OnSteer
from engine.projects.exports import export
from engine.projects.history import History
from engine.projects.inspection import inspect_loss
from engine.projects.open_project import OpenProject
from engine.projects.project import Project
from engine.projects.versions import Version
from tests.xmp import xmp_of

LOSS, OTHER = (300, 100), (560, 100)
CLONE = Clone([LOSS], 6, (-200, 0))


def strip(left, right):
    return Lasso(((left, 0), (right, 0), (right, 200), (left, 200)))


@pytest.fixture
def opened(tmp_path, frieze):
    """A motif that repeats every 200 px, with two wide losses that a crack joins."""
    Image.fromarray(np.tile(frieze[200:400, 100:300], (1, 5, 1))).save(tmp_path / "wall.png")
    opened = OpenProject(Project.create(tmp_path / "project", tmp_path / "wall.png", limits=HOSTED))
    for points, radius in [([LOSS], 36), ([OTHER], 36), ([LOSS, OTHER], 2)]:
        opened.execute(MarkStroke(points=points, radius=radius, layer=FIRST_CLASS))
    return opened


def shown(opened, *commands):
    for command in (*commands, Act(kind="restore")):
        opened.execute(command)
    opened.show()
    return opened.shown.finished.read(opened.bounds)


def test_stepping_through_the_choices_replaces_and_returns(opened):
    automatic = shown(opened)
    first = inspect_loss(opened, LOSS, 0)
    assert first.chosen == 0 and first.choices[-1] == Quiet(first.point)
    assert first.areas.most_common(1)[0][0] == "analogy"
    shift = np.subtract(first.borrowings[0].start, first.borrowings[0].end)
    assert np.abs(shift - (shift / 200).round() * 200).max() < 12 < abs(shift[0])
    for number in (1, 2, len(first.choices) - 1):
        picture = shown(opened, AddSteer(steer=first.choices[number]))
        again = inspect_loss(opened, (310, 80), 0)  # another point of the same loss
        assert (again.choices, again.chosen) == (first.choices, number)
        assert opened.version.steers == (first.choices[number],)
    assert (picture != automatic).any() and not again.borrowings
    opened.execute(Act(kind="undo"))
    assert opened.version.steers == (first.choices[2],)
    assert (shown(opened, FillAutomatically(point=LOSS)) == automatic).all()
    assert not opened.version.steers


def test_losses_that_a_crack_joins_keep_a_choice_each(opened):
    own = Source(LOSS, (700, 100), "left-right")
    shown(opened, *(AddSteer(steer=each) for each in (Quiet(LOSS), Quiet(OTHER), own)))
    assert opened.version.steers == (Quiet(OTHER), own)
    found = inspect_loss(opened, LOSS, 0)
    assert found.choices[found.chosen] == found.choices[-1] == own


def test_a_recall_that_keeps_later_work_leaves_one_choice(opened):
    later = Source(LOSS, (100, 100))
    for command in (AddSteer(steer=Quiet(LOSS)), Keep(name="quiet"), AddSteer(steer=later)):
        opened.execute(command)
    for later_work, steer in [("keep", later), ("drop", Quiet(LOSS))]:
        opened.execute(Recall(name="quiet", later_work=later_work))
        assert opened.version.steers == (steer,)


def test_sources_survive_acceptance_saving_and_reopening(opened, tmp_path):
    picture = shown(opened, AddSteer(steer=CLONE))
    before = inspect_loss(opened, LOSS, 0)
    assert {each.by_hand for each in before.borrowings} == {True, False}
    shown(opened, Accept(point=LOSS), WithdrawClones(offset=CLONE.offset))
    write_archive(opened.project, tmp_path / "saved")
    reopened = OpenProject(read_archive(tmp_path / "saved", tmp_path / "copy", HOSTED))
    assert (shown(reopened) == picture).all() and not reopened.version.steers
    after = inspect_loss(reopened, LOSS, 0)
    assert after.accepted and (after.borrowings, after.areas) == (before.borrowings, before.areas)
    for command in (
        AddSteer(steer=Quiet(LOSS)),
        AddSteer(steer=CLONE),
        FillAutomatically(point=LOSS),
    ):
        with pytest.raises(InputError, match="reopen it first"):
            reopened.execute(command)


@pytest.mark.parametrize("loss", [None, LOSS])
@pytest.mark.parametrize(("area", "allowed"), [(strip(800, 1000), True), (strip(0, 800), False)])
def test_sampling_limits_hold_for_the_wall_or_one_loss(opened, area, allowed, loss):
    shown(opened, AddSteer(steer=Sampling(area, allowed, loss)))
    found = inspect_loss(opened, LOSS, 0)
    assert found.borrowings and all(each.start[0] > 800 for each in found.borrowings)
    assert all(each.paint[0] > 800 for each in found.choices if isinstance(each, Source))
    limited = opened.shown.finished.where(lambda origin: origin.sampling_limited, opened.bounds)
    assert limited[LOSS[::-1]] and limited[OTHER[::-1]] == (loss is None)


def test_the_report_and_the_xmp_say_what_the_fill_rests_on(opened, tmp_path):
    steers = Quiet(OTHER), CLONE, Sampling(strip(0, 150), False)
    shown(opened, *(AddSteer(steer=each) for each in steers))
    xmp = xmp_of(export(opened, "restored", tmp_path)[0])
    assert b'Treatment="analogy, conjecture, sampling limits, cloning"' in xmp
    report, fill = export(opened, "report", tmp_path)[0].read_text("utf-8"), opened.shown.finished
    for basis, label in [
        ("rim", "Continued from the rim"),
        ("analogy", "Rebuilt by analogy"),
        ("conjecture", "Conjecture"),
        ("handwork", "Cloned by hand"),
    ]:
        area = fill.where(lambda origin, basis=basis: origin.basis == basis, opened.bounds).sum()
        assert f"{label}</td><td>{area}<" in report
    for text in (
        '<g class="source"',
        "loss at 560, 100 takes plain",
        "Never from",
        "Clone strokes",
    ):
        assert text in report


@pytest.mark.parametrize(
    ("steer", "message"),
    [
        (Sampling(strip(2000, 2100)), "is empty"),
        (Sampling(Lasso(((290, 90), (310, 90), (310, 110)))), "wholly damaged"),
        (Sampling(strip(-1, 1001), False), "leave no intact paint"),
        (Sampling(strip(0, 100), True, (5, 5)), "no marked loss"),
        (Sampling(Lasso(((0, 0), (99, 0), (99, 99)) * 1700)), "at most 5,000 points"),
        (replace(CLONE, points=[LOSS] * 5001), "at most 5,000 points"),
    ],
)
def test_refusals(opened, steer, message):
    with pytest.raises(InputError, match=message):
        opened.execute(AddSteer(steer=steer))
    assert not opened.version.steers


def test_clone_strokes_have_a_limit_of_their_own():
    guide = Guide([LOSS], (0, 0, 0))
    full = History(Version(steers=(guide,) * (MAX_STEERS - 1) + (CLONE,) * (MAX_CLONES - 1)))
    full = full.after(*(OnSteer(kind="steer", steer=each) for each in (guide, CLONE)))
    for steer, message in [(guide, "500 guides"), (CLONE, "2,000 clone strokes")]:
        with pytest.raises(InputError, match=message):
            full.after(OnSteer(kind="steer", steer=steer))
