"""What the user drew or imported, in layers, rasterised by rectangle."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.imaging.outlines import Outline, bounds_of
from engine.imaging.raster import dilate
from engine.imaging.rects import Mask, Rect, reading_order
from engine.imaging.steering import Clone, Guide, Quiet, Recolouring, Sampling, Source

# Any other layer is a class of damage, or belongs to one.
DAMAGE = "damage"  # the only class, where the user has made no list of them
LOCKED = "locked"
ACCEPTED = "accepted"
REVERTED = "reverted"
PROPOSED = "proposed"  # a waiting proposal, as formats 1 to 3 stored it
SOUND = "sound"  # dabbed as paint, or rejected; it is never proposed

EVERYWHERE = Rect(0, 0, 0, 0).grown(2**40)


def dab_layer(damage_class: str) -> str:
    """The layer of the dabs that say "this is damage" of that class."""
    return f"dab-{damage_class}"


def is_dab_layer(layer: str) -> bool:
    """Whether it only teaches the search for damage."""
    return layer == SOUND or layer.startswith(dab_layer(""))


@dataclass(frozen=True, eq=False)
class Mark:
    """An outline, added to some layers and erased from others."""

    outline: Outline
    adds: frozenset[str] = frozenset({DAMAGE})
    erases: frozenset[str] = frozenset()

    @cached_property
    def layers(self) -> frozenset[str]:
        """Those that it can change."""
        return self.adds | self.erases

    @cached_property
    def footprint(self) -> NDArray[np.int64]:
        """N×4 rectangles that together cover the outline."""
        return np.array(self.outline.footprint(), np.int64).reshape(-1, 4)

    @cached_property
    def bounds(self) -> Rect:
        """One rectangle that covers the outline."""
        return Rect.around(self.outline.footprint() or [Rect(0, 0, 0, 0)])


@dataclass(frozen=True, eq=False)
class Growth:
    """Widens all that is in some layers so far."""

    radius: int
    layers: frozenset[str] = frozenset({DAMAGE})


def meeting(rects: NDArray[np.int64], rect: Rect) -> Mask:
    """Which of N×4 `rects` overlap `rect`."""
    return np.asarray(((rects[:, :2] < rect[2:]) & (rects[:, 2:] > rect[:2])).all(axis=1))


def _common_start(first: Sequence[object], second: Sequence[object]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((i for i, (a, b) in pairs if a != b), min(len(first), len(second)))


@dataclass(frozen=True)
class Marks:
    """All the marks on one wall, in the order of their making, and the steers beside them."""

    steps: tuple[Mark | Growth, ...] = ()
    restored: frozenset[str] = frozenset({DAMAGE})  # other classes are only recorded
    guides: tuple[Guide, ...] = ()
    sources: tuple[Source | Quiet, ...] = ()  # the last on a loss holds
    recolourings: tuple[Recolouring[Outline], ...] = ()
    samplings: tuple[Sampling[Outline], ...] = ()
    clones: tuple[Clone, ...] = ()
    trusted: frozenset[str] = frozenset()  # layers in which marked damage counts as paint

    def damage(self, rect: Rect) -> Mask:
        """Pixels whose own values must not be used."""
        marked = self.read(rect, self.restored)
        return marked & ~self.read(rect, self.trusted) if self.trusted else marked

    def to_fill(self, rect: Rect) -> Mask:
        """The damage that is neither locked nor reverted."""
        return self.read(rect, self.restored) & ~self.read(rect, (LOCKED, REVERTED))

    def reverted(self, rect: Rect) -> Mask:
        """The damage that is to show the original."""
        return self.read(rect, [REVERTED]) & self.damage(rect)

    def as_mask(self) -> "Marks":
        """These marks as a mask file of `to_fill` gives them: all that is not filled is paint."""
        return replace(self, trusted=self.layers & {LOCKED, REVERTED})

    def for_the_model(self) -> "Marks":
        """Without the steps that cannot change what is filled, such as proposals and finishes."""
        return replace(self, steps=tuple(s for s in self.steps if s.layers & self._fill_layers))

    def key_within(self, rect: Rect) -> Hashable:
        """Equal only for marks whose steps and guides, and what they mean, agree within `rect`."""
        steps = self.near(rect)
        layers = frozenset().union(*(step.layers for step in steps))
        guides = tuple(g for g in self.guides if bounds_of(g.points, g.radius).meets(rect))
        return steps, layers & self.restored, layers & self.trusted, guides, self.wall_samplings

    def read(self, rect: Rect, layers: Iterable[str]) -> Mask:
        """The union of `layers`."""
        layers, frame = frozenset(layers), rect.grown(self.spread)
        planes: dict[str, Mask] = {}
        for step in self.near(rect):
            if isinstance(step, Growth):
                planes |= {
                    name: dilate(planes[name], step.radius) for name in step.layers & planes.keys()
                }
                continue
            adds, erases = step.adds & layers, step.erases & planes.keys()
            if not adds and not erases:
                continue
            part = step.bounds & frame
            outline, index = step.outline.read(part), part.within(frame)
            for name in erases:
                planes[name][index] &= ~outline
            for name in adds:
                planes.setdefault(name, np.zeros(frame.shape, np.bool_))[index] |= outline
        union = np.zeros(rect.shape, np.bool_)
        for plane in planes.values():
            union |= plane[rect.within(frame)]
        return union

    def near(self, rect: Rect, layers: frozenset[str] | None = None) -> tuple[Mark | Growth, ...]:
        """The steps that can affect `rect`, in order: in any layer, or in one of `layers`."""
        frame = rect.grown(self.spread)
        steps = (self.steps[i] for i in np.flatnonzero(meeting(self._bounds, frame)))
        if layers is not None:
            steps = (step for step in steps if step.layers & layers)
        found = tuple(
            s for s in steps if isinstance(s, Growth) or meeting(s.footprint, frame).any()
        )
        return found if any(isinstance(step, Mark) for step in found) else ()

    def tiles(self, bounds: Rect, layers: Iterable[str]) -> list[Rect]:
        """The tiles of `bounds` in which `layers` may have something."""
        layers = frozenset(layers)
        marks = [step for step in self.steps if isinstance(step, Mark) and step.adds & layers]
        rects = (Rect(*row).grown(self.spread) for mark in marks for row in mark.footprint.tolist())
        return sorted({t & bounds for r in rects for t in (r & bounds).tiles()}, key=reading_order)

    def changes_since(self, earlier: "Marks") -> NDArray[np.int64]:
        """N×4 rectangles, outside which the two have the same pixels to restore."""
        shared = _common_start(self.steps, earlier.steps)
        differing = self.steps[shared:] + earlier.steps[shared:]
        layers = set(self.restored ^ earlier.restored)
        layers.update(*(step.layers for step in differing if isinstance(step, Growth)))
        relevant = self._fill_layers | earlier._fill_layers
        marks = [s for s in differing if isinstance(s, Mark) and s.layers & relevant]
        marks += [
            step for step in self.steps[:shared] if isinstance(step, Mark) and step.adds & layers
        ]
        rects = np.concatenate([np.zeros((0, 4), np.int64), *(mark.footprint for mark in marks)])
        return rects + np.array([-1, -1, 1, 1]) * max(self.spread, earlier.spread)

    @cached_property
    def wall_samplings(self) -> tuple[Sampling[Outline], ...]:
        """Those that hold for every loss."""
        return tuple(each for each in self.samplings if each.loss is None)

    @cached_property
    def layers(self) -> frozenset[str]:
        """Those that were ever drawn in."""
        return frozenset().union(*(step.adds for step in self.steps if isinstance(step, Mark)))

    @cached_property
    def spread(self) -> int:
        """How far growth can carry a mark."""
        return sum(step.radius for step in self.steps if isinstance(step, Growth))

    @cached_property
    def _fill_layers(self) -> frozenset[str]:
        return self.restored | {LOCKED, REVERTED}

    @cached_property
    def _bounds(self) -> NDArray[np.int64]:
        rects = [step.bounds if isinstance(step, Mark) else EVERYWHERE for step in self.steps]
        return np.array(rects, np.int64).reshape(-1, 4)
