"""The features as commands, each from start-up to the written file."""

from benchmarks.breadth.inputs import Inputs
from benchmarks.cases import MODELS
from benchmarks.processes import INTONACO, Cost, cost_of
from engine.murals.finishing.finish_names import FINISHES
from engine.networks.catalogue import DEFAULT_MODEL


def costs(inputs: Inputs) -> dict[str, Cost]:
    """Each feature's cost as a command."""
    folder, wall, mask, ruin, render_side = inputs
    restore = "restore", wall, "--mask", mask, "-o", folder / "restored.tif"
    one_view = "--temples", 1, "--views", 1, "--size", render_side
    scoring = "--model", DEFAULT_MODEL, "--no-lpips", "-o", folder / "evaluation"
    commands: dict[str, tuple[object, ...]] = {
        **{model: (*restore, "--model", model) for model in MODELS},
        **{finish: (*restore, "--finish", finish) for finish in FINISHES[1:]},
        "export": ("replay", inputs.project, "-o", folder / "replayed.tif"),
        "report": ("report", inputs.project),
        "detect": ("detect", wall, "-o", folder / "proposed.png"),
        "reconstruct": ("reconstruct", ruin),
        "render": ("render-temples", folder / "renders", *one_view),
        "evaluate": ("evaluate", "murals", wall.parent, "--mask", mask.parent, *scoring),
    }
    return {feature: cost_of(*INTONACO, *command) for feature, command in commands.items()}
