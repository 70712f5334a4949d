"""Random sequences of commands, against a model of the rules that shares no code with them."""

import copy
import random
import re
from dataclasses import dataclass, field

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from engine.errors import InputError
from engine.imaging.outlines import Lasso
from engine.imaging.steering import Clone, Guide, Quiet, Recolouring, Sampling, Source
from engine.projects.archive import read_archive, write_archive
from engine.projects.commands import (
    alternatives,
    erasing,
    history,
    marking,
    review,
    settings,
    steering,
)
from engine.projects.exports import export
from engine.projects.open_project import OpenProject
from engine.projects.project import Project
from tests.xmp import xmp_of

SHAPE = HEIGHT, WIDTH = 340, 580
XS, YS = (485, 535), (150, 190)  # where everything happens: across the edge of a tile
FILLED, RECORDED = ["class-crack", "class-paint-loss"], "class-fading"
FINISHES = ["mimetic", "neutral", "undertone", None]
TREATMENTS = {
    Guide: "guide lines",
    Source: "source area",
    Recolouring: "recolouring",
    Clone: "cloning",
}
LIMITED = "sampling limits"
SAMPLED = {True: (100, 60, 400, 300), False: (20, 20, 60, 60)}  # allowed, and forbidden
OFFSETS = [(-200, 0), (-300, 40)]
EIGHT = np.ones((3, 3), bool)
Y, X = np.indices(SHAPE) + 0.5


def nothing():
    return np.zeros(SHAPE, bool)


def box(left, top, right, bottom):
    return (left, top), (right, top), (right, bottom), (left, bottom)


def inside(corners):
    (left, top), _, (right, bottom), _ = corners
    return (left < X) & (right > X) & (top < Y) & (bottom > Y)


def under(line):
    (left, y), (right, _) = line.points
    return np.hypot(X - X.clip(left, right), Y - y) <= line.radius


def piece_at(mask, point):
    x, y = map(int, point)
    return next((piece for piece in pieces(mask) if piece[y, x]), nothing())


def pieces(mask):
    labels, count = ndimage.label(mask, EIGHT)
    return [labels == label for label in range(1, count + 1)]


@dataclass
class Oracle:
    """What the documentation promises, on whole arrays."""

    planes: dict = field(
        default_factory=lambda: {name: nothing() for name in [*FILLED, RECORDED, "locked"]}
    )
    hidden: set = field(default_factory=set)
    model: str = "telea"
    finish: str = "mimetic"
    steers: list = field(default_factory=list)
    own_finish: np.ndarray = field(default_factory=lambda: np.full(SHAPE, 3, np.uint8))
    reverted: np.ndarray = field(default_factory=nothing)
    accepted: np.ndarray = field(default_factory=nothing)
    accepted_pixels: np.ndarray = field(default_factory=lambda: np.zeros((*SHAPE, 3), np.uint8))
    accepted_credits: dict = field(default_factory=dict)

    @property
    def damage(self):
        return self.planes[FILLED[0]] | self.planes[FILLED[1]]

    @property
    def filled(self):
        return self.damage & ~self.planes["locked"] & ~self.reverted

    def credits(self):
        """For each model, finish and steer, the pixels that it made."""
        frozen, filled = self.filled & self.accepted, self.filled
        made = {self.model: filled} | {name: nothing() for name in FINISHES[:3]}
        for number, name in enumerate(FINISHES):
            made[name or self.finish] |= filled & (self.own_finish == number)
        lines = np.any([nothing(), *(under(s) for s in self.steers if isinstance(s, Guide))], 0)
        limited = nothing()
        for steer in self.steers:
            if isinstance(steer, Guide):
                made[steer] = filled & under(steer)
            elif isinstance(steer, Recolouring):
                made[steer] = inside(steer.area.points) & ~self.planes["locked"] & ~self.reverted
            elif isinstance(steer, Source | Quiet):
                loss = piece_at(filled, steer.loss)
                made |= {s: made[s] & ~loss for s in made if isinstance(s, Source | Quiet)}
                made[steer] = loss & ~lines if isinstance(steer, Source) else loss
            elif isinstance(steer, Sampling) and steer.loss:
                limited |= piece_at(filled, steer.loss)
        if any(isinstance(steer, Sampling) and not steer.loss for steer in self.steers):
            chosen = [made[s] for s in made if isinstance(s, Source | Quiet)]
            limited |= filled if self.model == "patch" else np.any([nothing(), *chosen], 0)
        made[LIMITED] = limited
        for clone in (steer for steer in self.steers if isinstance(steer, Clone)):
            hidden = [s for s in made if isinstance(s, Guide | Source | Quiet | Clone)]
            made |= {name: made[name] & ~under(clone) for name in (*hidden, LIMITED)}
            made[clone] = filled & under(clone)
        made = {name: mask & ~frozen for name, mask in made.items()}
        for name, mask in self.accepted_credits.items():
            made[name] = made.get(name, nothing()) | (mask & frozen)
        return {name: mask for name, mask in made.items() if mask.any()}

    def unchoose(self, point):
        loss = piece_at(self.filled, point)
        self.steers = [
            each
            for each in self.steers
            if not (isinstance(each, Source | Quiet) and loss[int(each.loss[1]), int(each.loss[0])])
        ]

    def add(self, *steers):
        """A choice of paint takes the place of the earlier one for its loss."""
        for steer in steers:
            if isinstance(steer, Source | Quiet):
                self.unchoose(steer.loss)
        self.steers += steers

    def accept(self, where, pixels, credits):
        for name in {*credits, *self.accepted_credits}:
            old, new = (each.get(name, nothing()) for each in (self.accepted_credits, credits))
            self.accepted_credits[name] = np.where(where, new, old)
        self.accepted_pixels[where] = pixels[where]
        self.accepted |= where
        self.reverted &= ~where

    def settle(self, earlier):
        """Decisions go with their damage, and each loss takes the finish that most of it had."""
        self.accepted &= self.damage
        self.reverted &= self.damage
        self.own_finish[~self.damage] = 3
        for loss in pieces(self.damage):
            if len(np.unique(self.own_finish[loss])) > 1:
                votes = np.bincount(self.own_finish[loss & earlier.damage], minlength=1)
                self.own_finish[loss] = votes.argmax()


