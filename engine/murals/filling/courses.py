"""Lines as evenly spaced points, and the pixels that lie along them.

A point is a complex number, x + iy, and so is a heading, which has a length of 1.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.imaging.outlines import bounds_of
from engine.imaging.rects import Pixels, Rect

Vectors = NDArray[np.complex128]


class Course(NamedTuple):
    """A point for each pixel of a line's length, and the line's heading there."""

    points: Vectors
    headings: Vectors

    @staticmethod
    def through(corners: Vectors, smoothing: float) -> "Course":
        """The line through `corners`, with its kinks smoothed over `smoothing` px."""
        lengths = np.append(0, np.abs(np.diff(corners)).cumsum())
        points = np.interp(np.arange(int(lengths[-1]) + 1), lengths, corners)
        if len(points) == 1:
            return Course(points, np.ones_like(points))
        pad = int(2.5 * smoothing) + 1
        kernel = cv2.getGaussianKernel(2 * pad + 1, smoothing)[:, 0]
        padded = np.pad(points, pad, "reflect", reflect_type="odd")
        points = np.convolve(padded, kernel, "valid").astype(np.complex128)
        return Course(points, np.exp(1j * np.angle(np.gradient(points))))

    def extended(self, length: int) -> "Course":
        """Carried straight on for `length` px at both ends."""
        steps = np.arange(1, length + 1)
        before = self.points[0] - self.headings[0] * steps[::-1]
        after = self.points[-1] + self.headings[-1] * steps
        points = np.concatenate([before, self.points, after])
        return Course(points, np.pad(self.headings, length, "edge"))

    def grid(self, half_width: int) -> Vectors:
        """A row of points across the line, at each of its points."""
        across = 1j * np.arange(-half_width, half_width + 1)
        return self.points[:, None] + self.headings[:, None] * across

    def coordinates(self, points: Vectors) -> Vectors:
        """For each of `points`, how far it lies along the line, plus i times how far across."""
        from scipy.spatial import KDTree  # slow to load, and training needs no scipy

        _, nearest = KDTree(_xy(self.points)).query(_xy(points))
        return np.asarray(nearest + (points - self.points[nearest]) / self.headings[nearest])


def _xy(points: Vectors) -> Pixels:
    return np.column_stack([points.real, points.imag])


def bounds_round(points: Vectors, margin: float) -> Rect:
    """The pixels that hold `points`, with `margin` px round them."""
    x, y = points.real, points.imag
    return bounds_of([(x.min(), y.min()), (x.max(), y.max())], margin)


def sampled(pixels: Pixels, points: Vectors, method: int = cv2.INTER_LINEAR) -> Pixels:
    """The channels of `pixels` at any array of `points`. The first pixel's centre is at 0."""
    count, width = points.size, 1024  # OpenCV takes a map of at most 32,767 px a side
    rows = np.pad(points.ravel(), (0, -count % width)).reshape(-1, width)
    x, y = (each.astype(np.float32) for each in (rows.real, rows.imag))
    values = [
        cv2.remap(pixels[..., first : first + 4], x, y, method, borderMode=cv2.BORDER_REPLICATE)
        for first in range(0, pixels.shape[2], 4)
    ]
    return np.dstack(values).reshape(rows.size, -1)[:count].reshape(*points.shape, -1)
