"""Scoring a fill in a project, with or without an intact reference."""

from pathlib import Path
from typing import NamedTuple

from engine.evaluation.scores import Scores, shows_the_damage, true_scores
from engine.evaluation.trials import Trial, blind_trials
from engine.imaging.fill import Fill
from engine.imaging.marks import Marks
from engine.imaging.wall import Wall
from engine.networks.compute import DEFAULT_COMPUTE, Compute


class Assessment(NamedTuple):
    """A fill's true scores or, failing those, estimates."""

    truth: Scores | None  # against an intact reference
    trials: list[Trial]  # where there is none


def assess(
    fill: Fill,
    marks: Marks,
    model: str | Path,
    reference: Wall | None,
    compute: Compute = DEFAULT_COMPUTE,
) -> Assessment:
    """Score `fill` against an intact `reference`, or else by blind trials of `model`."""
    if not fill.tiles:
        return Assessment(None, [])
    if reference and not shows_the_damage(fill, reference):
        return Assessment(true_scores(fill, reference), [])
    return Assessment(None, blind_trials(fill, marks, model, compute))
