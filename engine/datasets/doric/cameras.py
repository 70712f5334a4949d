"""The camera's circle. It is level, with a shifted lens, so that verticals stay upright."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from engine.datasets.doric.site import Site

Matrix = NDArray[np.float64]
PERSPECTIVES = (
    "frontal", "front-right", "right", "rear-right", "rear", "rear-left", "left", "front-left"
)  # fmt: skip
THRESHOLD = 4  # degrees each side of a corner, where it is unclear which row a column is in


def perspective_of(bearing: int) -> str:
    """The name of the view from `bearing` degrees."""
    return PERSPECTIVES[round(bearing / 45) % 8]


def bearings(views: int, first: int = 0) -> list[int]:
    """Whole degrees, spread evenly over the circle less its thresholds; 332 at most."""
    clear = [b for b in range(360) if abs(b % 90 - 45) >= THRESHOLD]
    places = np.linspace(0, len(clear), min(views, len(clear)), endpoint=False).astype(int)
    return sorted(clear[(place + first) % len(clear)] for place in places)


def _basis(backward: Matrix) -> Matrix:
    right = np.cross((0, 1, 1e-6), backward)
    right /= np.linalg.norm(right)
    return np.array([right, np.cross(backward, right), backward])


def camera(site: Site, bearing: int) -> tuple[Matrix, Matrix]:
    """The eye, and the matrix from the world to the picture. The complete temple fills it."""
    rng, design = np.random.default_rng([site.seed, 1]), site.design
    backward = np.array([np.sin(np.radians(bearing)), 0, np.cos(np.radians(bearing))])
    eye = backward * site.radius * rng.uniform(1.9, 2.8) + (
        0,
        design.height * rng.uniform(0.15, 1.3),
        0,
    )
    basis = _basis(backward)
    reach = design.diameter + 0.2
    extent = design.across / 2 + reach, design.ridge + 0.4, design.along / 2 + reach
    corners = np.array(list(product((-1, 1), (0, 1), (-1, 1)))) * extent
    seen = (corners - (0, 0.4, 0) - eye) @ basis.T
    flat = seen[:, :2] / -seen[:, 2:]
    zoom = 2 * rng.uniform(0.94, 1.08) / np.ptp(flat, axis=0).max()
    shift = (flat.max(axis=0) + flat.min(axis=0)) / 2 * zoom + rng.normal(0, (0.015, 0.05))
    near, far = 0.2 * site.radius, 30 * site.radius
    lens = np.array(
        [
            [zoom, 0, shift[0], 0],
            [0, zoom, shift[1], 0],
            [0, 0, (near + far) / (near - far), 2 * near * far / (near - far)],
            [0, 0, -1, 0],
        ]
    )
    return eye, lens @ _placed(basis, eye)


def light_view(site: Site, toward: Matrix) -> Matrix:
    """The parallel projection of a distant light over the temple and its shadow."""
    return _placed(_basis(toward) * [[1], [1], [-0.25]] / (1.5 * site.radius), np.array([0, 1, 0]))


def _placed(basis: Matrix, origin: Matrix) -> Matrix:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = basis, -basis @ origin
    return matrix
