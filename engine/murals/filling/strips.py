"""Finding a painted line in intact paint, following it, and unrolling it as a straight strip."""

from typing import NamedTuple

import cv2
import numpy as np

from engine.imaging.raster import blur, blur_within, depth_in, dilate
from engine.imaging.rects import Mask, Pixels, Rect
from engine.imaging.steering import forbidden
from engine.murals.filling.courses import Course, Vectors, sampled
from engine.murals.filling.survey import Survey

LIKE_AT_RIM, LIKE_NEARBY = 22, 14  # levels by which a line may differ from the guide's colour
CONTRAST = 20  # levels by which a line stands out from the paint on each side
UNEVEN = 8  # levels by which a plain line may vary along its length; one of more contrast, more
INTACT = 0.6  # the least share of a piece of line that must be usable
WIDEST_TURN = 0.5  # radians between a guide and the line that it meets
STARTS, HEADINGS = 24, 24  # tried in the search for a line nearby
STRAY = 2.5  # times the usual size of the grain; what is stronger is some other thing
GRAIN = 3  # px; the blur that parts grain from forms


class Strip(NamedTuple):
    """Rows run across a line. The channels are float32 sRGB, then the file's own."""

    profile: Pixels  # the mean cross-section
    grain: Pixels  # each row's difference from it


class Probes(NamedTuple):
    """How like the wanted line each of some short, straight pieces of paint is, in levels."""

    colour_error: Pixels
    unevenness: Pixels
    tolerance: Pixels  # the most unevenness that a line of this cross-section has
    contrast: Pixels
    cost: Pixels  # infinite where too little is intact


def half_width(radius: float) -> int:
    """Of a strip, which holds some of the ground on each side of its line."""
    return int(1.4 * radius) + 3


def strip_length(radius: float) -> int:
    """How far a line is followed, in px."""
    return int(min(80 + 8 * radius, 320))