def random_step(rng, old, picture, kept):
    """A command, and the oracle as it should be after it."""
    new = copy.deepcopy(old)
    x, y = rng.randint(*XS), rng.randint(*YS)
    corners = box(x, y, x + rng.randint(5, 24), y + rng.randint(5, 16))
    if losses := pieces(old.damage):
        loss = rng.choice(losses)
        row, column = rng.choice(np.argwhere(loss).tolist())
        point = column + 0.5, row + 0.5
    others = ["erase", "grow", "hide", "settings", "settings", "withdraw", "automatic", "unclone"]
    others += ["steer"] * 6
    decisions = ["accept", "accept", "accept", "revert", "reopen", "finish", "recall"]
    match rng.choice(["mark"] * 5 + others + decisions if old.filled.any() else ["mark"]):
        case "mark":
            layer = rng.choice([*FILLED, *FILLED, RECORDED, "locked", "locked"])
            new.planes[layer] |= inside(corners)
            new.hidden.discard(layer)
            if layer in FILLED:
                new.accepted &= ~inside(corners)
                new.reverted &= ~inside(corners)
            return marking.MarkLoop(points=corners, layer=layer), new
        case "erase":
            layer = rng.choice([*FILLED, "locked"])
            for name in [layer] if layer == "locked" else {*FILLED, RECORDED} - old.hidden:
                new.planes[name] &= np.hypot(X - point[0], Y - point[1]) > 6.3
            return erasing.Erase(points=[point], radius=6.3, layer=layer), new
        case "grow":
            for name in {*FILLED, RECORDED} - old.hidden:
                new.planes[name] = ndimage.binary_dilation(old.planes[name], EIGHT)
            if set(FILLED) - old.hidden:
                new.reverted |= ndimage.binary_dilation(old.reverted, EIGHT) & ~old.damage
            return marking.GrowMarks(radius=1, layer=FILLED[0]), new
        case "hide":
            new.hidden ^= {layer := rng.choice(FILLED)}
            return settings.ChangeClass(id=layer, visible=layer not in new.hidden), new
        case "settings":
            new.model, new.finish = rng.choice(["telea", "patch"]), rng.choice(FINISHES[:3])
            return settings.ChangeSettings(model=new.model, finish=new.finish), new
        case "steer":
            wide, allowed = box(x - 30, y - 25, x + 30, y + 25), rng.random() < 0.5
            steer = rng.choice(
                [
                    Guide([(point[0] - 9, point[1]), (point[0] + 9, point[1])], (9, 9, 9), 1.3),
                    Source((point[0], point[1]), (250, 170)),
                    Quiet(point),
                    Sampling(Lasso(box(*SAMPLED[allowed])), allowed, rng.choice([point, None])),
                    Clone([point, (point[0] + 6, point[1])], 2.8, rng.choice(OFFSETS), 0),
                    Recolouring(Lasso(wide), Lasso(box(100, 100, 140, 140))),
                ]
            )
            new.add(steer)
            return steering.AddSteer(steer=steer), new
        case "withdraw" if old.steers:
            steer = rng.choice(old.steers)
            new.steers = [each for each in old.steers if each != steer]
            return steering.WithdrawSteer(steer=steer), new
        case "automatic":
            new.unchoose(point)
            return steering.FillAutomatically(point=point), new
        case "unclone":
            offset = rng.choice(OFFSETS)
            new.steers = [each for each in old.steers if getattr(each, "offset", None) != offset]
            return steering.WithdrawClones(offset=offset), new
        case "accept":
            new.accept(loss & old.filled, picture, old.credits())
            return review.Accept(point=point), new
        case "revert":
            new.reverted, new.accepted = old.reverted | loss, old.accepted & ~loss
            return review.Revert(point=point), new
        case "finish":
            new.own_finish[loss] = rng.randrange(4)
            return review.FinishLoss(point=point, finish=FINISHES[new.own_finish[loss][0]]), new
        case "recall" if kept:
            return recall(old, copy.deepcopy(kept), rng.choice(["keep", "drop"]))
        case _:
            new.reverted, new.accepted = old.reverted & ~loss, old.accepted & ~loss
            return review.Reopen(point=point), new


