"""The few solids that a temple is cut from, as N×3×3 arrays of triangles, wound outward."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Solid = NDArray[np.float64]
FLUTES = 20


def loft(rings: Solid) -> Solid:
    """The closed skin over R×N×3 rings, each anticlockwise as seen from the next."""
    closed = np.concatenate(
        [np.broadcast_to(rings[:1].mean(1, keepdims=True), rings[:1].shape), rings]
        + [np.broadcast_to(rings[-1:].mean(1, keepdims=True), rings[:1].shape)]
    )
    turned = np.roll(closed, -1, axis=1)
    lower = np.stack([closed[1:-1], turned[1:-1], turned[2:]], axis=2)
    upper = np.stack([closed[:-2], turned[1:-1], closed[1:-1]], axis=2)
    return np.concatenate([lower, upper]).reshape(-1, 3, 3)


def slab(
    xs: tuple[float, float],
    zs: tuple[float, float],
    bottom: tuple[float, float],
    top: tuple[float, float],
) -> Solid:
    """A block whose bottom and top have a height at each of `xs`, so that they may slope."""
    corners = [(0, 0), (0, 1), (1, 1), (1, 0)]
    rings = np.array([[(xs[i], ys[i], zs[k]) for i, k in corners] for ys in (bottom, top)])
    quads = [rings[0, ::-1], rings[1]] + [
        np.array([rings[0, i - 1], rings[0, i], rings[1, i], rings[1, i - 1]]) for i in range(4)
    ]
    return np.array(quads)[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, 3)


UNIT_BOX = slab((-0.5, 0.5), (-0.5, 0.5), (0, 0), (1, 1))


def box(width: float, height: float, depth: float) -> Solid:
    """Standing on the origin."""
    return UNIT_BOX * (width, height, depth)


def turned(profile: Sequence[tuple[float, float]], sides: int = 12, fluting: float = 0) -> Solid:
    """A profile of radii and heights, turned about y. `fluting` sinks every other edge."""
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    reach = 1 - fluting * (np.arange(sides) % 2)
    circle = np.stack([np.sin(angles) * reach, np.zeros(sides), np.cos(angles) * reach], axis=1)
    return loft(np.array([circle * radius + (0, height, 0) for radius, height in profile]))


def drum(lower: float, upper: float, height: float) -> Solid:
    """A fluted length of column, between two radii."""
    return turned([(lower, 0), (upper, height)], 2 * FLUTES, fluting=0.05)


def rotated(solid: Solid, axis: int, angle: float) -> Solid:
    """Turned about an axis by `angle` radians."""
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.eye(3)
    matrix[[first, second], [first, second]] = np.cos(angle)
    matrix[first, second], matrix[second, first] = np.sin(angle), -np.sin(angle)
    return solid @ matrix
