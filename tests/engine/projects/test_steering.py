from pathlib import Path

import numpy as np
from PIL import Image

from engine.imaging.marks import LOCKED, PROPOSED
from engine.imaging.outlines import Bitmap, Lasso
from engine.imaging.steering import Guide, Recolouring, Source
from engine.projects.archive import read_archive, write_archive
from engine.projects.commands.proposals import AcceptProposal
from engine.projects.commands.settings import ChangeSettings
from engine.projects.commands.steering import AddSteer, WithdrawSteer
from engine.projects.edits import (
    FIRST_CLASS,
    Action,
    Brush,
    Proposal,
    packed_tiles,
)
from engine.projects.exports import export
from engine.projects.open_project import OpenProject
from tests.xmp import xmp_of

GUIDE = Guide([(480, 100), (560, 100)], (16, 32, 48), 3)
SOURCE = Source((100, 300), (300, 300), "left-right")
RECOLOUR = Recolouring(
    Lasso(((50, 450), (200, 450), (200, 560))), Lasso(((400, 20), (460, 20), (460, 90)))
)


def pixels(opened):
    return opened.fill(opened.project.history.version).finished.read(opened.project.wall.bounds)


def test_steering_step_by_step_is_as_replayed_and_can_be_withdrawn(project, tmp_path):
    for centre in [(520, 100), (100, 300)]:
        project.apply(Brush(points=[centre], radius=30, adds=(FIRST_CLASS,)))
    opened = OpenProject(project)
    states = [pixels(opened)]
    for steer in (GUIDE, SOURCE, RECOLOUR):
        opened.execute(AddSteer(steer=steer))
        states.append(pixels(opened))
        assert (states[-1] != states[-2]).any()
    write_archive(project, tmp_path / "saved")
    assert (
        pixels(OpenProject(read_archive(tmp_path / "saved", tmp_path / "copy"))) == states[-1]
    ).all()
    for steer in (GUIDE, SOURCE, RECOLOUR):
        opened.execute(WithdrawSteer(steer=steer))
    assert (pixels(opened) == states[0]).all()


def test_recolouring_is_recorded_apart_and_spares_locks(project, tmp_path):
    OpenProject(project).execute(AddSteer(steer=RECOLOUR))
    project.apply(Brush(points=[(180, 480)], radius=10, adds=(LOCKED,)))
    opened = OpenProject(project)
    files = {
        kind: export(opened, kind, tmp_path)[0]
        for kind in ("restored", "mask", "recoloured", "report")
    }
    restored, filled, recoloured = (np.asarray(Image.open(files[k])) for k in list(files)[:3])
    changed = (restored != project.wall.read(project.wall.bounds)).any(axis=2)
    assert changed.any() and (changed <= (recoloured > 0)).all()
    assert not filled.any() and not recoloured[480, 180]
    assert f"recoloured</b></td><td>{np.count_nonzero(recoloured)}<" in files["report"].read_text(
        "utf-8"
    )
    assert b"recolouring" in xmp_of(files["restored"])


def test_a_proposal_is_not_restored_until_it_is_accepted(project):
    opened, bounds = OpenProject(project), project.wall.bounds
    wide, narrow = (packed_tiles(Bitmap.from_array(np.ones((n, n), bool))) for n in (40, 10))
    for tiles in (wide, narrow):
        project.apply(Proposal(tiles=tiles))
    version = project.history.version
    assert version.proposal and version.marks.read(bounds, [PROPOSED]).sum() == 100
    assert opened.fill(version).finished.area == 0
    opened.execute(AcceptProposal(layer=FIRST_CLASS))
    assert not project.history.version.proposal
    assert opened.fill(project.history.version).finished.area == 100
    project.apply(Action(kind="undo"))
    assert project.history.version.proposal


def test_a_format_2_project_opens_whole(tmp_path):
    project = read_archive(Path(__file__).parents[2] / "stored/format-2.intonaco", tmp_path / "p")
    version = project.history.version
    assert [steer.kind for steer in version.steers] == ["guide", "source", "recolour"]
    assert version.proposal
    assert OpenProject(project).fill(version).finished.provenance.treatments == (
        "guide lines",
        "source area",
        "recolouring",
        "analogy",
    )


def test_a_steer_whose_loss_is_erased_leaves_the_record(project):
    OpenProject(project).execute(ChangeSettings(model="telea"))  # which finds no analogy unasked
    project.apply(Brush(points=[(100, 300)], radius=30, adds=(FIRST_CLASS,)))
    OpenProject(project).execute(AddSteer(steer=SOURCE))
    project.apply(Brush(points=[(100, 300)], radius=8, erases=(FIRST_CLASS,)))
    assert OpenProject(project).fill(project.history.version).finished.provenance.treatments == ()
