import csv
import re
from xml.etree import ElementTree

import numpy as np
import pytest
import pyvips
from PIL import Image

from engine.projects.commands.review import FinishLoss
from engine.projects.edits import Brush, Configure, DamageClass, Loop, Notes, Settings
from engine.projects.exports import export
from engine.projects.open_project import OpenProject

HOSTILE = '=1+1 <script>"壁"&'


@pytest.fixture
def exported(project, tmp_path):
    classes = [DamageClass(id="class-a", name=HOSTILE, colour="#ff0000")]
    project.apply(Configure(settings=Settings(model="telea", classes=classes, pixels_per_cm=10)))
    project.apply(Loop(points=[(480, 100), (580, 100), (580, 150), (480, 150)], adds=("class-a",)))
    return lambda kind: export(OpenProject(project), kind, tmp_path)[0]


def test_the_csv_has_areas_and_no_formulas(exported):
    with exported("csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["class"], row["pixels"], row["cm2"]) == (f"'{HOSTILE}", "5000", "50")
    assert "rectified" in row["note"]


def test_the_svg_draws_exactly_the_marked_pixels(exported, project):
    project.apply(Brush(points=[(500, 120), (530, 131)], radius=7, erases=("class-a",)))
    project.apply(Brush(points=[(10, 10), (600, 590)], radius=1, adds=("class-a",)))
    tree = ElementTree.parse(exported("svg"))
    assert tree.find(".//{*}title").text == HOSTILE
    tree.getroot().remove(tree.find("{*}g"))  # the photograph
    drawn = np.asarray(pyvips.Image.svgload_buffer(ElementTree.tostring(tree.getroot())))
    marked = project.history.version.marks.damage(project.wall.bounds)
    assert ((drawn[:600, :700, 1] < 160) == marked).all()


def test_the_layer_over_the_original_is_the_restoration(exported, tmp_path):
    original, layer = Image.open(tmp_path / "wall.png"), Image.open(exported("layer"))
    laid = Image.alpha_composite(original.convert("RGBA"), layer).convert("RGB")
    assert (np.asarray(laid) == np.asarray(Image.open(exported("restored")))).all()
    assert (np.asarray(layer)[..., 3] == np.asarray(Image.open(exported("mask")))).all()


def test_the_report_stands_alone_and_keeps_text_as_text(exported, project):
    project.apply(Notes(text=HOSTILE))
    page = exported("report").read_text("utf-8")
    assert "<script" not in page
    assert page.count("&lt;script&gt;") == 2
    assert all(source.startswith("data:") for source in re.findall(r'(?:src|href)="([^"]*)', page))
    for fact in (project.manifest.sha256, "telea", "50.00", "Estimate, from blind trials"):
        assert fact in page


def test_one_loss_takes_its_own_finish(exported, project):
    project.apply(Brush(points=[(200, 300)], radius=20, adds=("class-a",)))
    mimetic = np.asarray(Image.open(exported("restored")))
    opened, command = OpenProject(project), FinishLoss(point=(500, 120), finish="neutral")
    loss = command.loss(opened)
    opened.execute(command)
    finished, chosen = np.asarray(Image.open(exported("restored"))), loss.read(project.wall.bounds)
    assert len(np.unique(finished[chosen], axis=0)) == 1
    assert (finished[~chosen] == mimetic[~chosen]).all()
