"""All that follows the mimetic fill: finishes, recolouring, and the record of both."""

from collections.abc import Iterable
from dataclasses import replace

from engine.imaging.fill import Fill
from engine.imaging.marks import Marks
from engine.imaging.provenance import Method, Provenance
from engine.murals.filling.steers import without_idle_steers
from engine.murals.finishing.finish_names import Finish
from engine.murals.finishing.finishes import Finisher, finishes_in
from engine.murals.finishing.recolouring import Recolourer
from engine.progress import Progress


def mimetic_share(marks: Marks, finish: Finish) -> float:
    """Of the whole work, for a progress bar."""
    return 1 if finishes_in(marks, finish) == ("mimetic",) else 0.7


class Completer:
    def __init__(self) -> None:
        self._finisher, self._recolourer = Finisher(), Recolourer()

    def complete(
        self,
        mimetic: Fill,
        marks: Marks,
        methods: Iterable[Method],
        finish: Finish,
        pixels_per_cm: float | None,
        progress: Progress,
    ) -> Fill:
        fill = self._finisher.finish(mimetic, marks, finish, pixels_per_cm, progress)
        fill = self._recolourer.recolour(fill, marks)
        marks = without_idle_steers(marks, fill.wall.bounds)
        steering = {
            "guide lines": marks.guides,
            "source area": marks.sources,
            "recolouring": marks.recolourings,
        }
        provenance = Provenance(
            tuple(dict.fromkeys(methods)) if mimetic.tiles else (),
            finishes_in(marks, finish) if mimetic.tiles else (),
            tuple(name for name, used in steering.items() if used),
        )
        return replace(fill, provenance=provenance if fill.tiles else None)
