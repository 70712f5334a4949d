"""The paint of a whole guide line, woven from strips of real lines."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from engine.imaging.raster import blur, rounded
from engine.imaging.rects import Mask, Pixels, Rect
from engine.imaging.steering import Guide
from engine.murals.filling.courses import Course, Vectors, bounds_round, sampled
from engine.murals.filling.strips import LineFinder, Strip, half_width, strip_length
from engine.murals.filling.survey import Survey

WIDEST, LONGEST = 48, 16_000  # px of radius and of length; they bound a ribbon's memory
MOST_CROSSINGS = 4  # a line is sought at the ends of only so many losses, the longest
GAP = 16  # px, beside twice its radius, by which a guide may stop short of the rim
NEARBY = 96  # px, beyond the length of a strip, in which a similar line is sought
SHARP = 0.6  # px of blur
CHOICES = 6  # of pieces, among which the one that joins best is taken


class Ribbon(NamedTuple):
    """Row `margin + n` of `paint` lies across point n of `course`. Its channels are a strip's."""

    course: Course
    margin: int
    paint: Pixels
    shifts: Pixels  # px by which each row lies to the side, so that it meets its line at the rim
    softness: float  # px; the blur of its edge. A line that meets none has no known edge
    reach: Rect

    def at(self, points: Vectors, scale: int) -> Pixels:
        """N×C paint at `points` of the wall, for pixels that are `scale` px wide."""
        places = self.course.coordinates(points)
        rows = places.real + self.margin
        shifts = np.interp(rows, np.arange(len(self.shifts)), self.shifts)
        columns = places.imag - shifts + self.paint.shape[1] // 2
        paint = blur(self.paint, min(scale / 3, WIDEST)) if scale > 1 else self.paint
        places, square = columns + 1j * rows, np.ones((3, 3), np.uint8)
        # Cubic sampling keeps the grain crisp; the limits stop it from ringing at an edge.
        low, high = (
            sampled(extreme(paint, square), places, cv2.INTER_NEAREST)
            for extreme in (cv2.erode, cv2.dilate)
        )
        return np.asarray(sampled(paint, places, cv2.INTER_CUBIC).clip(low, high))


class Anchor(NamedTuple):
    """A strip, and the row of the ribbon that takes most after it."""

    row: int
    strip: Strip
    shift: float = 0


def ribbon_for(survey: Survey, guide: Guide) -> Ribbon:
    """From the lines that the guide meets; or else from one nearby; or else from its colour."""
    radius, space, bounds = guide.radius, survey.wall.colour, survey.wall.bounds
    course = Course.through(_corners(guide), 1 + radius / 2)
    margin = int(GAP + 2 * radius)
    line, around = course.extended(margin), strip_length(radius) + half_width(radius)
    own = rounded(space.from_srgb(np.array([guide.colour], np.float32)), space.dtype)
    colour = space.to_srgb(own[None])[0, 0].astype(np.float32)  # on a grey wall, a grey
    reaches = [bounds_round(line.points, 0)]

    def finder(row: int, extent: int) -> LineFinder:
        point = line.points[row : row + 1]
        inside = point.real.clip(0, bounds.right - 1) + 1j * point.imag.clip(0, bounds.bottom - 1)
        frame = bounds_round(inside, extent) & bounds
        reaches.append(survey.reach(0, frame))
        return LineFinder(survey, frame, radius, colour)

    crossings, anchors = _crossings(_lost(survey, line.points), margin), []
    for first, last in crossings:
        for row, way in ((first - 1, -1), (last + 1, 1)):
            if 0 <= row < len(line.points):
                point, heading = line.points[row], way * line.headings[row]
                if found := finder(row, around).near(point, heading):
                    anchors.append(Anchor(row, _facing(found[0], way), way * found[1]))
    softness = SHARP if anchors else soft_edge(radius)
    if not anchors:
        ends = crossings[0] if crossings else (margin,)
        finders = [finder(row, around + NEARBY) for row in ends]
        strip = next(filter(None, (each.anywhere() for each in finders)), None)
        anchors = [Anchor(0, strip or max(finders, key=lambda each: each.usable_share).plain())]
    anchors = list(_registered(anchors, radius))
    rng = np.random.default_rng(np.abs(guide.points[0]).astype(int))
    rows, _, sideways = zip(*anchors, strict=True)
    shifts = np.interp(range(len(line.points)), rows, sideways)
    paint = _woven(rng, anchors, len(line.points))
    return Ribbon(course, margin, paint, shifts, softness, Rect.around(reaches))


