import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.imaging.fill import Fill
from engine.imaging.marks import DAMAGE, LOCKED, Growth, Mark, Marks
from engine.imaging.outlines import Bitmap, Lasso, Stroke
from engine.imaging.pyramid import Layer, Pyramid
from engine.imaging.rects import Rect
from engine.imaging.regions import region_at
from engine.imaging.wall import Wall

WHOLE = Rect(0, 0, 200, 200)
points = st.lists(st.tuples(st.floats(-20, 220), st.floats(-20, 220)), min_size=1, max_size=6).map(
    tuple
)
outlines = st.builds(Stroke, points, st.floats(0.5, 20)) | st.builds(Lasso, points)
steps = st.one_of(
    st.builds(Mark, outlines),
    outlines.map(lambda outline: Mark(outline, frozenset(), frozenset({DAMAGE}))),
    st.builds(Growth, st.integers(1, 4)),
)
marks = st.lists(steps, max_size=6).map(lambda steps: Marks(tuple(steps)))


@given(marks, st.integers(0, 150), st.integers(0, 150))
def test_any_rectangle_agrees_with_the_whole(marks, x, y):
    part = Rect(0, 0, 37, 50).moved(x, y)
    assert (marks.damage(part) == marks.damage(WHOLE)[part.within(WHOLE)]).all()


@given(marks, steps)
def test_reported_changes_cover_the_real_ones(before, step):
    after = Marks((*before.steps, step))
    for old, new in [(before, after), (after, before)]:
        changed = old.damage(WHOLE) != new.damage(WHOLE)
        for rect in new.changes_since(old).tolist():
            changed[Rect(*np.clip(rect, 0, 200)).within(WHOLE)] = False
        assert not changed.any()


def test_areas_of_a_dab_and_a_lasso():
    assert abs(Stroke(((100, 100),), 30).read(WHOLE).sum() - np.pi * 900) < 15
    square = ((10, 20), (60, 20), (60, 50), (10, 50))
    assert Lasso(square).read(WHOLE).sum() == Lasso(square * 2).read(WHOLE).sum() == 1500


def test_a_lock_is_damage_that_is_not_filled():
    dab = Stroke(((50, 50),), 9)
    marks = Marks((Mark(dab, frozenset({LOCKED})), Mark(dab)))
    assert marks.damage(WHOLE).any()
    assert not marks.to_fill(WHOLE).any()


def test_a_region_is_followed_back_and_forth_across_tiles():
    mask = cv2.blur(np.random.default_rng(1).random((700, 1100)), (15, 15)) > 0.5
    _, labels = cv2.connectedComponents(mask.view(np.uint8))
    largest = labels == np.bincount(labels[mask]).argmax()
    y, x = np.argwhere(largest)[0].tolist()
    bounds = Rect(0, 0, 1100, 700)
    region = region_at(Bitmap.from_array(mask).read, bounds, Rect(x, y, x + 1, y + 1))
    assert len(region.tiles) > 2
    assert (region.read(bounds) == largest).all()


def test_the_pyramid_averages(frieze):
    wall = Wall.from_array(frieze)
    overview = Pyramid(wall.bounds).overview(Layer.of(Fill(wall, {})), 400)
    assert np.abs(overview - frieze.reshape(200, 4, 300, 4, 3).mean(axis=(1, 3))).max() <= 1
