from dataclasses import replace

import numpy as np
import pytest

from engine.errors import InputError
from engine.imaging.marks import LOCKED, Mark, Marks
from engine.imaging.outlines import Bitmap, Stroke
from engine.imaging.steering import Clone
from engine.imaging.wall import Wall
from engine.murals.filling.steers import check_steer
from engine.murals.pipeline import FillPipeline

STROKE = Clone([(470, 50), (560, 50)], 12, (-300, 70))  # across a tile's edge, and out of the loss


@pytest.fixture
def wall():
    return np.random.default_rng(0).integers(0, 2**16, (200, 600, 3), np.uint16)


@pytest.fixture
def loss():
    mask = np.zeros((200, 600), bool)
    mask[30:70, 490:540] = True
    return mask


def marks_of(mask, *clones):
    return Marks((Mark(Bitmap.from_array(mask)),), clones=clones)


def filled(pixels, marks):
    return FillPipeline(Wall.from_array(pixels)).run(marks, "telea").finished


def test_it_copies_the_files_own_values_inside_the_marks_with_a_soft_edge(wall, loss):
    fill = filled(wall, marks_of(loss, STROKE))
    before, after = filled(wall, marks_of(loss)).like(wall), fill.like(wall)
    source = np.roll(wall, (-70, 300), (0, 1))
    assert (after[~loss] == wall[~loss]).all()
    assert (after[44:56, 490:540] == source[44:56, 490:540]).all()
    assert (after[62:] == before[62:]).all()
    rows = np.s_[55:63, 490:540]
    gaps = [np.abs(each[rows] - source[rows].astype(int)).mean((1, 2)) for each in (after, before)]
    assert (np.diff(gaps[0] / gaps[1]) > 0).all()
    by_hand = fill.where(lambda origin: origin.basis == "handwork", fill.wall.bounds)
    assert by_hand[41:59, 490:540].all() and by_hand.sum() == 18 * 50
    assert {origin.clone for origin in fill.origins} == {None, STROKE}
    assert "cloning" in fill.provenance.treatments


def test_what_the_marks_hide_is_never_read(wall, loss):
    loss[110:130, 200:215] = True  # in the source
    other = np.where(loss[..., None], 0, wall)
    first, second = (filled(each, marks_of(loss, STROKE)) for each in (wall, other))
    assert (first.like(wall) == second.like(wall)).all()
    cloned = first.where(lambda origin: origin.clone, first.wall.bounds)
    assert not cloned[40:60, 500:515].any() and cloned[40:60, 515:540].all()


def test_locked_pixels_are_spared(wall, loss):
    lock, marks = Mark(Stroke(((510, 50),), 6), frozenset({LOCKED})), marks_of(loss, STROKE)
    after = filled(wall, replace(marks, steps=(*marks.steps, lock))).like(wall)
    assert (after[47:53, 507:513] == wall[47:53, 507:513]).all()


def test_stroke_by_stroke_is_as_all_at_once_even_when_a_source_is_marked_later(wall, loss):
    pipeline, second = FillPipeline(Wall.from_array(wall)), Clone([(520, 55)], 9, (-90, 90))
    marks = marks_of(loss, STROKE)
    first = pipeline.run(marks, "telea").finished
    assert pipeline.run(marks, "telea").finished.tiles == first.tiles
    marks = replace(marks, clones=(STROKE, second))
    pipeline.run(marks, "telea")
    marks = replace(marks, steps=(*marks.steps, Mark(Stroke(((205, 120),), 5))))
    after = pipeline.run(marks, "telea").finished.like(wall)
    assert (after == filled(wall, marks).like(wall)).all()
    assert (after[55, 520] == wall[145, 430]).all()


@pytest.mark.parametrize(
    ("clone", "message"),
    [
        (Clone([(100, 100)], 9, (50, 0)), "only inside marked losses"),
        (Clone([(515, 50)], 5, (3, 0)), "no intact paint"),
        (Clone([(515, 50)], 5, (900, 0)), "no intact paint"),
    ],
)
def test_a_stroke_that_would_paint_nothing_is_refused(wall, loss, clone, message):
    with pytest.raises(InputError, match=message):
        check_steer(marks_of(loss), clone, Wall.from_array(wall))