def soft_edge(radius: float) -> float:
    """The blur, in px, of the edge of a line that is only drawn."""
    return 0.3 + min(radius, 8) / 4


def has_ribbon(guide: Guide) -> bool:
    """Whether the guide is small enough to have one."""
    return bool(guide.radius <= WIDEST and np.abs(np.diff(_corners(guide))).sum() <= LONGEST)


def _corners(guide: Guide) -> Vectors:
    return np.array([complex(*point) for point in guide.points])


def _lost(survey: Survey, points: Vectors) -> Mask:
    """Which of `points` lie on damage."""
    lost = []
    for part in np.array_split(points, len(points) // 256 + 1):
        frame = bounds_round(part, 0)
        rows, columns = (np.floor(each).astype(int) for each in (part.imag, part.real))
        lost.append(survey.marks.damage(frame)[rows - frame.top, columns - frame.left])
    return np.concatenate(lost)


def _crossings(lost: Mask, margin: int) -> list[tuple[int, int]]:
    """The first and last rows of the longest stretches of damage under the guide itself."""
    edges = np.flatnonzero(np.diff(lost, prepend=False, append=False)).reshape(-1, 2).tolist()
    runs = [(start, end - 1) for start, end in edges if end > margin and start < len(lost) - margin]
    return sorted(runs, key=lambda run: run[0] - run[1])[:MOST_CROSSINGS]


def _facing(strip: Strip, way: int) -> Strip:
    """A strip that was followed backward is turned round."""
    return Strip(strip.profile[::way], strip.grain[::way, ::way])


def _registered(anchors: list[Anchor], radius: float) -> Iterator[Anchor]:
    """In order, with their cross-sections slid on to that of the one which the guide meets best."""
    target = min(anchors, key=lambda anchor: abs(anchor.shift)).strip.profile
    columns, most = np.arange(len(target)), int(radius / 2) + 1
    for row, (profile, grain), shift in sorted(anchors, key=lambda anchor: anchor.row):
        slides = sorted(range(-most, most + 1), key=abs)
        moved = (columns + np.array(slides)[:, None]).clip(0, columns[-1])
        best = int(np.square(profile[moved] - target)[..., :3].sum(axis=(1, 2)).argmin())
        slid = Strip(profile[moved[best]], grain[:, moved[best]])
        # The line must stay mostly under its guide.
        yield Anchor(row, slid, float(np.clip(shift + slides[best], -radius / 2, radius / 2)))


def _woven(rng: Generator, anchors: list[Anchor], length: int) -> Pixels:
    """The cross-sections fade into each other. The grain is laid in pieces, so none is blurred."""
    rows = [anchor.row for anchor in anchors]
    shares = np.column_stack([np.interp(range(length), rows, one) for one in np.eye(len(rows))])
    profiles = np.array([anchor.strip.profile for anchor in anchors])
    paint = np.tensordot(shares.astype(np.float32), profiles, 1)
    overlap = min(len(anchor.strip.grain) for anchor in anchors) // 4
    overlap = min(max(overlap, 1), 8)
    angles = np.linspace(0, np.pi / 2, overlap + 2)[1:-1, None, None]
    grain, row = np.zeros_like(paint), 0
    while row + overlap < length:
        source = anchors[rng.choice(len(anchors), p=shares[row])].strip.grain
        size = int(rng.integers(max(len(source) // 3, 2 * overlap), 2 * len(source) // 3 + 1))
        starts = rng.integers(len(source) - size + 1, size=CHOICES)
        pieces = [source[start : start + size][:: rng.choice((-1, 1))] for start in starts]
        laid = grain[row : row + overlap].copy()
        piece = min(pieces, key=lambda each: np.square(each[:overlap] - laid)[..., :3].sum())
        grain[row : row + size] = piece[: length - row]
        # Weights whose squares add up to 1 keep the grain's contrast through the join.
        grain[row : row + overlap] = np.cos(angles) * laid + np.sin(angles) * piece[:overlap]
        row += size - overlap
    return np.asarray(paint + grain)
