"""`intonaco evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import InputError
from engine.imaging.folders import Pairing, name_the_rest
from engine.networks.catalogue import BUNDLED_MURAL_MODELS, TEMPLE_MODELS
from engine.results import Result
from studio.cli.console import announce, complain, print_table, progress_bar, require_model
from studio.cli.options import InvertMask, Overwrite

if TYPE_CHECKING:
    from engine.evaluation.lpips import Lpips

Models = Annotated[
    list[str] | None,
    typer.Option(help="Repeat it for several; by default, all that need no download."),
]
WithLpips = Annotated[bool, typer.Option(help="LPIPS downloads VGG-16 the first time.")]

app = typer.Typer(help="Score models where the truth is known.", no_args_is_help=True)


@app.command()
def murals(
    pictures: Annotated[Path, typer.Argument(help="A folder of intact pictures.")],
    masks: Annotated[
        Path, typer.Option("--mask", "--masks", help="A folder of masks, named NAME or NAME_mask.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A folder for the contact sheet.")
    ] = Path("evaluation"),
    model: Models = None,
    invert_mask: InvertMask = False,
    lpips: WithLpips = True,
    overwrite: Overwrite = False,
) -> None:
    """Hide the masked pixels, restore them, and print scores by model and damage share."""
    pairing, models = Pairing(pictures, masks), model or BUNDLED_MURAL_MODELS
    for name in models:
        require_model(name)
    intact, drawn = ([*filter(Path.is_file, each)] for each in (pairing.pictures, pairing.masks))
    sheet = Result(output / "contact-sheet.png", ("scores", *intact), drawn, overwrite)
    sheet.check()
    name_the_rest(pictures, complain, [*pairing.pictures, *pairing.masks, masks, output])

    from engine.evaluation.table import score_case, summary, write_contact_sheet

    perceptual, cases = _perceptual(lpips), []
    with progress_bar("Scoring") as progress:
        for done, picture in enumerate(pairing.pictures):
            progress(done / len(pairing.pictures))
            try:
                for mask in pairing.masks_of(picture).values():
                    cases.append(score_case(picture, mask, models, perceptual, invert_mask))
            except InputError as error:
                complain(error)
    if not cases:
        raise InputError(f"No picture in {pictures} could be scored.")
    print_table(summary(cases))
    with sheet.writing() as draft:
        write_contact_sheet(cases, draft)
    announce(sheet.path)


@app.command()
def temples(
    renders: Annotated[Path, typer.Argument(help="A folder like those of `render-temples`.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A folder for the tables and the plot.")
    ] = Path("evaluation"),
    model: Models = None,
    lpips: WithLpips = True,
    overwrite: Overwrite = False,
) -> None:
    """Reconstruct every ruin, and print the temple paper's tables 2 to 5."""
    from engine.datasets.views import views_in
    from engine.evaluation.temple_tables import evaluate_temples, table_results

    table_results(views_in(renders, lambda _: None), output, overwrite)  # refused before any work
    with progress_bar("Scoring") as progress:
        tables = evaluate_temples(
            renders, model or TEMPLE_MODELS, _perceptual(lpips), complain, progress
        )
    typer.echo(tables.markdown())
    for path in tables.write(output, overwrite):
        announce(path)


def _perceptual(wanted: bool) -> "Lpips | None":
    from engine.evaluation.lpips import Lpips

    try:
        return Lpips.pretrained() if wanted else None
    except InputError as error:
        complain(error)
        return None
