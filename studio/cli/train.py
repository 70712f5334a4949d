"""`intonaco train` and `intonaco pack`."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import InputError
from engine.training.recipes import RECIPES
from studio.cli.console import announce, complain, progress_bar


def pack(
    folder: Annotated[Path, typer.Argument(help="Pictures, in any subfolders.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .safetensors file.")],
) -> None:
    """Gather pictures into one file, to train on a machine that has no libvips."""
    from engine.datasets.packing import write_pack

    if output.suffix != ".safetensors":
        raise InputError(f"{output.name} must end in .safetensors.")
    typer.echo(f"Packed {write_pack(folder, output, complain)} pictures into {output}")


def train(
    recipe: Annotated[str, typer.Argument(help=f"One of: {', '.join(RECIPES)}.")],
    data: Annotated[
        Path, typer.Option(help="A folder of pictures, or a file from `intonaco pack`.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The run's folder; a run there is resumed.")
    ],
    minutes: Annotated[
        float | None, typer.Option(min=0, help="Save and stop after this long.")
    ] = None,
    steps: Annotated[
        int | None, typer.Option(min=1, help="Stretch or shrink the whole schedule.")
    ] = None,
) -> None:
    """Train a generator."""
    if recipe not in RECIPES:
        raise InputError(f"There is no recipe named {recipe}; choose from {', '.join(RECIPES)}.")
    chosen = RECIPES[recipe]
    if steps:
        chosen = replace(chosen, steps=steps, warm_up=chosen.warm_up * steps // chosen.steps)
    if not data.is_file():
        packed = output / "pack.safetensors"
        if not (output / "checkpoint.pt").exists() or not packed.exists():
            pack(data, packed)
        data = packed

    from engine.training.loop import Trainer
    from engine.training.murals import MuralGame

    trainer = Trainer(MuralGame(chosen, data), chosen, output)
    with progress_bar(f"Training {recipe}") as progress:
        trainer.run(math.inf if minutes is None else minutes, progress)
    if trainer.accelerator.is_main_process:
        typer.echo(f"At step {trainer.step:,} of {chosen.steps:,}.")
        announce(trainer.weights)
