"""Neighbouring tiles overlap and fade into each other, so that they leave no seam."""

import numpy as np

from engine.imaging.rects import Mask, Pixels, Rect

OVERLAP = 8  # px beyond each edge of a tile


def _ramp(places: Pixels, start: int, end: int) -> Pixels:
    inside = np.minimum(places - start, end - 1 - places) + np.float32(OVERLAP + 0.5)
    return np.asarray((inside / (2 * OVERLAP)).clip(0, 1), np.float32)


class Feathered:
    """Collects what the tiles round `frame` propose for it."""

    def __init__(self, frame: Rect, channels: int) -> None:
        self.frame = frame
        self._sums = np.zeros((frame.width * frame.height, channels + 1), np.float32)  # and weights

    def add(self, tile: Rect, frame: Rect, mask: Mask, values: Pixels) -> None:
        """`tile` proposes N×C `values` for the pixels of `mask`, which covers `frame`."""
        rows, columns = np.divmod(np.flatnonzero(mask), frame.width)
        ys, xs = rows + frame.top, columns + frame.left
        left, top, right, bottom = self.frame
        inside = np.flatnonzero((xs >= left) & (xs < right) & (ys >= top) & (ys < bottom))
        ys, xs = ys[inside], xs[inside]
        across = _ramp(np.arange(left, right), tile.left, tile.right)
        down = _ramp(np.arange(top, bottom), tile.top, tile.bottom)
        weights = (across.take(xs - left) * down.take(ys - top))[:, None]
        index = (ys - top) * self.frame.width + xs - left
        proposed = np.hstack([weights * values.take(inside, axis=0), weights])
        self._sums[index] = self._sums.take(index, axis=0) + proposed

    def at(self, mask: Mask) -> Pixels:
        """The blend, N×C. Some tile must have proposed each pixel of `mask`."""
        sums = self._sums.take(np.flatnonzero(mask), axis=0)
        return np.asarray(sums[:, :-1] / sums[:, -1:])

    def over(self, background: Pixels) -> Pixels:
        """The blend where any tile proposed one, and `background` elsewhere."""
        proposed, picture = (
            self._sums[:, -1].reshape(self.frame.shape) > 0,
            background.astype(np.float32),
        )
        picture[proposed] = self.at(proposed)
        return picture
