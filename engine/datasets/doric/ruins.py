"""Three nested degrees of ruin. A stone falls when it is too weak, or when a support falls."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from engine.datasets.doric.masonry import Member, Stone
from engine.datasets.doric.order import Design
from engine.datasets.doric.solids import Solid, rotated

DEGREES = (1, 2, 3)
FALLEN = (0.19, 0.43, 0.58)  # share of the stonework, by surface, at each degree
LEFT_LYING = {Member.DRUM: 0.3, Member.CAPITAL: 0.3, Member.WALL: 0.1, Member.ARCHITRAVE: 0.2}

Ground = Callable[[float, float], float]


def falling_degrees(rng: Generator, design: Design, stones: list[Stone]) -> NDArray[np.int_]:
    """The degree at which each stone falls; 4 for those that never do."""
    centres = np.array([stone.solid.mean(axis=(0, 1)) for stone in stones])
    waves = rng.normal(0, 2.2, (4, 2)) / (design.across, design.along * 0.6)
    shelter = np.sin(centres[:, ::2] @ waves.T + rng.uniform(0, 7, 4)).sum(axis=1)
    strength = 0.2 * shelter - centres[:, 1] / design.height + rng.normal(0, 0.09, len(stones))
    for index, stone in enumerate(stones):
        if not stone.supports:
            strength[index] = np.inf
        strength[index] = strength[[index, *stone.supports]].min()
    surfaces = np.array([_surface(stone) for stone in stones])
    shares = np.multiply(FALLEN, rng.uniform(0.9, 1.1, 3))
    limits = np.quantile(strength, shares, weights=surfaces, method="inverted_cdf")
    return np.searchsorted(limits, strength) + 1


def _surface(stone: Stone) -> float:
    """Roughly what can be seen of it."""
    width, height, depth = np.ptp(stone.solid, axis=(0, 1))
    return 0 if stone.member == Member.STEP else float(max(width, depth) * height)


def rubble(
    rng: Generator, design: Design, stones: list[Stone], degrees: NDArray[np.int_], ground: Ground
) -> list[tuple[int, Solid]]:
    """The fallen stones that nobody has carted off, each with the degree at which it fell."""
    heaps: list[tuple[float, float]] = []
    lying = []
    base = np.array([design.across, design.along]) / 2 + design.diameter + 3 * design.step
    for stone, degree in zip(stones, degrees, strict=True):
        if degree > DEGREES[-1] or rng.random() > LEFT_LYING.get(stone.member, 0):
            continue
        centre = stone.solid.mean(axis=(0, 1))
        solid = stone.solid - centre
        if stone.member == Member.DRUM and rng.random() < 0.75:
            solid = rotated(solid, 0, np.pi / 2)
        solid = rotated(solid, 1, rng.uniform(0, 2 * np.pi))
        spot = centre[::2] + rng.normal(0, 0.4, 2)
        side = int(np.argmin(base - abs(spot)))  # it falls over the nearest edge
        spot[side] = np.copysign(base[side] + rng.uniform(0.4, 1.6), spot[side])
        x, z = spot
        if all(np.hypot(x - other_x, z - other_z) > 0.6 for other_x, other_z in heaps):
            heaps.append((x, z))
            lying.append((int(degree), solid + (x, ground(x, z) - solid[..., 1].min() - 0.04, z)))
    return lying
