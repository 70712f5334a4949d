"""The three named endpoints, for gradio_client."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import gradio as gr
from gradio.components import Component
from gradio.utils import get_upload_folder

from engine.errors import InputError
from engine.imaging.marks import Mark, Marks
from engine.imaging.masks import read_mask
from engine.imaging.reading import header
from engine.imaging.wall import Wall
from engine.imaging.writing import write_mask, write_restored
from engine.limits import Limits
from engine.murals.finishing.finish_names import FINISHES, Finish
from engine.murals.marking.finding import Finder, Query
from engine.murals.marking.photographs import Photograph
from engine.murals.pipeline import FillPipeline
from engine.networks.blueprints import ACTIVATIONS
from engine.networks.catalogue import DEFAULT_MODEL, studio_models, variant
from engine.networks.compute import Compute
from engine.temples.reconstruction import Infer, reconstruction_of


def _upload(label: str) -> gr.File:
    """Gradio would fetch a URL that is sent in a file's place."""
    field = gr.File(label=label)
    take = field.async_move_resource_to_block_cache

    async def take_no_address(url_or_file_path: str | Path | None) -> str | None:
        if "://" in str(url_or_file_path):
            raise gr.Error("Upload the file; an address is not fetched.", print_exception=False)
        return await take(url_or_file_path)

    # Not by a subclass, for which Gradio would write a stub beside this file.
    field.async_move_resource_to_block_cache = take_no_address  # type: ignore[method-assign]
    return field


@contextmanager
def _answering(*files: str | None) -> Iterator[Path]:
    """Yield a folder for the result, under a name that cannot be guessed."""
    try:
        if None in files:
            raise InputError("A file is missing; send it with handle_file.")
        yield Path(get_upload_folder(), secrets.token_hex(32))
    except InputError as error:
        raise gr.Error(str(error), print_exception=False) from error


def _result(folder: Path, picture: str, ending: str) -> Path:
    return folder / f"{Path(picture).stem}-{ending}{header(Path(picture)).lossless_suffix}"


def _report(lost: list[str]) -> None:
    """gradio_client shows it among the job's status updates."""
    if lost:
        gr.Warning(f"It could not keep {', '.join(lost)}.")


def endpoints(infer: Infer, limits: Limits, compute: Compute) -> None:
    """Add the endpoints to the page that is being built. They read files within `limits`."""

    def restore(picture: str, mask: str, model: str, finish: Finish, invert_mask: bool) -> str:
        """Fill the damage that is white in the mask. No other pixel changes."""
        with _answering(picture, mask) as folder:
            if Path(picture).samefile(mask):
                raise InputError(f"{Path(mask).name} cannot be both the picture and its mask.")
            wall = Wall.open(Path(picture), limits=limits)
            damage = Mark(read_mask(Path(mask), wall.bounds, invert_mask, limits=limits))
            fills = FillPipeline(wall, compute).run(Marks((damage,)), model, finish)
            output = _result(folder, picture, "restored")
            _report(write_restored(fills.finished, output))
            return str(output)

    def detect(picture: str, sensitivity: float) -> str:
        """Propose a mask of the damage."""
        with _answering(picture) as folder:
            output = folder / f"{Path(picture).stem}-proposed.png"
            wall = Wall.open(Path(picture), limits=limits)
            proposal = Finder(Photograph.of(wall), compute=compute).proposal(Query(sensitivity))
            write_mask(proposal.collect().read, wall.bounds, output)
            return str(output)

    def reconstruct(picture: str, activation: str) -> str:
        """Add what a ruined Doric temple has lost."""
        with _answering(picture) as folder:
            ruin = Wall.open(Path(picture), limits=limits)
            output = _result(folder, picture, "reconstructed")
            fill = reconstruction_of(ruin, variant("temples", activation), infer, compute).over(
                ruin
            )
            _report(write_restored(fill, output))
            return str(output)

    with gr.Row(visible=False):
        # A dropdown refuses whatever is not among its choices, such as a path to load.
        inputs: dict[Callable[..., str], list[Component]] = {
            restore: [
                _upload("mask"),
                gr.Dropdown(list(studio_models()), value=DEFAULT_MODEL),
                gr.Dropdown(FINISHES, value=FINISHES[0]),
                gr.Checkbox(False),
            ],
            detect: [gr.Slider(0, 1, 0.5)],
            reconstruct: [gr.Dropdown(ACTIVATIONS, value=ACTIVATIONS[0])],
        }
        for endpoint, options in inputs.items():
            gr.Button().click(
                endpoint,
                [_upload("picture"), *options],
                gr.File(label="result"),
                concurrency_id="api",
            )
