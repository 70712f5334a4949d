import json
import tempfile
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import engine
from engine.errors import InputError
from engine.imaging.marks import LOCKED
from engine.imaging.steering import Guide
from engine.projects.archive import read_archive, write_archive
from engine.projects.commands.review import Accept, Reopen, Revert
from engine.projects.edits import (
    FIRST_CLASS,
    Action,
    Brush,
    Configure,
    Grow,
    Loop,
    OnAlternative,
    OnSteer,
    Proposal,
    Settings,
)
from engine.projects.open_project import OpenProject
from engine.projects.project import JOURNAL, MANIFEST, ORIGINAL, Project

DAMAGE = (FIRST_CLASS,)
DAB = Brush(points=[(100, 100)], radius=12, adds=DAMAGE)


def pixels(opened):
    return opened.fill(opened.project.history.version).finished.read(opened.project.wall.bounds)


def test_stroke_by_stroke_all_at_once_and_replayed_agree(project, tmp_path):
    edits = [
        Brush(points=[(0, 300), (400, 530), (700, 480)], radius=3, adds=("class-crack",)),
        Loop(points=[(440, 420), (590, 440), (570, 580), (450, 560)], adds=DAMAGE),
        Brush(points=[(380, 400), (420, 380)], radius=9, adds=DAMAGE),
        Brush(points=[(500, 430), (505, 470)], radius=8, erases=DAMAGE),
        Grow(radius=2, layers=DAMAGE),
        DAB,
        Action(kind="undo"),
        Brush(points=[(600, 300)], radius=20, adds=DAMAGE),
    ]
    opened = OpenProject(project)
    for edit in edits:
        project.apply(edit)
        stepwise = pixels(opened)
    write_archive(project, tmp_path / "wall.intonaco")
    replayed = pixels(OpenProject(read_archive(tmp_path / "wall.intonaco", tmp_path / "copy")))
    bounds = project.wall.bounds
    at_once = engine.restore(
        project.wall.read(bounds), project.history.version.marks.to_fill(bounds)
    )
    assert (stepwise == at_once).all()
    assert (replayed == at_once).all()


edits = st.one_of(
    st.builds(
        Brush,
        points=st.lists(st.tuples(st.floats(0, 9), st.floats(0, 9)), min_size=1),
        radius=st.floats(1, 3),
        adds=st.just(DAMAGE),
    ),
    st.sampled_from(["undo", "redo", "clear", "restore"]).map(lambda kind: Action(kind=kind)),
    st.sampled_from(["patch", "telea"]).map(
        lambda model: Configure(settings=Settings(model=model))
    ),
    st.floats(1, 3).map(lambda r: OnSteer(kind="steer", steer=Guide([(1, 2)], (16, 32, 48), r))),
    st.builds(Proposal),
    st.uuids().map(lambda name: OnAlternative(kind="keep", name=str(name))),
)


@given(st.lists(edits, max_size=12))
def test_any_history_survives_saving(edits):
    def described(history):
        versions = [
            history.version,
            history.after(Action(kind="undo")).version,
            history.after(Action(kind="redo")).version,
            *history.alternatives.values(),
        ]
        return list(history.alternatives), [
            ([step.edit for step in v.steps], v.settings, v.steers) for v in versions
        ]

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        Image.new("RGB", (9, 9)).save(folder / "wall.png")
        project = Project.create(folder / "project", folder / "wall.png")
        expected = project.history
        for edit in edits:
            project.apply(edit)
            expected = expected.after(edit)
        write_archive(project, folder / "saved")
        assert described(read_archive(folder / "saved", folder / "copy").history) == described(
            expected
        )


def test_a_crash_in_mid_write_loses_only_that_edit(project):
    project.apply(DAB)
    with (project.folder / JOURNAL).open("ab") as journal:
        journal.write(b'{"id":"cut","edit":{"ki')
    Project(project.folder).apply(DAB)
    assert len(Project(project.folder).history.version.steps) == 2


