import cv2
import numpy as np
import pytest

import engine
from engine.imaging.marks import SOUND, Mark, Marks
from engine.imaging.outlines import Lasso, Stroke
from engine.imaging.raster import dilate
from engine.imaging.rects import Rect
from engine.imaging.wall import Wall
from engine.murals.marking.dabs import Dabs
from engine.murals.marking.detection import DamageLikelihood
from engine.murals.marking.examples import PRESUMED_TILES
from engine.murals.marking.finding import Finder, Query, without_specks
from engine.murals.marking.photographs import Photograph
from engine.murals.marking.picking import loss_at

SHAPE = 200, 640  # across the edge of a tile
BOUNDS = Rect(0, 0, *SHAPE[::-1])
LEFT, ON_THE_SEAM, RIGHT = (90, 100), (512, 60), (400, 140)


def disc(centre, radius, shape=SHAPE):
    return cv2.circle(np.zeros(shape, np.uint8), centre, radius, 1, -1) > 0


def grainy(colour, shape=SHAPE):
    return (np.random.default_rng(0).normal(0, 3, (*shape, 1)) + colour).astype(np.uint8)


@pytest.fixture
def patches():
    """Round and blue, so that the detector alone would never take them."""
    return disc(LEFT, 30) | disc(ON_THE_SEAM, 30) | disc(RIGHT, 30)


@pytest.fixture
def wall(frieze, patches):
    return np.where(patches[..., None], grainy((120, 90, 200)), frieze[300:500, :640])


def f1(found, truth):
    return 2 * (found & truth).sum() / (found.sum() + truth.sum())


def test_a_dab_finds_its_like_all_over_the_wall(wall, patches):
    assert f1(engine.detect(wall, damage=disc(LEFT, 5)), patches) > 0.85


def test_a_dab_of_paint_spares_its_like_and_is_never_found():
    _, damaged, truth = engine.paint_example("lotus-frieze")
    damaged, truth = damaged[:400, :500], truth[:400, :500]
    found, sound = engine.detect(damaged), truth.copy()
    sound[:, 250:] = False
    taught = engine.detect(damaged, 1, sound=sound)
    assert not taught[sound].any()
    assert engine.detect(damaged, sound=sound)[:, 260:].sum() < found[:, 260:].sum() / 3


def test_a_first_dab_of_paint_takes_only_its_like_and_adds_nothing(monkeypatch):
    wall, dark = grainy((150, 110, 80)), disc(LEFT, 30) | disc(ON_THE_SEAM, 30)
    wall[dark], wall[disc(RIGHT, 40)] = (90, 70, 110), (215, 205, 190)
    suspect = dilate(dark | disc(RIGHT, 40), 1)
    monkeypatch.setattr(
        DamageLikelihood,
        "_surveyed",
        lambda self, level, tile: (
            np.uint8(20) + np.uint8(150) * suspect[self.photograph.frame(0, tile).within(BOUNDS)]
        ),
    )
    before, after = engine.detect(wall), engine.detect(wall, sound=disc(LEFT, 8))
    assert after[disc(LEFT, 27)].mean() < 0.05 and after[disc(RIGHT, 40)].mean() > 0.95
    assert not (after & ~before).any()


def test_of_two_alike_one_can_be_damage_and_the_other_paint(wall):
    found = engine.detect(wall, damage=disc(LEFT, 5), sound=disc(RIGHT, 5))
    assert found[disc(LEFT, 27)].mean() > 0.9 and found[disc(RIGHT, 30)].mean() < 0.05


def test_empty_dabs_change_nothing_and_paint_outranks_damage(wall):
    nothing, dab = np.zeros(SHAPE, bool), disc(LEFT, 5)
    assert (engine.detect(wall, damage=nothing, sound=nothing) == engine.detect(wall)).all()
    assert not engine.detect(wall, damage=dab, sound=dab)[dab].any()


def test_finding_stays_within_an_area(wall):
    dab, area = disc(LEFT, 5), disc((470, 90), 70)
    everywhere = engine.detect(wall, damage=dab)
    assert (engine.detect(wall, damage=dab, within=area) == everywhere & area).all()
    assert not engine.detect(wall, damage=dab, within=np.zeros(SHAPE, bool)).any()
    assert not engine.detect(wall, like=LEFT, within=area)[~area].any()


def test_the_wand_leaves_what_is_like_a_rejected_spot(wall):
    assert engine.detect(wall, like=LEFT)[disc(RIGHT, 25)].mean() > 0.5
    found = engine.detect(wall, like=LEFT, sound=disc(RIGHT, 4))
    assert found[disc(RIGHT, 25)].mean() < 0.05


def test_retouching_that_shows_only_in_the_second_photograph(patches):
    wall, infrared = grainy((150, 110, 80)), grainy((90,))[..., 0] + np.uint8(80) * patches
    dabs = {"damage": disc(LEFT, 5), "sound": disc((250, 100), 5)}
    assert f1(engine.detect(wall, **dabs), patches) < 0.5
    assert f1(engine.detect(wall, **dabs, underlay=infrared), patches) > 0.85


