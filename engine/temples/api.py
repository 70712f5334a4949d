"""Reconstructing an array or a file in one call."""

from pathlib import Path

from engine.arguments import checked
from engine.forks import fork_safe
from engine.imaging.arrays import Picture
from engine.imaging.destinations import destination
from engine.imaging.fill import Fill
from engine.imaging.rects import Pixels
from engine.imaging.wall import Wall
from engine.imaging.writing import write_restored
from engine.networks.catalogue import TEMPLES, variant
from engine.networks.compute import Compute
from engine.progress import Progress, unwatched
from engine.results import Result


def _completed(ruin: Wall, model: str | Path, device: str | None) -> Fill:
    # Imported here, so that a bad file is refused before torch has loaded.
    from engine.temples.reconstruction import reconstruction_of

    return reconstruction_of(ruin, model, compute=Compute(device)).over(ruin)


@checked
@fork_safe
def reconstruct(
    image: Picture,
    activation: str | None = None,
    *,
    model: str | Path = TEMPLES,
    device: str | None = None,
) -> Pixels:
    """A copy of `image` (H×W×3 RGB, uint8 or uint16), with what the temple has lost added."""
    return _completed(Wall.from_array(image), variant(model, activation), device).like(image)


@checked
@fork_safe
def reconstruct_file(
    picture: str | Path,
    output: str | Path | None = None,
    activation: str | None = None,
    *,
    model: str | Path = TEMPLES,
    overwrite: bool = False,
    progress: Progress = unwatched,
    device: str | None = None,
) -> tuple[Path, list[str]]:
    """Return the path written, and what it lacks of the original."""
    model, picture = variant(model, activation), Path(picture)
    path = destination(picture, output, "reconstructed")
    with Result(path, ("reconstructed", picture), overwrite=overwrite).writing() as draft:
        return path, write_restored(_completed(Wall.open(picture), model, device), draft, progress)
