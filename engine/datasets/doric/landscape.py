"""Where a temple stands: ground, hills, trees, stray stones, weather and the time of day."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from engine.datasets.doric.solids import Solid, box, rotated, turned

Vector3 = NDArray[np.float64]  # a direction, an offset, or a colour in linear RGB
STONES = [
    (0.62, 0.55, 0.43),
    (0.6, 0.42, 0.24),
    (0.68, 0.66, 0.62),
    (0.4, 0.34, 0.26),
    (0.62, 0.46, 0.36),
]
SOILS = [
    (0.08, 0.16, 0.03),
    (0.15, 0.2, 0.04),
    (0.34, 0.27, 0.12),
    (0.27, 0.19, 0.12),
    (0.45, 0.42, 0.36),
]


@dataclass(frozen=True)
class Look:
    """The shaders' uniforms."""

    sun: Vector3  # the direction toward it
    sunlight: Vector3
    skylight: Vector3
    zenith: Vector3
    horizon: Vector3
    clouds: float
    stone: Vector3
    tiles: Vector3
    soil: Vector3
    scrub: Vector3
    weathering: float
    drift: Vector3  # into the noise, so that no two sites share a texture


def _blend(rng: Generator, palette: list[tuple[float, float, float]]) -> Vector3:
    return rng.dirichlet([0.3] * len(palette)) @ palette * rng.uniform(0.85, 1.1)


def random_look(rng: Generator) -> Look:
    """Light, weather and materials for one site."""
    bearing, altitude = rng.uniform(0, 2 * np.pi), rng.uniform(0.35, 1.1)
    haze, stone = rng.random() ** 1.5, _blend(rng, STONES)
    zenith = np.array([0.05, 0.2, 0.55]) * (1 - haze) + np.array([0.55, 0.6, 0.7]) * haze
    return Look(
        sun=np.array([np.sin(bearing), np.tan(altitude), np.cos(bearing)]) * np.cos(altitude),
        sunlight=np.array([1, 0.86 + 0.1 * altitude, 0.65 + 0.25 * altitude])
        * rng.uniform(0.9, 1.3)
        * (1 - 0.55 * haze),
        skylight=(zenith * 0.25 + 0.36) * rng.uniform(0.75, 1.15),
        zenith=zenith * rng.uniform(0.75, 1.2, 3) ** 0.5,
        horizon=zenith * 0.45 + np.array([0.4, 0.43, 0.46]) * rng.uniform(0.6, 1.2),
        clouds=rng.uniform(0.1, 0.65),
        stone=stone,
        tiles=stone * 0.9 if rng.random() < 0.7 else stone * (0.85, 0.58, 0.48),
        soil=_blend(rng, SOILS),
        scrub=_blend(rng, SOILS),
        weathering=rng.uniform(0.25, 0.7),
        drift=rng.random(3) * 64,
    )


class Terrain:
    """Nearly level within `clearing` of the temple, with hills far beyond."""

    def __init__(self, rng: Generator, level: float, clearing: float) -> None:
        self.level, self.clearing, self.hills = level, clearing, rng.uniform(0.1, 1) ** 1.5 * 3.5
        self._waves = rng.normal(0, 1, (10, 2)) * np.geomspace(0.5, 4, 10)[:, None]
        self._phases = rng.uniform(0, 7, 10)

    def height(self, x: ArrayLike, z: ArrayLike) -> NDArray[np.float64]:
        """The height of the ground at each point."""
        spots = np.stack([x, z], axis=-1)

        def swell(scale: float) -> NDArray[np.float64]:
            return np.sin(spots @ self._waves.T / scale + self._phases) @ np.geomspace(
                0.4, 0.06, 10
            )

        rise = (np.hypot(x, z) / self.clearing / 12 - 0.35).clip(0, 1)
        hills = self.hills * self.clearing * rise * (swell(5 * self.clearing) + 0.8)
        return self.level + 0.04 * swell(1.5) + hills

    def solid(self) -> Solid:
        """The ground, as triangles."""
        radii = self.clearing * np.concatenate([[0], np.geomspace(0.7, 20, 20)])[:, None]
        angles = np.linspace(0, 2 * np.pi, 97)
        x, z = radii * np.sin(angles), radii * np.cos(angles)
        grid = np.stack([x, self.height(x, z), z], axis=-1)
        near, far = grid[:-1], grid[1:]
        halves = [near[:, :-1], far[:, :-1], far[:, 1:]], [near[1:, :-1], far[1:, 1:], near[1:, 1:]]
        return np.concatenate([np.stack(half, axis=2).reshape(-1, 3, 3) for half in halves])

    def scatter(self, rng: Generator, solid: Solid, nearest: float, farthest: float) -> Solid:
        """Stand `solid` on the ground, between these multiples of the clearing's radius."""
        bearing, radius = rng.uniform(0, 2 * np.pi), self.clearing * rng.uniform(nearest, farthest)
        x, z = radius * np.sin(bearing), radius * np.cos(bearing)
        return rotated(solid, 1, rng.uniform(0, 7)) + (x, self.height(x, z) - 0.05, z)


def trees(rng: Generator, terrain: Terrain) -> list[Solid]:
    """Cypresses and round crowns, beyond the camera's circle."""
    grove = []
    for _ in range(int(rng.choice([0, 15, 40, 90]))):
        height = terrain.clearing * rng.uniform(0.35, 1.1)
        radius = height * rng.choice([0.12, 0.4, 0.55])
        crown = turned(
            [(radius * r, height * y) for r, y in [(0.6, 0), (1, 0.3), (0.8, 0.65), (0.3, 0.95)]], 7
        )
        ragged = np.sin(crown @ rng.normal(0, 9, (3, 3)) / height) * radius * 0.18
        grove.append(terrain.scatter(rng, crown + ragged, 4, 7))
    return grove


def stray_stones(rng: Generator, terrain: Terrain) -> list[Solid]:
    """Blocks and stumps that never belonged to the temple, and must not be built upon."""
    strays = []
    for _ in range(int(rng.choice([0, 8, 30]))):
        width, height, depth = rng.uniform(0.5, 1.5, 3) * (0.07, 0.035, 0.05) * terrain.clearing
        stump = turned([(depth / 2, 0), (depth / 2, height * 1.3)])
        strays.append(
            terrain.scatter(
                rng, stump if rng.random() < 0.4 else box(width, height, depth), 1.25, 1.55
            )
        )
    return strays
