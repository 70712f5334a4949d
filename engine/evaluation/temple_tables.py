"""The temple paper's tables 2 to 5, for any models, as Markdown, CSV and a plot."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from engine.arguments import checked
from engine.datasets.doric.cameras import PERSPECTIVES
from engine.datasets.doric.order import PLANS
from engine.datasets.views import TempleView, views_in
from engine.errors import InputError
from engine.evaluation.bootstrap import interval
from engine.evaluation.scores import Perceptual
from engine.evaluation.temple_scores import UNTOUCHED, Scored, score_view
from engine.forks import fork_safe
from engine.networks.catalogue import TEMPLE_MODELS
from engine.networks.compute import Compute
from engine.progress import Progress, unwatched
from engine.results import Result
from engine.spreadsheets import write_csv
from engine.temples.reconstruction import generator_of

Table = list[list[str]]
TITLES = {
    "ssim": "Table 3. SSIM of the whole picture, %",
    "gain": "Table 4. Gain in SSIM over the untouched ruin, points",
    "masked_ssim": "Table 5. SSIM where the ruin differs from the complete temple, %",
    "pixel_accuracy": "Pixel accuracy, %",
    "masked_lpips": "LPIPS where the ruin differs from the complete temple (lower is better)",
}


def table_results(views: Sequence[TempleView], folder: Path, overwrite: bool) -> list[Result]:
    """The files that scores of `views` are written to. Each has been checked."""
    pictures = [path for view in views for path in (view.complete, *view.ruins.values())]
    names = "tables.md", "scores.csv", "gains.png"
    results = [Result(folder / name, ("scores", *pictures), overwrite=overwrite) for name in names]
    for result in results:
        result.check()
    return results


class TempleTables:
    """Cells are means ± standard deviations over pictures."""

    def __init__(self, rows: Sequence[Scored], views: Sequence[TempleView] = ()) -> None:
        self.views = views
        baseline = {row[:3]: row.scores["ssim"] for row in rows if row.model == UNTOUCHED}
        self.rows = [
            r._replace(scores=r.scores | {"gain": r.scores["ssim"] - baseline[r[:3]]}) for r in rows
        ]
        self.models = list(dict.fromkeys(row.model for row in rows if row.model != UNTOUCHED))
        self.degrees = sorted({row.degree for row in rows})

    def markdown(self) -> str:
        """All the tables, under their titles."""
        tables = {"Table 2. SSIM of the untouched ruin, %": self._baseline()}
        for measure, title in TITLES.items():
            names = self.models if measure == "gain" else [UNTOUCHED, *self.models]
            tables[title] = self._table("model", measure, {n: self._of(n) for n in names})
        by_plan: dict[str, list[Scored]] = {
            p: [r for r in self._of(self.models[0]) if r.temple.endswith(f"-{p}")] for p in PLANS
        }
        tables[f"Gain of {self.models[0]} by plan, points"] = self._table("plan", "gain", by_plan)
        tables[f"SSIM less that of {self.models[0]}, with 95% intervals by temple"] = (
            self._differences()
        )
        return "\n".join(
            f"### {title}\n\n{_markdown(table)}" for title, table in tables.items() if table[1:]
        )

    @checked
    def write(self, folder: str | Path, overwrite: bool = False) -> list[Path]:
        """Write the tables, the scores and the plot, and return their paths."""
        tables, scores, plot = table_results(self.views, Path(folder), overwrite)
        with tables.writing() as draft:
            draft.write_text(self.markdown(), "utf-8")
        with scores.writing() as draft:
            cells = ([*row[:4], *(row.scores.get(m, "") for m in TITLES)] for row in self.rows)
            write_csv(draft, [*Scored._fields[:4], *TITLES], cells)
        with plot.writing() as draft:
            self._plot(draft)
        return [tables.path, scores.path, plot.path]

    def _of(self, model: str, degree: str | None = None) -> list[Scored]:
        return [row for row in self.rows if row.model == model and degree in (None, row.degree)]

    def _baseline(self) -> Table:
        rows = self._of(UNTOUCHED)
        groups = {p: [r for r in rows if r.view.partition("-")[2] == p] for p in PERSPECTIVES}
        return self._table("perspective", "ssim", groups | {"all": rows})

    def _table(self, heading: str, measure: str, groups: dict[str, list[Scored]]) -> Table:
        digits = 3 if measure == "masked_lpips" else 2

        def cell(rows: list[Scored], degree: str) -> str:
            values = [r.scores[measure] for r in rows if r.degree == degree and measure in r.scores]
            return f"{np.mean(values):.{digits}f} ± {np.std(values):.{digits}f}" if values else ""

        lines = ([name, *(cell(rows, d) for d in self.degrees)] for name, rows in groups.items())
        return [[heading, *self.degrees], *(line for line in lines if any(line[1:]))]

    def _differences(self) -> Table:
        table, first = (
            [["model", "difference", "more than the choice of temples explains"]],
            self._of(self.models[0]),
        )
        temples = [row.temple for row in first]
        for model in self.models[1:] if len(set(temples)) > 1 else []:
            pairs = zip(self._of(model), first, strict=True)
            difference = interval([a.scores["ssim"] - b.scores["ssim"] for a, b in pairs], temples)
            table.append([model, f"{difference:.2f}", "yes" if difference.excludes_zero else "no"])
        return table

    def _plot(self, path: Path) -> None:
        from matplotlib.figure import Figure

        figure = Figure(figsize=(9, 4), layout="constrained")
        axes, width = figure.subplots(), 0.8 / len(self.models)
        for place, model in enumerate(self.models):
            groups = (self._of(model, degree) for degree in self.degrees)
            gains = [interval([r.scores["gain"] for r in g], [r.temple for r in g]) for g in groups]
            mean, low, high = np.transpose(gains)
            spots = np.arange(len(gains)) + width * (place + 0.5) - 0.4
            axes.bar(spots, mean, width, yerr=np.abs([mean - low, high - mean]), label=model)
        axes.set_xticks(range(len(self.degrees)), self.degrees)
        axes.set(ylabel="SSIM gain over the ruin, points", title="With 95% intervals, by temple")
        figure.legend(loc="outside right upper")
        figure.savefig(path, dpi=130)


@checked
@fork_safe
def evaluate_temples(
    folder: str | Path,
    models: Sequence[str | Path] = TEMPLE_MODELS,
    lpips: Perceptual | None = None,
    on_skip: Callable[[InputError], None] = print,
    progress: Progress = unwatched,
    *,
    device: str | None = None,
) -> TempleTables:
    """Score `models` on every view in `folder`."""
    views, rows, compute = views_in(Path(folder), on_skip), [], Compute(device)
    for model in models:
        generator_of(model, compute)  # a wrong model is refused once, not for every view
    for done, view in enumerate(views):
        progress(done / len(views))
        try:
            rows += list(score_view(view, models, lpips, compute))
        except InputError as error:
            on_skip(InputError(f"Skipped {view.name}: {error}"))
    if not rows:
        raise InputError(f"No view in {folder} could be scored.")
    return TempleTables(rows, views)


def _markdown(table: Table) -> str:
    lines = [table[0], ["---"] * len(table[0]), *table[1:]]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)
