"""What made each pixel that is not original. The report and the XMP are derived from this."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from engine.imaging.outlines import Lasso
from engine.imaging.provenance import Method, Provenance
from engine.imaging.rects import Mask
from engine.imaging.steering import Clone, Guide, Quiet, Recolouring, Source

Labels = NDArray[np.uint32]
# What a fill rests on: the paint at its rim, a repeat elsewhere on the wall, neither, or the
# clone brush.
Basis = Literal["rim", "analogy", "conjecture", "handwork"]


@dataclass(frozen=True)
class Origin:
    """What made one pixel.

    Accepted fills store it field by field, so a new field needs only a default and a hashable
    type that pydantic can save.
    """

    method: Method | None = None  # None for original paint that was only recoloured
    guides: tuple[Guide, ...] = ()  # the lines on which the pixel lies
    source: Source | None = None
    finish: str | None = None
    recolourings: tuple[Recolouring[Lasso], ...] = ()
    accepted: bool = False
    basis: Basis | None = None  # None if nothing was filled, or it was accepted in format 1 or 2
    copied_from: Lasso | None = None  # round the repeat, for an analogy
    quiet: Quiet | None = None
    sampling_limited: bool = False  # the user had said where its paint may come from
    clone: Clone | None = None  # the stroke that gave it most


# A treatment's name in the XMP, and whether a pixel has had it.
TREATMENTS: dict[str, Callable[[Origin], object]] = {
    "guide lines": lambda origin: origin.guides,
    "source area": lambda origin: origin.source,
    "recolouring": lambda origin: origin.recolourings,
    "analogy": lambda origin: origin.basis == "analogy",
    "conjecture": lambda origin: origin.basis == "conjecture",
    "sampling limits": lambda origin: origin.sampling_limited,
    "cloning": lambda origin: origin.clone,
}


def areas_by_basis(origins: Counter[Origin]) -> Counter[Basis | None]:
    """Of the pixels that were filled, in the order of `Basis`."""
    areas: Counter[Basis | None] = Counter(dict.fromkeys([*get_args(Basis), None], 0))
    for origin, area in origins.items():
        areas[origin.basis] += area if origin.method else 0
    return +areas


def provenance_of(origins: Collection[Origin]) -> Provenance:
    """The record of a picture whose altered pixels have these `origins`, and no others."""
    return Provenance(
        tuple(sorted({origin.method for origin in origins if origin.method}, key=str)),
        tuple(sorted({origin.finish for origin in origins if origin.finish})),
        tuple(name for name, had in TREATMENTS.items() if any(map(had, origins))),
    )


class Origins:
    """The origins of a run of pixels: a table, and each pixel's index in it.

    The table holds each origin once, and none that no pixel has.
    """

    def __init__(self, table: Sequence[Origin], labels: Labels) -> None:
        places: dict[Origin, int] = {}
        renumbered = np.zeros(len(table), np.uint32)
        for label in np.flatnonzero(np.bincount(labels)).tolist():
            renumbered[label] = places.setdefault(table[label], len(places))
        self.table, self.labels = tuple(places), renumbered[labels]

    @staticmethod
    def uniform(origin: Origin, count: int) -> "Origins":
        """`count` pixels of one origin."""
        return Origins([origin], np.zeros(count, np.uint32))

    def __getitem__(self, where: Mask) -> "Origins":
        return Origins(self.table, self.labels[where])

    def changed(self, change: Callable[[Origin], Origin], where: Mask | bool = True) -> "Origins":
        """A copy in which `change` is made to the origins of the pixels `where`."""
        labels = np.where(where, self.labels + len(self.table), self.labels)
        return Origins([*self.table, *map(change, self.table)], labels)

    def guided(self, guide: Guide, where: Mask) -> "Origins":
        """A copy in which the pixels `where` lie on `guide` too."""
        return self.changed(lambda origin: replace(origin, guides=(*origin.guides, guide)), where)

    def replaced(self, where: Mask, others: "Origins") -> "Origins":
        """A copy in which the pixels `where` take the origins of `others`, in order."""
        labels = self.labels.copy()
        labels[where] = others.labels + len(self.table)
        return Origins(self.table + others.table, labels)

    def where(self, test: Callable[[Origin], object]) -> Mask:
        """The pixels whose origins pass `test`."""
        return np.array([bool(test(origin)) for origin in self.table], np.bool_)[self.labels]

    def areas(self) -> Counter[Origin]:
        """How many pixels have each origin."""
        return Counter(dict(zip(self.table, np.bincount(self.labels).tolist(), strict=True)))