def test_specks_are_dropped_whole_even_across_tiles(wall):
    wall[disc((512, 150), 9) | disc((250, 40), 9) | disc((180, 160), 9)] = 120, 90, 200
    dabs = disc(LEFT, 5) | disc((180, 160), 4)
    every, fewer = (engine.detect(wall, damage=dabs, smallest=n) for n in (0, 40))
    assert every[150, 512] and every[40, 250] and fewer[60, 512]
    assert (fewer == without_specks(every, 40) | dabs).all() and not fewer[150, 512]
    hairline = np.eye(50, dtype=bool)
    assert (without_specks(hairline, 50) == hairline).all()


@pytest.mark.parametrize("shape", [(1, 1), (3, 700), (513, 2)])
def test_slivers_and_flat_pictures(shape):
    dab = np.zeros(shape, bool)
    dab[0, 0] = True
    assert engine.detect(np.full(shape, 90, np.uint8), damage=dab, smallest=3)[0, 0]


def test_nothing_is_found_where_the_picture_is_transparent(wall):
    clear = np.dstack([wall, np.where(disc(RIGHT, 15), 0, 255).astype(np.uint8)])
    found = engine.detect(clear, damage=disc(LEFT, 5))
    assert found[disc(RIGHT, 25)].any() and not found[disc(RIGHT, 15)].any()
    dabs = Dabs(Marks((Mark(Stroke((RIGHT,), 20)),)))
    grown = Finder(Photograph.of(Wall.from_array(clear))).proposal(Query(growth=4), dabs)
    assert not grown.read(BOUNDS)[disc(RIGHT, 15)].any()


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ({"damage": np.zeros((5, 5), bool)}, "damage"),
        ({"sound": "here"}, "sound"),
        ({"within": np.arange(120 * 160).reshape(120, 160)}, "within"),
        ({"underlay": np.zeros((5, 5), np.uint8)}, "underlay"),
        ({"smallest": -1}, "smallest"),
    ],
)
def test_bad_arguments_are_named(picture, wrong, named):
    with pytest.raises(engine.InputError, match=named):
        engine.detect(picture, **wrong)


def test_a_view_of_a_great_wall_reads_only_the_tiles_that_it_needs(monkeypatch):
    great = np.tile(grainy((150, 110, 80), (512, 512)), (6, 8, 1))
    great[disc((3000, 2000), 200, great.shape[:2])] = 120, 90, 200
    finder, seen = Finder(Photograph.of(Wall.from_array(great))), []
    surveyed = finder.likelihood._surveyed
    monkeypatch.setattr(finder.likelihood, "_surveyed", lambda *a: seen.append(a) or surveyed(*a))
    proposal = finder.proposal(Query(), Dabs(Marks((Mark(Stroke(((3000, 2000),), 20)),))))
    assert f1(proposal.read(Rect(0, 0, 512, 384), 3), disc((375, 250), 25, (384, 512))) > 0.85
    assert proposal.read(Rect(2900, 1900, 3050, 2040)).mean() > 0.95
    assert seen[:2] == [(3, Rect(0, 0, 512, 512)), (0, Rect(2560, 1536, 3072, 2048))]
    assert len(seen) <= 2 + PRESUMED_TILES


def picked(wall, spot, dabs=None):
    photograph = Photograph.of(Wall.from_array(wall))
    return loss_at(photograph, spot, dabs or Dabs()).read(photograph.bounds(0))


@pytest.mark.parametrize("scale", [1, 5])
def test_a_click_takes_one_loss_with_its_pale_rim_and_spares_an_island(scale):
    shape = 300 * scale, 400 * scale
    loss, rim, island, other = (
        disc((x * scale, 150 * scale), radius * scale, shape)
        for x, radius in [(150, 110), (150, 113), (150, 35), (340, 30)]
    )
    wall = grainy((110, 50, 40), shape)
    wall[rim] = 245
    wall[loss & ~island | other] = grainy((190, 175, 150), shape)[loss & ~island | other]
    wall[island] = 110, 50, 40
    found = picked(wall, (70 * scale, 150 * scale))
    assert found[rim & ~island].mean() > 0.995 and found[rim & ~loss].mean() > 0.95
    assert not found[~dilate(rim & ~island, 2 + scale // 2)].any()


def test_a_click_stops_at_rejected_paint_unless_it_is_on_it(wall):
    half = Lasso(((90, 0), (200, 0), (200, 200), (90, 200)))
    dabs = Dabs(Marks((Mark(half, frozenset({SOUND})),)))
    found = picked(wall, (75, 100), dabs)
    assert found[:, :90].sum() > 1300 and not found[:, 90:].any()
    assert f1(picked(wall, (105, 100), dabs), disc(LEFT, 30)) > 0.9


def test_a_click_outside_or_on_a_blank_wall_is_refused(wall):
    with pytest.raises(engine.InputError, match="outside"):
        picked(wall, (-3, 10))
    with pytest.raises(engine.InputError, match="No loss"):
        picked(np.full((80, 80, 3), 128, np.uint8), (40, 40))
