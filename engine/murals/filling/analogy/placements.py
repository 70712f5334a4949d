"""A placement is a 3×3 affine map from a place in a loss to the place that its paint comes from.

Points are x, y, with whole numbers at the centres of pixels.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.imaging.outlines import Point
from engine.imaging.rects import Mask, Pixels, Rect

Placement = NDArray[np.float64]
Points = NDArray[Any]  # … × (x, y)

IDENTITY = np.eye(3)


def shift(by: ArrayLike) -> Placement:
    """The placement that only moves."""
    placement = IDENTITY.copy()
    placement[:2, 2] = by
    return placement


def turn(degrees: float, mirrored: bool = False, scale: float = 1) -> Placement:
    """About the origin: mirrored left to right if need be, then turned clockwise."""
    cos, sin = scale * np.cos(np.radians(degrees)), scale * np.sin(np.radians(degrees))
    side = -1 if mirrored else 1
    return np.array([[side * cos, -sin, 0], [side * sin, cos, 0], [0, 0, 1]])


def enlargement(factor: float) -> Placement:
    """From a picture that is `factor` times smaller to the full one."""
    return shift((factor - 1) / 2) @ np.diag([factor, factor, 1])


def enlarged(placement: Placement, factor: float) -> Placement:
    """The same placement, between pictures that are `factor` times larger."""
    return enlargement(factor) @ placement @ enlargement(1 / factor)


def placed(placement: Placement, points: ArrayLike) -> Points:
    """Where `points` go."""
    return np.asarray(points) @ placement[:2, :2].T + placement[:2, 2]


def placed_corners(placement: Placement, rect: Rect) -> list[Point]:
    """Where the corners of `rect` go."""
    left, top, right, bottom = rect
    corners = [(left, top), (right, top), (left, bottom), (right, bottom)]
    return [(x, y) for x, y in placed(placement, corners).tolist()]


def points_in(mask: Mask) -> Points:
    """N×2: the set pixels, row by row."""
    return np.argwhere(mask)[:, ::-1]


def grid(shape: tuple[int, ...]) -> Points:
    """H×W×2: each pixel's own place."""
    places = np.empty((*shape[:2], 2), np.float32)
    places[..., 0], places[..., 1] = np.arange(shape[1]), np.arange(shape[0])[:, None]
    return places


def sampled(pixels: Pixels, places: Points, method: int = cv2.INTER_LINEAR) -> Pixels:
    """`pixels` at H×W×2 float32 `places`. Beyond the edge, the edge goes on."""
    found = cv2.remap(pixels, places, None, method, borderMode=cv2.BORDER_REPLICATE)
    return found.reshape(*places.shape[:2], *pixels.shape[2:])