def test_an_edit_sent_twice_counts_once_and_two_writers_lose_nothing(project):
    other = Project(project.folder)
    project.apply(DAB, identifier="a")
    other.apply(DAB, identifier="a")
    other.apply(DAB, identifier="b")
    project.apply(DAB, identifier="c")
    assert len(Project(project.folder).history.version.steps) == 3


def test_alternatives_outlive_later_edits(project):
    for edit in (DAB, OnAlternative(kind="keep", name="first"), Action(kind="clear")):
        project.apply(edit)
    with pytest.raises(InputError, match="already"):
        project.apply(OnAlternative(kind="keep", name="first"))
    project.apply(OnAlternative(kind="recall", name="first"))
    assert [step.edit for step in Project(project.folder).history.version.steps] == [DAB]


def test_locked_and_recorded_marks_change_nothing(project):
    project.apply(Brush(points=[(100, 100)], radius=20, adds=(LOCKED,)))
    project.apply(Action(kind="clear"))
    project.apply(DAB)
    project.apply(Brush(points=[(300, 300)], radius=20, adds=("class-fading",)))
    assert (pixels(OpenProject(project)) == project.wall.read(project.wall.bounds)).all()


def test_an_accepted_fill_stays_and_a_reverted_one_goes(project):
    opened, bounds = OpenProject(project), project.wall.bounds
    project.apply(Brush(points=[(480, 200), (560, 230)], radius=9, adds=DAMAGE))
    project.apply(DAB)
    project.apply(Action(kind="restore"))
    opened.show()
    first, accept = pixels(opened), Accept(point=(480, 185), reach=10)
    kept = accept.loss(opened)
    opened.execute(accept)
    opened.execute(Revert(point=(100, 100)))
    project.apply(Configure(settings=Settings(model="telea")))
    expected = np.where(kept.read(bounds)[..., None], first, project.wall.read(bounds))
    assert (pixels(OpenProject(Project(project.folder))) == expected).all()
    opened.execute(Reopen(point=(480, 200)))
    assert (pixels(opened) != first)[kept.read(bounds)].any()


@pytest.mark.parametrize(
    ("member", "content", "cause"),
    [
        (ORIGINAL, "retouched", "checksum"),
        (JOURNAL, '{"id": "1"}\n', "Edit 1"),
        (MANIFEST, json.dumps({"format": 99}), "newer"),
        (MANIFEST, json.dumps({"format": 1, "name": "../../x.png", "sha256": ""}), "manifest"),
    ],
)
def test_a_damaged_project_file_is_explained(project, tmp_path, member, content, cause):
    (project.folder / member).write_text(content)
    write_archive(project, tmp_path / "bad.intonaco")
    with pytest.raises(InputError, match=f"bad.intonaco.*{cause}"):
        read_archive(tmp_path / "bad.intonaco", tmp_path / "out/copy")
    assert not list((tmp_path / "out").iterdir())


def test_foreign_members_are_not_unpacked(project, tmp_path):
    write_archive(project, tmp_path / "wall.intonaco")
    with ZipFile(tmp_path / "wall.intonaco", "a") as archive:
        archive.writestr("../stray", "x")
    read_archive(tmp_path / "wall.intonaco", tmp_path / "copy")
    assert not list(tmp_path.rglob("stray"))


def test_a_format_1_project_opens_whole(tmp_path):
    stored = Path(__file__).parents[2] / "stored/format-1.intonaco"
    opened = OpenProject(read_archive(stored, tmp_path / "copy"))
    history = opened.project.history
    marks, fill = history.version.marks, opened.fill(history.version).finished
    assert {layer: opened.damage_map.area(marks, layer) for layer in marks.layers} == {
        "class-crack": 400,
        "class-paint-loss": 356,
        "accepted": 232,
        "reverted": 124,
        "locked": 52,
        "finish-neutral": 400,
    }
    assert (list(history.alternatives), history.notes) == (["first"], "壁画")
    assert (history.version.settings.pixels_per_cm, fill.area) == (20, 619)
    assert fill.read(fill.wall.bounds)[10, 10].tolist() == [104, 136, 116]  # accepted
    assert opened.project.companion("underlay").bounds == fill.wall.bounds
