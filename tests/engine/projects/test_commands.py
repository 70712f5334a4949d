import json
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from engine.errors import InputError
from engine.imaging.outlines import Lasso
from engine.imaging.provenance import Method
from engine.imaging.steering import Guide, Recolouring, Source
from engine.limits import HOSTED
from engine.progress import unwatched
from engine.projects.archive import read_archive, write_archive
from engine.projects.commands.alternatives import Keep, LaterWorkError, Recall
from engine.projects.commands.erasing import Erase
from engine.projects.commands.history import Act
from engine.projects.commands.marking import MarkStroke
from engine.projects.commands.review import Accept, FinishLoss, Reopen
from engine.projects.commands.settings import AddClass, ChangeClass, ChangeSettings, RemoveClass
from engine.projects.commands.steering import AddSteer, WithdrawSteer
from engine.projects.edits import FIRST_CLASS, Action, Configure, DamageClass, OnAlternative
from engine.projects.exports import export
from engine.projects.open_project import OpenProject
from engine.projects.project import JOURNAL, Project, read_manifest
from tests.xmp import xmp_of

STORED = Path(__file__).parents[2] / "stored"


def dab(x, y, layer=FIRST_CLASS):
    return MarkStroke(points=[(x, y)], radius=10, layer=layer)


def run(opened, *commands):
    """Return the fill that is shown afterwards."""
    for command in (*commands, Act(kind="restore")):
        opened.execute(command)
    opened.show()
    return opened.shown.finished


@pytest.fixture
def opened(project):
    opened = OpenProject(project)
    opened.execute(ChangeSettings(model="telea"))
    return opened


def test_a_command_sent_again_is_not_judged_again(opened):
    run(opened, dab(50, 50))
    steer = AddSteer(steer=Source((50, 50), (200, 200)))
    opened.execute(steer, "first")
    opened.execute(Erase(points=[(50, 50)], radius=20, layer=FIRST_CLASS))
    OpenProject(Project(opened.project.folder)).execute(steer, "first")
    with pytest.raises(InputError, match="marked loss"):
        opened.execute(steer, "second")
    assert opened.version.steers == (steer.steer,)


def test_one_undo_takes_back_all_that_a_command_did(opened):
    run(opened, dab(50, 50), FinishLoss(point=(50, 50), finish="neutral"))
    run(opened, ChangeClass(id=FIRST_CLASS, visible=False))
    before = opened.version
    run(opened, dab(60, 50))
    assert all(each.visible for each in opened.version.settings.classes)
    run(opened, Act(kind="undo"))
    assert opened.version == before


def test_an_acceptance_waits_while_its_class_is_only_recorded(opened):
    run(opened, dab(50, 50))
    accepted = run(opened, Accept(point=(50, 50))).origins
    assert not run(opened, ChangeClass(id=FIRST_CLASS, restored=False)).tiles
    again = ChangeClass(id=FIRST_CLASS, restored=True)
    assert run(opened, ChangeSettings(model="patch"), again).origins == accepted


def test_recall_asks_before_it_drops_later_marks(opened):
    one = run(opened, dab(50, 50), Keep(name="one"), dab(150, 50)).area // 2
    with pytest.raises(LaterWorkError):
        opened.execute(Recall(name="one"))
    assert run(opened, Recall(name="one", later_work="keep")).area == 2 * one
    assert run(opened, Recall(name="one", later_work="drop")).area == one


def test_recall_asks_before_it_drops_a_later_finish(opened):
    run(opened, dab(50, 50), Keep(name="one"), FinishLoss(point=(50, 50), finish="neutral"))
    with pytest.raises(LaterWorkError):
        opened.execute(Recall(name="one"))
    assert run(opened, Recall(name="one", later_work="keep")).provenance.finishes == ("neutral",)


def test_recall_brings_back_what_was_cleared_or_removed(opened):
    area = run(opened, dab(50, 50), dab(150, 50, "class-fading"), Keep(name="one")).area
    run(opened, Act(kind="clear"), RemoveClass(id=FIRST_CLASS))
    assert run(opened, Recall(name="one")).area == area
    assert opened.damage_map.area(opened.version.marks, "class-fading") == area


def test_an_alternative_is_shown_and_exported_within_later_locks(opened):
    run(opened, dab(50, 50), Keep(name="one"), dab(50, 50, "locked"))
    assert not opened.fill(opened.alternative("one")).finished.tiles


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (dab(5, 5, "accepted"), "no such class"),
        (ChangeSettings(model="../weights.pt"), "no model named"),
        (AddClass(added=DamageClass(id=FIRST_CLASS, name="x", colour="#000000")), "exists"),
        (Accept(point=(5, 5)), "no marked loss"),
        (MarkStroke(points=[(1, 1)] * 5001, radius=1, layer=FIRST_CLASS), "5,000 points"),
        (AddSteer(steer=Recolouring(*[Lasso(((1, 1),) * 5001)] * 2)), "5,000 points"),
    ],
)
def test_a_refused_command_leaves_no_trace(project, command, cause):
    with pytest.raises(InputError, match=cause):
        OpenProject(Project(project.folder, HOSTED)).execute(command)
    assert not (project.folder / JOURNAL).read_bytes()


def test_the_whole_method_of_an_accepted_fill_is_saved_and_recorded(opened, tmp_path, monkeypatch):
    method = Method("telea", "a" * 64, "b" * 64, "int8")
    with monkeypatch.context() as patched:
        patched.setattr("engine.murals.pipeline.method_of", lambda *_: method)
        run(opened, dab(50, 50))
        opened.execute(Accept(point=(50, 50)))
    write_archive(opened.project, tmp_path / "saved")
    reopened = OpenProject(read_archive(tmp_path / "saved", tmp_path / "copy"))
    xmp = xmp_of(export(reopened, "restored", tmp_path)[0]).decode()
    report = export(reopened, "report", tmp_path)[0].read_text("utf-8")
    assert f'Blender="{method.blender}"' in xmp and 'Precision="int8"' in xmp
    assert method.blender in report and "telea, int8 (for accepted fills)" in report


