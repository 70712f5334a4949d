"""Building a temple stone by stone, noting what each one rests on."""

from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.datasets.doric.order import Design
from engine.datasets.doric.solids import Solid, box, drum, rotated, slab, turned

Spot = tuple[float, float]  # x, z
DRUMS, COURSES, STEPS = 5, 7, 3
TAPER, CAPITAL = 0.22, 0.09


class Member(IntEnum):
    """The part of a temple that a stone belongs to."""

    STEP = 0
    DRUM = 1
    CAPITAL = 2
    WALL = 3
    ARCHITRAVE = 4
    FRIEZE = 5
    CORNICE = 6
    PEDIMENT = 7
    ROOF = 8


class Stone(NamedTuple):
    """One block, and those that hold it up."""

    member: Member
    solid: Solid
    supports: tuple[int, ...]  # earlier stones, of which it needs every one


def build_temple(design: Design) -> list[Stone]:
    """The floor is at y = 0."""
    mason = Mason(design)
    mason.lay_steps()
    mason.raise_cella()
    mason.raise_columns()
    mason.lay_entablature()
    mason.lay_roof()
    return mason.stones


class Mason:
    """Collects a temple's stones, from the ground up."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.stones: list[Stone] = []
        self._tops: dict[Spot, int] = {}  # the highest stone at each column's place
        self._cornices: dict[Spot, int] = {}  # by the middle of each bay
        self.xs = [i - design.across / 2 for i in range(design.across + 1)]
        self.zs = [i - design.along / 2 for i in range(design.along + 1)]

    def lay_steps(self) -> None:
        """Add the stepped platform."""
        design = self.design
        for step in range(STEPS):
            spread = design.diameter * 1.2 + 2.6 * design.step * step
            footing = 1 if step == STEPS - 1 else 0  # the lowest reaches into uneven ground
            solid = box(design.across + spread, design.step + footing, design.along + spread)
            self._add(Member.STEP, solid - (0, design.step * (step + 1) + footing, 0))

    def raise_cella(self) -> None:
        """Add the walls of the inner room."""
        plan, xs, zs = self.design.plan, self.xs, self.zs
        if plan == "peripteral":
            xs, zs = xs[1:-1], zs[1:-1]
        rear = 1 if plan in ("amphiprostyle", "peripteral") else 0
        flanks = zs[rear:] if plan == "in-antis" else zs[rear:-1]
        for x in (xs[0], xs[-1]):
            self._wall([(x, z) for z in flanks])
        self._wall([(x, zs[rear]) for x in xs])
        self._wall([(x, zs[-2]) for x in xs], door=True)

    def raise_columns(self) -> None:
        """Add a column at each place on the perimeter that has nothing yet."""
        for spot in self._perimeter():
            if spot not in self._tops:
                self._tops[spot] = self._column(spot)

    def lay_entablature(self) -> None:
        """Bay by bay: architrave, a frieze of triglyphs and metopes, cornice."""
        design, course, depth = self.design, self.design.course, self.design.diameter * 0.9
        perimeter, x_end, z_end = self._perimeter(), self.xs[-1], self.zs[-1]
        for start, end in pairwise([*perimeter, perimeter[0]]):
            # Each side's last bay runs on to make the corner.
            at_corner = abs(end[0]) == x_end and abs(end[1]) == z_end
            extra = depth / 2 * at_corner
            ledge = (depth / 2 + 0.13) * at_corner
            beam = box(1 + extra, course, depth) + (extra / 2, 0, 0)
            taenia = box(1 + extra, course * 0.1, depth + 0.04) + (extra / 2, course * 0.9, 0)
            bars = [
                box(0.052, course, 0.05) + (triglyph + bar, 0, depth / 2)
                for triglyph in (-0.5, 0, 0.5)
                for bar in (-0.072, 0, 0.072)
                if abs(triglyph + bar) <= 0.5 or (at_corner and triglyph > 0)
            ]
            cornice = box(1 + ledge, course * 0.35, depth + 0.26) + (ledge / 2, 0, 0)
            supports: tuple[int, ...] = (self._tops[start], self._tops[end])
            for level, (member, parts) in enumerate(
                [
                    (Member.ARCHITRAVE, [beam, taenia]),
                    (Member.FRIEZE, [beam, *bars]),
                    (Member.CORNICE, [cornice]),
                ]
            ):
                solid = np.concatenate(parts) + (0, design.height + level * course, 0)
                supports = (self._add(member, _between(solid, start, end), *supports),)
            self._cornices[(start[0] + end[0]) / 2, (start[1] + end[1]) / 2] = supports[0]

    def lay_roof(self) -> None:
        """A pediment at each end; between them, one pair of rafters a bay."""
        design, xs, zs = self.design, self.xs, self.zs
        half, face = xs[-1] + design.diameter * 0.45 + 0.13, design.diameter * 0.45
        eaves, thick = design.eaves, design.course * 0.3

        def slope(
            x: tuple[float, float], z: tuple[float, float], low: float | None, high: float
        ) -> Solid:
            left, right = (eaves + design.pitch * (half - abs(each)) for each in x)
            bottom = (eaves, eaves) if low is None else (left + low, right + low)
            return slab(x, z, bottom, (left + high, right + high))

        leaning_on: dict[float, list[int]] = {zs[0]: [], zs[-1]: []}
        for z, gable in leaning_on.items():
            for x in pairwise(sorted([-half, *xs[1:-1], 0, half])):
                wall = slope(x, (z - face * 0.7, z + face * 0.7), None, 0)
                raking = slope(x, (z - face - 0.13, z + face + 0.13), 0, thick)
                under = min(
                    (s for s in self._cornices if s[1] == z), key=lambda s: abs(s[0] - sum(x) / 2)
                )
                gable.append(
                    self._add(
                        Member.PEDIMENT, np.concatenate([wall, raking]), self._cornices[under]
                    )
                )
        for bay in sorted(pairwise(zs), key=lambda ends: -abs(sum(ends))):
            tiles = [
                part
                for x in ((-half, 0), (0, half))
                for part in (
                    slope(x, bay, 0, thick * 0.7),
                    *(
                        slope(x, (rib, rib + 0.05), 0, thick)
                        for rib in bay[0] + np.array([0.1, 0.43, 0.77])
                    ),
                )
            ]
            supports = [self._cornices[x, sum(bay) / 2] for x in (xs[0], xs[-1])]
            # Each bay leans on the one before it, and the first on a pediment.
            outer, inner = sorted(bay, key=abs, reverse=True)
            supports += leaning_on[outer]
            leaning_on[inner] = [self._add(Member.ROOF, np.concatenate(tiles), *supports)]

    def _perimeter(self) -> list[Spot]:
        """Anticlockwise from above, starting along the front."""
        xs, zs = self.xs, self.zs
        return (
            [(x, zs[-1]) for x in xs[:-1]]
            + [(xs[-1], z) for z in zs[:0:-1]]
            + [(x, zs[0]) for x in xs[:0:-1]]
            + [(xs[0], z) for z in zs[:-1]]
        )

    def _column(self, spot: Spot) -> int:
        radius, height = self.design.diameter / 2, self.design.height
        shaft, capital = height * (1 - CAPITAL), height * CAPITAL
        radii = radius * (1 - TAPER * np.linspace(0, 1, DRUMS + 1) ** 1.3)  # with entasis
        below: tuple[int, ...] = ()
        for level, (lower, upper) in enumerate(pairwise(radii)):
            solid = drum(lower, upper, shaft / DRUMS) + (spot[0], shaft * level / DRUMS, spot[1])
            below = (self._add(Member.DRUM, solid, *below),)
        echinus = turned(
            [(radii[-1], 0), (radius * 1.08, capital * 0.38), (radius * 1.15, capital * 0.55)], 16
        )
        abacus = box(radius * 2.36, capital * 0.45, radius * 2.36) + (0, capital * 0.55, 0)
        solid = np.concatenate([echinus, abacus]) + (spot[0], shaft, spot[1])
        return self._add(Member.CAPITAL, solid, *below)

    def _wall(self, spots: list[Spot], door: bool = False) -> None:
        """Ashlar in running bond, from the first spot to the last."""
        length, rise = len(spots) - 1, self.design.height / COURSES
        depth = self.design.diameter * 0.75
        end = length / 2 + depth / 2 - 0.002
        jamb = min(0.5, length / 4) if door else end
        below: list[tuple[float, float, int]] = []
        for course in range(COURSES):
            joints = np.arange(-length + course % 2 * 0.35, length, 0.7)
            edges = np.sort(
                [
                    -end,
                    -jamb,
                    jamb,
                    end,
                    *joints[
                        (abs(joints) < end - 0.2)
                        & (abs(abs(joints) - jamb) > 0.2)
                        & ~(door & (abs(joints) < jamb))
                    ],
                ]
            )
            laid = []
            for left, right in pairwise(edges):
                in_doorway = door and left == -jamb
                if left == right or (in_doorway and course < COURSES - 2):
                    continue
                if in_doorway:  # the lintel bears on both jambs
                    left, right = left - 0.06, right + 0.06
                solid = box(right - left, rise, depth) + ((left + right) / 2, course * rise, 0)
                under = [stone for a, b, stone in below if a < right - 0.05 and b > left + 0.05]
                laid.append(
                    (
                        left,
                        right,
                        self._add(Member.WALL, _between(solid, spots[0], spots[-1]), *under),
                    )
                )
            below = laid
        for place, spot in enumerate(spots):
            self._tops[spot] = next(s for a, b, s in below if a <= place - length / 2 <= b)

    def _add(self, member: Member, solid: Solid, *supports: int) -> int:
        self.stones.append(Stone(member, solid, supports))
        return len(self.stones) - 1


def _between(solid: Solid, start: Spot, end: Spot) -> Solid:
    """Lay a solid's x axis from `start` to `end`, with its origin half way."""
    heading = np.arctan2(start[1] - end[1], end[0] - start[0])
    return rotated(solid, 1, heading) + ((start[0] + end[0]) / 2, 0, (start[1] + end[1]) / 2)
