"""The features in this process. Each step builds on what the earlier ones have computed."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import engine
from benchmarks.breadth.inputs import Inputs
from benchmarks.cases import MODELS
from benchmarks.processes import Cost, peak_gigabytes
from engine.evaluation.table import score_case
from engine.imaging.masks import read_mask
from engine.murals.api import warm_up
from engine.murals.finishing.finish_names import FINISHES
from engine.murals.marking.finding import Query
from engine.networks.catalogue import DEFAULT_MODEL
from engine.projects.archive import write_archive
from engine.projects.edits import FIRST_CLASS, Area, packed_tiles
from engine.projects.exports import export
from engine.projects.open_project import OpenProject
from engine.projects.project import Project
from engine.projects.versions import Version


def costs(inputs: Inputs) -> dict[str, Cost]:
    """Each feature's cost as a call."""
    found: dict[str, Cost] = {}

    @contextmanager
    def timing(feature: str) -> Iterator[None]:
        peak_gigabytes(os.getpid())
        start = time.perf_counter()
        yield
        found[feature] = Cost(time.perf_counter() - start, peak_gigabytes(os.getpid()))

    warm_up()
    with timing("open"):
        project = Project.create(inputs.folder / "project", inputs.wall)
    bench = OpenProject(project)
    with timing("tiles"):
        bench.overview(bench.original, 1024)
    with timing("mask"):
        damage = read_mask(inputs.mask, project.wall.bounds)
        project.apply(Area(adds=(FIRST_CLASS,), tiles=packed_tiles(damage)))
    version = project.history.version
    for model in reversed(MODELS):  # the default last, for what follows
        with timing(model):
            fill = bench.fill(_with(version, model=model)).mimetic
    with timing("blind trial"):
        bench.assessment(version, fill)
    for finish in FINISHES[1:]:
        with timing(finish):
            bench.fill(_with(version, finish=finish))
    with timing("export"):
        export(bench, "restored", inputs.folder)
    with timing("report"):
        export(bench, "report", inputs.folder)
    with timing("detect"):
        bench.finder.proposal(Query()).collect()
    write_archive(project, inputs.project)
    del bench, fill
    with timing("reconstruct"):
        engine.reconstruct_file(inputs.ruin)
    with timing("render"):
        engine.render_temples(inputs.folder / "renders", 1, 1, inputs.render_side)
    with timing("evaluate"):
        score_case(inputs.wall, inputs.mask, [DEFAULT_MODEL], lpips=None)
    return found


def _with(version: Version, **settings: str) -> Version:
    return replace(version, settings=version.settings.model_copy(update=settings))
