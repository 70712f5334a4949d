"""A generator's small answer, laid over a picture of any size."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch

from engine.imaging.bands import refuse_further_bands
from engine.imaging.fill import Fill, FilledTile, ScratchStore
from engine.imaging.marks import LOCKED, Marks
from engine.imaging.provenance import Method, Provenance
from engine.imaging.pyramid import srgb_overview
from engine.imaging.raster import Places, dilate, resampled, rounded, squared
from engine.imaging.rects import Pixels, Rect
from engine.imaging.wall import Wall
from engine.networks.catalogue import method_of
from engine.networks.compute import DEFAULT_COMPUTE, Compute
from engine.networks.devices import gpu_memory
from engine.networks.loading import network_for
from engine.networks.models import Task
from engine.networks.pix2pix import Pix2Pix
from engine.networks.tensors import as_array, as_tensor
from engine.progress import in_parallel, unwatched

HYPOTHETICAL = "hypothetical reconstruction"
FAINTEST = 0.15  # the opacity below which the picture is kept exactly
CONVINCED, CONVINCING_SHARE = 0.85, 0.0005  # an opacity, and the share of the square to reach it
CRISPNESS = 1.5  # steepens the opacity, which the generator leaves soft at an edge
SUREST = 12.0  # logits are cut to this, so that they can be interpolated
OVERVIEW = 1024
Infer = Callable[[Pixels, str], Pixels]  # runs a model on a square, perhaps in another process


@dataclass(frozen=True)
class Reconstruction:
    """What a model adds to a ruin, at the model's own size."""

    layer: Pixels  # float32: sRGB from 0 to 255, then the logits of its opacity
    method: Method

    def over(self, wall: Wall, frame: Rect | None = None, kept: Marks | None = None) -> Fill:
        """`frame` is the part of `wall` that was reconstructed. What `kept` locks stays."""
        refuse_further_bands(wall)
        frame, kept = frame or wall.bounds, kept or Marks()
        colour, store = wall.colour, ScratchStore()
        scales = np.divide(self.layer.shape[:2], frame.shape)[::-1]

        def filled(tile: Rect) -> FilledTile | None:
            place = tile.moved(-frame.left, -frame.top)
            left, top, right, bottom = (np.tile(scales, 2) * place).astype(int).tolist()
            near = self.layer[max(top - 2, 0) : bottom + 3, max(left - 2, 0) : right + 3, 3]
            if near.max() < -SUREST / 2:
                return None
            layer = resampled(self.layer, scales, place)
            opacity = (_sigmoid(CRISPNESS * layer[..., 3]) - FAINTEST) / (1 - FAINTEST)
            added = np.zeros(tile.shape, np.bool_)
            added[(frame & tile).within(tile)] = True
            added &= (opacity > 0) & ~kept.read(tile, [LOCKED])
            if not added.any():
                return None
            places = Places(added)
            paint = colour.from_srgb(places.get(layer)[:, :3].clip(0, 255))
            values = _painted(wall, places.get(wall.read(tile)), paint, places.get(opacity))
            return FilledTile(store, added, rounded(values, colour.dtype))

        covered = [tile & wall.bounds for tile in frame.tiles()]
        tiles = {tile: made for tile, made in in_parallel(filled, covered, unwatched) if made}
        return Fill(wall, tiles, Provenance((self.method,), (), (HYPOTHETICAL,)))


def inferred(generator: Pix2Pix, square: Pixels) -> Pixels:
    """A generator's paint and gate for a square, on whichever device it lies."""
    device = next(generator.parameters()).device
    with gpu_memory(device), torch.inference_mode():
        paint, gate = generator(as_tensor(square, 1, device))
        return as_array(torch.cat([paint * 255, gate.clamp(-SUREST, SUREST)], dim=1), square.shape)


def infer(square: Pixels, model: str, compute: Compute = DEFAULT_COMPUTE) -> Pixels:
    """A model's paint and gate for a square."""
    return inferred(generator_of(model, compute), square)


def reconstruction_of(
    ruin: Wall,
    model: str | Path,
    elsewhere: Infer | None = None,
    compute: Compute = DEFAULT_COMPUTE,
) -> Reconstruction:
    """Run `model` on an overview of the ruin: in this process, or else `elsewhere`."""
    square, place = squared(srgb_overview(ruin, OVERVIEW), generator_of(model, compute).side)
    layer = elsewhere(square, str(model)) if elsewhere else infer(square, str(model), compute)
    layer[~_convincing(_sigmoid(layer[..., 3])), 3] = -SUREST
    return Reconstruction(layer[place.within(Rect(0, 0, 0, 0))].copy(), method_of(model, compute))


def _painted(wall: Wall, pixels: Pixels, paint: Pixels, opacity: Pixels) -> Pixels:
    """Composite the paint over the pixels. Where they are transparent, it adds to their alpha."""
    own = pixels[:, : wall.colour.channels]
    if not wall.has_alpha:
        return own + opacity * (paint - own)
    alpha = opacity + (1 - opacity) * wall.opacity(pixels)
    return np.hstack([own + opacity / alpha * (paint - own), alpha * wall.colour.peak])


def _sigmoid(logits: Pixels) -> Pixels:
    return 1 / (1 + np.exp(-logits))


def _convincing(opacity: Pixels) -> Pixels:
    """The connected additions that are nearly opaque over some area. The rest look like mist."""
    _, labels = cv2.connectedComponents((opacity > FAINTEST).view(np.uint8))
    sure = np.bincount(labels[opacity > CONVINCED])
    return dilate(np.isin(labels, np.flatnonzero(sure > CONVINCING_SHARE * opacity.size)), 2)


def generator_of(model: str | Path, compute: Compute = DEFAULT_COMPUTE) -> Pix2Pix:
    """The network of a temple model."""
    return network_for(model, Task.RECONSTRUCTION, compute).module
