"""A model's parts, put together: an inpainter, a damage scout, a texture stage and a judge."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from engine.imaging.rects import Mask, Pixels
from engine.murals.filling.inpainting import Inpaint, inpainter_for
from engine.murals.filling.texture import TextureStage
from engine.networks.catalogue import model_for
from engine.networks.compute import DEFAULT_COMPUTE, Compute
from engine.networks.loading import LoadedNetwork, network_for
from engine.networks.models import Model, Task
from engine.networks.tensors import as_array
from engine.progress import CORES, WORKERS


@dataclass(frozen=True)
class Painter:
    """What fills one window. It is given 8-bit sRGB, which is black wherever it is masked."""

    model: Model
    inpaint: Inpaint
    scout: Callable[[Pixels, Mask], Pixels]  # each pixel's chance of being unmarked damage
    texture: TextureStage | None
    judge: LoadedNetwork | None  # of the candidates for a wide loss
    workers: int  # windows to fill at once


def painter_for(model: str | Path, compute: Compute = DEFAULT_COMPUTE) -> Painter:
    """`model` is anything that the catalogue knows. Its row in the table names the parts."""
    row = model_for(model, Task.INPAINTING)
    network = network_for(model, Task.INPAINTING, compute) if row.learned else None
    return Painter(
        row,
        inpainter_for(row, network),
        partial(_unmarked_damage, network) if network and row.scout else _no_damage,
        TextureStage(row.texture, compute) if row.texture else None,
        network_for(row.judge, Task.JUDGING, compute) if row.judge else None,
        compute.workers or (CORES if row.light else WORKERS),
    )


def _unmarked_damage(network: LoadedNetwork, srgb: Pixels, mask: Mask) -> Pixels:
    with network.running():
        logits = network.module.scout(network.tensor(srgb), network.tensor(mask * np.uint8(255)))
        return as_array(logits.sigmoid(), mask.shape)[..., 0]


def _no_damage(srgb: Pixels, mask: Mask) -> Pixels:
    return np.zeros(mask.shape, np.float32)
