import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from engine.datasets.doric.cameras import PERSPECTIVES, bearings, camera, perspective_of
from engine.datasets.doric.masonry import STEPS, Member, build_temple
from engine.datasets.doric.order import PLANS, design
from engine.datasets.doric.renderer import render
from engine.datasets.doric.ruins import falling_degrees
from engine.datasets.doric.site import Site
from engine.datasets.packs import Pack
from engine.datasets.pairs import split_by_temple


@pytest.mark.parametrize("plan", PLANS)
@pytest.mark.parametrize("seed", range(3))
def test_nothing_floats_at_any_degree(plan, seed):
    rng = np.random.default_rng(seed)
    shape = design(rng, plan)
    stones = build_temple(shape)
    degrees = falling_degrees(rng, shape, stones)
    assert {stone.member for stone in stones} == set(Member)
    assert set(degrees) == {1, 2, 3, 4}
    lows, highs = (np.array([f(s.solid, axis=(0, 1)) for s in stones]) for f in (np.min, np.max))
    for index in range(STEPS, len(stones)):
        touching = ((lows <= highs[index] + 1e-6) & (highs >= lows[index] - 1e-6)).all(axis=1)
        beneath = touching & (lows[:, 1] < lows[index, 1] - 1e-6)
        assert (degrees[beneath] >= degrees[index]).any(), stones[index].member


def test_the_circle_leaves_out_corners_and_keeps_verticals_upright():
    circle = bearings(360)
    assert len(set(circle)) == 332
    assert not {45, 135, 225, 315} & set(circle)
    assert set(map(perspective_of, circle)) == set(PERSPECTIVES)
    foot, top = np.array([[2, 0, 1, 1], [2, 3, 1, 1]]) @ camera(Site(0, "prostyle"), 20)[1].T
    assert foot[0] / foot[3] == pytest.approx(top[0] / top[3], abs=1e-5)


def test_renders_repeat_and_share_their_unchanged_pixels(renders):
    view = min(renders.glob("*/*"))
    complete, *ruins = (np.asarray(Image.open(path)) for path in sorted(view.iterdir()))
    again = render(Site(700_000, PLANS[0]), 0, [int(view.name[:3])], 192)[0]
    assert (again == complete).all()
    same = [(ruin == complete).all(axis=2).mean() for ruin in ruins]
    assert 1 > same[0] > same[1] > same[2] > 0.3


def test_the_split_is_by_temple_and_holds_a_plan_out():
    names = [f"{n}-{PLANS[n % 4]}/{view}" for n in range(40) for view in range(3)]
    parts = split_by_temple(Pack(dict.fromkeys(names, np.zeros(1)), []))
    trained, held = ({name.split("/")[0] for name in part.pictures} for part in parts)
    assert held and not trained & held
    assert {name.split("-", 1)[1] for name in trained} == set(PLANS) - {"amphiprostyle"}


def test_other_compilers_can_load_after_a_render(tmp_path):
    code = f"import engine; engine.render_temples({str(tmp_path)!r}, 1, 1, 32); import numba, timm"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