def recall(old, new, later_work):
    carried = old.accepted | old.reverted | (later_work == "keep")
    finished = (old.own_finish != 3) & (carried & ~new.damage | (later_work == "keep"))
    new.own_finish = np.where(finished, old.own_finish, new.own_finish)
    for name in FILLED:
        new.planes[name] |= old.planes[name] & carried
    new.planes |= {name: old.planes[name].copy() for name in ("locked", RECORDED)}
    new.hidden = set(old.hidden)
    new.reverted, new.accepted = new.reverted | old.reverted, new.accepted & ~old.reverted
    new.accept(old.accepted, old.accepted_pixels, old.accepted_credits)
    new.add(*[each for each in old.steers if each not in new.steers and later_work == "keep"])
    return alternatives.Recall(name="kept", later_work=later_work), new


def names_in(origin):
    model = origin.method and origin.method.model
    steers = origin.source, origin.quiet, origin.clone, *origin.guides, *origin.recolourings
    return {model, origin.finish, LIMITED if origin.sampling_limited else None, *steers} - {None}


def check(fill, oracle, wall):
    """Return the picture."""
    bounds, credits = fill.wall.bounds, oracle.credits()
    picture, frozen = fill.read(bounds), oracle.accepted & oracle.filled
    untouched = (
        oracle.planes["locked"] | oracle.reverted | ~np.any([nothing(), *credits.values()], 0)
    )
    assert (picture[untouched] == wall[untouched]).all()
    assert (picture[frozen] == oracle.accepted_pixels[frozen]).all()
    assert set().union(*map(names_in, fill.origins)) == credits.keys()
    assert (fill.where(lambda origin: origin.basis, bounds) == oracle.filled).all()
    for origin in fill.origins:
        assert (origin.basis == "analogy") == bool(origin.copied_from)
        assert (origin.basis == "handwork") == bool(origin.clone)
    for name, mask in credits.items():
        assert (
            fill.where(lambda origin, name=name: name in names_in(origin), bounds) == mask
        ).all()
    return picture


@pytest.mark.parametrize("seed", range(6))
def test_locks_acceptances_and_the_record_hold_through_any_commands(seed, frieze, tmp_path):
    rng, wall = random.Random(seed), frieze[:HEIGHT, :WIDTH]
    Image.fromarray(wall).save(tmp_path / "wall.png", compress_level=1)
    opened = OpenProject(Project.create(tmp_path / "project", tmp_path / "wall.png"))
    opened.execute(settings.ChangeSettings(model="telea"))
    oracle, kept, picture = Oracle(), None, wall
    for number in range(48):
        if number == 10:
            opened.execute(alternatives.Keep(name="kept"))
            kept = oracle
        command, expected = random_step(rng, oracle, picture, kept)
        try:
            for _ in range(2):
                opened.execute(command, str(number))
        except InputError:  # which must change nothing
            steers = steering.AddSteer | steering.FillAutomatically
            assert isinstance(command, steers | review.Accept | review.FinishLoss)
        else:
            expected.settle(oracle)
            assert list(opened.version.steers) == expected.steers
            if rng.random() < 0.1:
                opened.execute(history.Act(kind="undo"))
            else:
                oracle = expected
        opened.execute(history.Act(kind="restore"))
        opened.show()
        picture = check(opened.shown.finished, oracle, wall)

    write_archive(opened.project, tmp_path / "saved")
    reopened = OpenProject(read_archive(tmp_path / "saved", tmp_path / "copy"))
    assert (check(reopened.fill(reopened.version).finished, oracle, wall) == picture).all()
    xmp = xmp_of(export(reopened, "restored", tmp_path)[0]).decode()
    named = ", ".join(re.findall(r'intonaco:(?:Model|Finish|Treatment)="([^"]*)', xmp))
    made = {TREATMENTS.get(type(n), n) for n in oracle.credits() if not isinstance(n, Quiet)}
    bases = {origin.basis for origin in opened.shown.finished.origins} & {"analogy", "conjecture"}
    assert set(named.split(", ")) == made | bases