class LineFinder:
    """Looks in `frame` of the wall for lines of one radius and sRGB colour."""

    def __init__(self, survey: Survey, frame: Rect, radius: float, colour: Pixels) -> None:
        view = survey.read(0, frame)
        barred = forbidden(survey.marks.wall_samplings, frame, 1)
        self._usable = ~dilate(view.hole | barred, 2)
        self._usable[[0, -1]] = self._usable[:, [0, -1]] = False
        self.usable_share = float(self._usable.mean())
        self._paint = np.dstack([view.srgb, view.own]).astype(np.float32)
        self._soft = blur_within(self._paint[..., :3], ~view.hole, 0.5 + radius / 8)
        self._layers = np.dstack([self._soft, self._usable]).astype(np.float32)
        self._corner = complex(frame.left + 0.5, frame.top + 0.5)
        self._radius, self._colour, self._space = radius, colour, survey.wall.colour
        self._half, self._probe_length = half_width(radius), int(14 + 3 * radius)

    def near(self, point: complex, heading: complex) -> tuple[Strip, float] | None:
        """The line that leads on from near `point`, and how far to the side of it that lies."""
        slack = self._radius / 2 + 3
        grids = np.meshgrid(np.linspace(-slack, slack, 15), np.linspace(-1, 1, 13))
        offsets, turns = (grid.ravel() for grid in grids)
        headings = heading * np.exp(1j * WIDEST_TURN * turns)
        starts = point - self._corner + 1j * heading * offsets + 3 * headings
        probes = self._probe(starts, headings)
        cost = probes.cost + 6 * np.abs(offsets) / slack + 6 * np.abs(turns)
        is_even = probes.unevenness < probes.tolerance
        best = _cheapest(cost, (probes.colour_error < LIKE_AT_RIM) & is_even)
        if best is None:
            return None
        return self._unrolled(self._followed(starts[best], headings[best])), float(offsets[best])

    def anywhere(self) -> Strip | None:
        """The likeliest line anywhere in the frame, brought to the wanted colour."""
        error = _distance(blur_within(self._soft, self._usable, self._radius / 2), self._colour)
        ground = _distance(blur_within(self._soft, self._usable, self._half), self._colour)
        starts, headings = self._spread(2 * error - ground)
        probes = self._probe(starts, headings)
        is_line = (probes.contrast > CONTRAST) & (probes.unevenness < UNEVEN)
        best = _cheapest(probes.cost, is_line & (probes.colour_error < LIKE_NEARBY))
        if best is None or not (found := self.near(starts[best] + self._corner, headings[best])):
            return None
        profile, grain = found[0]
        core = profile[self._across() <= self._radius / 2]
        is_short = len(grain) < strip_length(self._radius) / 2
        if is_short or _distance(core[:, :3], self._colour).mean() > LIKE_NEARBY:
            return None
        return Strip(profile + self._wanted() - np.median(core, axis=0), grain)

    def plain(self) -> Strip:
        """The wanted colour, with the grain of even paint; with none, if no paint is usable."""
        error = _distance(self._soft, self._colour)
        room = depth_in(self._usable).clip(0, 2 * self._half)
        starts, headings = self._spread(blur(error, self._half) / 16 - room)
        profile = np.tile(self._wanted(), (2 * self._half + 1, 1))
        probes = self._probe(starts, headings)
        best = _cheapest(probes.unevenness + probes.colour_error / 8, np.isfinite(probes.cost))
        if best is None:
            return Strip(profile, np.zeros((self._probe_length, *profile.shape), np.float32))
        grain = self._unrolled(self._followed(starts[best], headings[best])).grain
        return Strip(profile, grain - blur(grain, GRAIN + self._radius / 4))

    def _wanted(self) -> Pixels:
        return np.append(self._colour, self._space.from_srgb(self._colour[None])).astype(np.float32)

    def _across(self) -> Pixels:
        return np.abs(np.arange(-self._half, self._half + 1))

    def _spread(self, cost: Pixels) -> tuple[Vectors, Vectors]:
        """Starts at the cheapest usable places that lie apart, each with every heading."""
        cost = np.where(self._usable, cost, np.inf).astype(np.float32)
        lowest = cost == cv2.erode(cost, np.ones((self._half | 1,) * 2, np.uint8))
        places = np.argsort(np.where(lowest, cost, np.inf), axis=None, kind="stable")[:STARTS]
        y, x = np.divmod(places, cost.shape[1])
        headings = np.exp(2j * np.pi * np.arange(HEADINGS) / HEADINGS)
        return (x + 1j * y).repeat(HEADINGS), np.tile(headings, len(places))

    def _pieces(self, starts: Vectors, headings: Vectors, length: int) -> tuple[Pixels, ...]:
        """Of each straight piece: its mean cross-section, unevenness, and usable share."""
        across = 1j * np.arange(-self._half, self._half + 1)
        grid = np.linspace(0, length, min(length, 16))[:, None] + across
        pieces = sampled(self._layers, starts[:, None, None] + headings[:, None, None] * grid)
        paint, usable = pieces[..., :3], pieces[..., 3:] > 0.99
        profiles = (paint * usable).sum(axis=1) / usable.sum(axis=1).clip(1)
        squares = ((paint - profiles[:, None]) ** 2 * usable).sum(axis=(1, 2, 3))
        unevenness = np.sqrt(squares / (3 * usable.sum(axis=(1, 2, 3)).clip(1)))
        return (
            profiles,
            unevenness,
            usable.mean(axis=(1, 2, 3)) * np.all(usable.any(axis=1), axis=(1, 2)),
        )

    def _probe(self, starts: Vectors, headings: Vectors) -> Probes:
        profiles, unevenness, intact = self._pieces(starts, headings, self._probe_length)
        # A line may be thinner than its guide, or have an edging of another colour.
        cores = [profiles[:, self._across() <= self._radius * s].mean(axis=1) for s in (0, 0.5, 1)]
        errors = np.array([_distance(core, self._colour) for core in cores])
        sides = (_distance(side, cores[1]) for side in (profiles[:, 0], profiles[:, -1]))
        cost = np.where(intact > INTACT, errors.mean(axis=0) + unevenness, np.inf)
        tolerance = UNEVEN + profiles.std(axis=1).mean(axis=1) / 3
        return Probes(errors[1:].min(axis=0), unevenness, tolerance, np.minimum(*sides), cost)

    def _followed(self, start: complex, heading: complex) -> Course:
        """Step by step, for as long as the cross-section stays the same."""
        first = self._pieces(np.array([start]), np.array([heading]), self._probe_length)
        profile, unevenness = first[0][0], first[1][0]
        tolerance = 4 + unevenness + profile.std(axis=0).mean() / 5
        step, turns = self._probe_length // 2, np.linspace(-0.3, 0.3, 13)
        corners = [start, start + step * heading]
        while step * len(corners) < strip_length(self._radius):
            headings = heading * np.exp(1j * turns)
            profiles, _, intact = self._pieces(np.full(len(turns), corners[-1]), headings, step)
            errors = _distance(profiles, profile).mean(axis=1)
            best = _cheapest(
                errors + tolerance * np.abs(turns) / 2, (intact > INTACT) & (errors < tolerance)
            )
            if best is None:
                break
            corners.append(corners[-1] + step * headings[best])
            heading *= np.exp(0.7j * turns[best])  # the rest of the turn made up for a drift
        if len(corners) == 2:
            corners.append(start + self._probe_length * heading)
        return Course.through(np.array(corners), step / 3)

    def _unrolled(self, course: Course) -> Strip:
        grid = course.grid(self._half)
        usable: Mask = sampled(self._layers[..., 3:], grid) > 0.99
        # Cubic sampling keeps the grain crisp, but would add a halo to the profile's edges.
        smooth, crisp = (sampled(self._paint, grid, m) for m in (cv2.INTER_LINEAR, cv2.INTER_CUBIC))
        shares = usable.mean(axis=(1, 2))
        grain = ((crisp - _profile(crisp, usable)) * usable)[shares >= min(0.9, np.median(shares))]
        size = _distance(grain[..., :3], np.zeros(3))[..., None]
        grain *= (STRAY * np.median(size) / size.clip(1e-3)).clip(0, 1)
        return Strip(_profile(smooth, usable), grain)


def _profile(paint: Pixels, usable: Mask) -> Pixels:
    """The mean row. A column with no usable paint takes that of the columns beside it."""
    sums, counts = (paint * usable).sum(axis=0), usable.sum(axis=0)
    seen = np.flatnonzero(counts)
    means, columns = sums[seen] / counts[seen], np.arange(len(sums))
    return np.column_stack([np.interp(columns, seen, each) for each in means.T]).astype(np.float32)


def _distance(first: Pixels, second: Pixels) -> Pixels:
    return np.asarray(np.sqrt(((first - second) ** 2).mean(axis=-1)))


def _cheapest(cost: Pixels, allowed: Mask) -> int | None:
    cost = np.where(allowed, cost, np.inf)
    return int(cost.argmin()) if np.isfinite(cost.min()) else None