def test_a_stroke_elsewhere_keeps_the_tiles_of_every_stage(frieze, tmp_path):
    Image.fromarray(frieze[:200]).save(tmp_path / "wide.png")
    opened = OpenProject(Project.create(tmp_path / "wide", tmp_path / "wide.png"))
    opened.execute(ChangeSettings(model="telea"))
    square = Lasso(((20, 20), (90, 20), (90, 90), (20, 90)))
    steers = Guide([(30, 50), (70, 50)], (0, 0, 0)), Recolouring(square, square)
    run(opened, dab(50, 50), dab(50, 120), *(AddSteer(steer=each) for each in steers))
    (tile,) = run(
        opened, Accept(point=(50, 120)), ChangeSettings(finish="undertone")
    ).tiles.values()
    assert tile in run(opened, dab(1180, 100)).tiles.values()


@pytest.mark.parametrize("number", [1, 2])
def test_an_older_project_becomes_format_4_only_when_it_is_edited(number, tmp_path):
    project = read_archive(STORED / f"format-{number}.intonaco", tmp_path / "project")
    journal, opened = (project.folder / JOURNAL).read_bytes(), OpenProject(project)
    before = opened.fill(opened.version).finished
    assert read_manifest(project.folder).format == number
    opened.execute(dab(5, 55, "class-fading"))
    assert read_manifest(project.folder).format == 4
    assert (project.folder / JOURNAL).read_bytes().startswith(journal)
    reopened = OpenProject(Project(project.folder))
    after = reopened.fill(reopened.version).finished
    assert (after.read(opened.bounds) == before.read(opened.bounds)).all()
    assert after.origins == before.origins


@pytest.mark.parametrize("recalled", [False, True])
def test_an_older_acceptance_stays_as_it_was_shown(tmp_path, recalled):
    project = read_archive(STORED / "format-1.intonaco", tmp_path / "project")
    opened = OpenProject(project)
    accepted = opened.version.marks.read(opened.bounds, ["accepted"])
    shown, before = run(opened).read(opened.bounds)[accepted], opened.version
    if recalled:  # from a version in which the fill was not yet stored with its finish
        project.apply(Configure(settings=before.settings.model_copy(update={"finish": "neutral"})))
        project.apply(OnAlternative(kind="keep", name="grey"))
        project.apply(Action(kind="undo"))
    opened.execute(Recall(name="grey") if recalled else ChangeSettings(finish="neutral"))
    everywhere = Lasso(((0, 0), (40, 0), (40, 40), (0, 40)))
    run(opened, AddSteer(steer=Recolouring(everywhere, Lasso(((40, 30), (60, 30), (60, 60))))))
    reopened = OpenProject(Project(project.folder))
    assert reopened.version.settings.finish == "neutral"
    assert (run(reopened).read(opened.bounds)[accepted] == shown).all()
    run(opened, Act(kind="undo"), Act(kind="undo"))
    assert opened.version == before


def test_an_older_acceptance_does_not_take_a_fill_that_was_shown_while_it_was_reopened(tmp_path):
    opened = OpenProject(read_archive(STORED / "format-1.intonaco", tmp_path / "project"))
    accepted = opened.version.marks.read(opened.bounds, ["accepted"])
    stored = opened.fill(opened.version).finished.read(opened.bounds)[accepted]
    reopened = run(opened, Reopen(point=(10, 10)), ChangeSettings(finish="neutral"))
    assert (reopened.read(opened.bounds)[accepted] != stored).any()
    again = run(opened, Act(kind="undo"), Act(kind="undo"), dab(5, 55, "class-fading"))
    assert (again.read(opened.bounds)[accepted] == stored).all()


def test_an_older_acceptance_names_the_steers_that_were_shown(opened):
    guide, source = Guide([(30, 50), (70, 50)], (0, 0, 0)), Source((50, 55), (200, 200))
    run(opened, dab(50, 50), AddSteer(steer=guide), AddSteer(steer=source))
    (acceptance,) = Accept(point=(50, 50)).edits(opened, unwatched)
    (tile,) = json.loads(acceptance.model_dump_json())["tiles"]
    tiles = [{"column": 0, "row": 0, "mask": tile["mask"], "values": tile["mimetic"]["values"]}]
    edit = {"kind": "area", "adds": ["accepted"], "tiles": tiles, "method": ["swift", "a" * 64]}
    with (opened.project.folder / JOURNAL).open("a") as journal:
        print(json.dumps({"id": "old", "edit": edit}), file=journal)
    provenance = run(opened, WithdrawSteer(steer=guide), WithdrawSteer(steer=source)).provenance
    assert provenance.methods == (Method("swift", "a" * 64),)
    assert provenance.treatments == ("guide lines", "source area")


@pytest.mark.parametrize("field", ["values", "labels", "origins"])
def test_a_damaged_acceptance_is_explained(opened, field):
    run(opened, dab(50, 50))
    (acceptance,) = Accept(point=(50, 50)).edits(opened, unwatched)
    (tile,) = acceptance.tiles
    spoilt = replace(tile.mimetic, **{field: getattr(tile.mimetic, field)[:-9]})
    opened.project.apply(acceptance.model_copy(update={"tiles": (replace(tile, mimetic=spoilt),)}))
    with pytest.raises(InputError, match="damaged"):
        run(opened)
