"""`intonaco train`, `train-all`, `search` and `pack`."""

import math
from pathlib import Path
from typing import Annotated, Literal

import typer

from engine.errors import InputError
from engine.networks.blueprints import Activation
from engine.networks.catalogue import adopt
from engine.networks.models import Task
from engine.results import Result
from engine.training.recipes import RECIPES, Ablation, recipe_named
from studio.cli.console import announce, complain, print_table, progress_bar
from studio.cli.options import Overwrite

Data = Annotated[Path, typer.Option(help="A folder of pictures, or a file from `intonaco pack`.")]
Run = Annotated[
    Path, typer.Option("--output", "-o", help="The run's folder; a run there is resumed.")
]
Steps = Annotated[int | None, typer.Option(min=1, help="Stretch or shrink the whole schedule.")]
Masks = Annotated[
    list[Path] | None,
    typer.Option(help="A folder of masks to hide paint under, in place of generated ones."),
]
Damage = Annotated[
    Path | None,
    typer.Option(help="Masks of the pictures' real damage, by stem; it is then never learned."),
]


def pack(
    folder: Annotated[Path, typer.Argument(help="Pictures, in any subfolders.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .safetensors file.")],
    masks: Masks = None,
    damage: Damage = None,
    temples: Annotated[
        int | None, typer.Option(min=64, metavar="PX", help="Pack views of temples, at this size.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Gather pictures into one file, to train on a machine that has no libvips."""
    from engine.datasets.packing import pack_murals, pack_result, pack_temples

    if output.suffix != ".safetensors":
        raise InputError(f"{output.name} must end in .safetensors.")
    with pack_result(folder, output, [*(masks or ()), damage], overwrite).writing() as draft:
        if temples:
            packed = f"{pack_temples(folder, draft, complain, temples)} views"
        else:
            packed = f"{pack_murals(folder, draft, complain, masks or (), damage)} pictures"
    typer.echo(f"Packed {packed} into {output}")


def train(
    recipe: Annotated[str, typer.Argument(help=f"One of: {', '.join(RECIPES)}.")],
    data: Data,
    output: Run,
    activation: Annotated[Activation | None, typer.Option(help="The decoder's.")] = None,
    minutes: Annotated[
        float | None, typer.Option(min=0, help="Save and stop after this long.")
    ] = None,
    steps: Steps = None,
    start: Annotated[
        str | None, typer.Option("--from", help="A shipped model or weights file to start from.")
    ] = None,
    masks: Masks = None,
    damage: Damage = None,
    without: Annotated[Ablation | None, typer.Option(help="The mural paper's ablations.")] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    batch: Annotated[
        int | None, typer.Option(min=2, help="Pictures a step, in each process.")
    ] = None,
    vgg: Annotated[str | None, typer.Option(help="A timm VGG, such as vgg16.tv_in1k.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Train a network. A mural generator then appears in the studio."""
    chosen = recipe_named(
        recipe,
        activation=activation,
        without=without,
        steps=steps,
        seed=seed,
        batch_size=batch,
        vgg=vgg,
    )

    from engine.training.loop import run
    from engine.training.runs import prepare

    trainer = prepare(chosen, data, output, start, masks or (), damage, complain, overwrite)
    if trainer.step >= chosen.steps:
        complain(InputError("This run is finished. For more, raise --steps or start --from it."))
    with progress_bar(f"Training {recipe}") as progress:
        run([trainer], math.inf if minutes is None else minutes, progress)
    if trainer.accelerator.is_main_process:
        held_out = _listed(trainer.held_out_scores())
        typer.echo(f"At step {trainer.step:,} of {chosen.steps:,}. Held-out losses: {held_out}.")
        announce(trainer.weights)
        if chosen.task is Task.INPAINTING:
            typer.echo(f"In the studio it is {adopt(trainer.weights, output.resolve().name)}.")


def train_all(
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A folder for the runs; any there are resumed.")
    ],
    minutes: Annotated[float, typer.Option(min=0.1, help="For all of them together.")],
    murals: Annotated[
        Path | None, typer.Option(help="Pictures or their pack, for all but the temples.")
    ] = None,
    temples: Annotated[Path | None, typer.Option(help="Renders or their pack.")] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="RECIPE", help="Leave out the other models.")
    ] = None,
    ablations: Annotated[
        bool, typer.Option("--ablations", help="Also dunhuang's, and a second seed.")
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Train every shipped model from its recipe, within a time budget."""
    from engine.training.shipped import train_shipped

    with progress_bar("Training") as progress:
        results = train_shipped(
            output, minutes, murals, temples, only or (), ablations, overwrite, complain, progress
        )
    rows = [[each.name, f"{each.steps:,}", _listed(each.held_out)] for each in results]
    print_table([["model", "steps", "held out"], *rows])
    announce(output / "weights")


def search(
    recipe: Annotated[Literal["temples", "temples-paper"], typer.Argument()],
    data: Data,
    output: Run,
    activation: Annotated[Activation | None, typer.Option(help="The decoder's.")] = None,
    steps: Steps = None,
    overwrite: Overwrite = False,
) -> None:
    """Run the temple paper's grid of learning rate, batch, norm and optimiser."""
    from engine.spreadsheets import write_csv
    from engine.training.search import Outcome, grid_search

    chosen = recipe_named(recipe, activation=activation, steps=steps)
    table = Result(output / "search.csv", ("search",), (), overwrite)
    table.check()
    with progress_bar("Searching") as progress:
        tried = grid_search(chosen, data, output, progress, overwrite, complain)
        outcomes = sorted(tried, key=lambda outcome: outcome.held_out_l1)
    print_table([Outcome._fields, *([*map(str, o[:-1]), f"{o[-1]:.4f}"] for o in outcomes)])
    with table.writing() as draft:
        write_csv(draft, Outcome._fields, outcomes)
    announce(table.path)


def _listed(scores: dict[str, float]) -> str:
    return ", ".join(f"{name} {score:.4g}" for name, score in scores.items())
