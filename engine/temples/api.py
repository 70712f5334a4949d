"""Reconstructing an array or a file in one call."""

from pathlib import Path

import numpy as np

from engine.imaging.fill import Fill
from engine.imaging.formats import destination
from engine.imaging.rects import Pixels
from engine.imaging.wall import Wall
from engine.imaging.writing import write_restored
from engine.networks.catalogue import variant
from engine.progress import Progress, unwatched


def _completed(ruin: Wall, model: str | Path) -> Fill:
    # Imported here, so that a bad file is refused before torch has loaded.
    from engine.temples.reconstruction import reconstruction_of

    return reconstruction_of(ruin, model).over(ruin)


def reconstruct(
    image: Pixels, activation: str | None = None, *, model: str | Path = "temples"
) -> Pixels:
    """A copy of `image` (H×W×3 RGB, uint8 or uint16), with what the temple has lost added."""
    image = np.asarray(image)
    ruin = Wall.from_array(image)
    return _completed(ruin, variant(model, activation)).read(ruin.bounds).reshape(image.shape)


def reconstruct_file(
    picture: str | Path,
    output: str | Path | None = None,
    activation: str | None = None,
    *,
    model: str | Path = "temples",
    progress: Progress = unwatched,
) -> tuple[Path, list[str]]:
    """Return the path written, and what its format could not hold."""
    model, ruin = variant(model, activation), Wall.open(Path(picture))
    output = destination(ruin, output, "reconstructed")
    return output, write_restored(_completed(ruin, model), output, progress)
