"""Finishes, which keep a fill distinguishable from the original paint."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import numpy as np

from engine.caching import Cache
from engine.imaging.colour import LUMA
from engine.imaging.fill import Fill, FilledTile, ScratchStore
from engine.imaging.marks import Marks
from engine.imaging.raster import blur_within, rounded
from engine.imaging.rects import Mask, Pixels, Rect
from engine.murals.finishing.finish_names import FINISHES, Finish, finish_layer
from engine.murals.finishing.tones import Tones, labels_of
from engine.murals.finishing.tratteggio import hatch, spacing_for
from engine.murals.staleness import inputs_within
from engine.progress import Progress, in_parallel

UNDERTONE_BLUR = 8  # px


def quieter(srgb: Pixels, saturation: float, paler: float) -> Pixels:
    """Colours with a share of their `saturation`, moved a share `paler` toward off-white."""
    grey = srgb @ LUMA
    muted = grey + (srgb - grey) * saturation
    return muted + (235 - muted).clip(0) * paler


def undertone(srgb: Pixels, valid: Mask) -> Pixels:
    """Slightly paler and flatter than the original."""
    return quieter(0.7 * srgb + 0.3 * blur_within(srgb, valid, UNDERTONE_BLUR), 0.9, 0.09)


def _finish_masks(fill: Fill, marks: Marks, default: Finish, tile: Rect) -> dict[Finish, Mask]:
    """The filled pixels of `tile` that take each finish."""
    filled = fill.tiles[tile].mask
    masks = {finish: filled & marks.read(tile, [finish_layer(finish)]) for finish in FINISHES}
    masks[default] |= filled & ~np.logical_or.reduce(list(masks.values()))
    return {finish: mask for finish, mask in masks.items() if mask.any()}


def finishes_in(marks: Marks, default: Finish) -> tuple[Finish, ...]:
    """The wall's finish, and any that was ever given to a single loss."""
    return tuple(f for f in FINISHES if f == default or finish_layer(f) in marks.layers)


class Finisher:
    """Finishes a tile again only when it or its neighbours have changed."""

    def __init__(self, workers: int) -> None:
        self._workers, self._store, self._tones = workers, ScratchStore(), Tones()
        self._tiles: Cache[Hashable, FilledTile] = Cache(megabytes=32)

    def finish(
        self,
        fill: Fill,
        marks: Marks,
        default: Finish,
        pixels_per_cm: float | None,
        progress: Progress,
    ) -> Fill:
        """`fill`, with each loss in its own finish or else the `default`."""
        used, spacing = finishes_in(marks, default), spacing_for(pixels_per_cm)
        if used == ("mimetic",):
            return fill
        tones = self._tones.of(fill) if "neutral" in used else {}

        def finished(tile: Rect) -> FilledTile:
            frame = tile.grown(max(round(6 * spacing), 4 * UNDERTONE_BLUR)) & fill.wall.bounds
            tone = tones.get(tile, np.zeros(0))
            key = tile, default, spacing, tone.tobytes(), inputs_within([frame], fill, marks)
            make = partial(self._finished, fill, marks, default, spacing, tone, tile, frame)
            return self._tiles.get(key, make)

        tiles = in_parallel(finished, list(fill.tiles), progress, self._workers)
        return Fill(fill.wall, dict(tiles))

    def _finished(
        self,
        fill: Fill,
        marks: Marks,
        default: Finish,
        spacing: float,
        tones: Pixels,
        tile: Rect,
        frame: Rect,
    ) -> FilledTile:
        colour, filled, index = fill.wall.colour, fill.tiles[tile].mask, tile.within(frame)
        pixels = fill.read(frame)
        valid = (fill.mask(frame) | ~marks.damage(frame)) & ~fill.wall.transparent(pixels)
        srgb = colour.to_srgb(pixels).astype(np.float32)
        values, origins = pixels[index][..., : colour.channels], fill.tiles[tile].origins
        for finish, mask in _finish_masks(fill, marks, default, tile).items():
            origins = origins.changed(partial(replace, finish=finish), mask[filled])
            if finish == "neutral":
                means = colour.to_srgb(rounded(tones[:, None], colour.dtype))[:, 0].astype(
                    np.float32
                )
                quiet = rounded(colour.from_srgb(quieter(means, 0.55, 0.12)), colour.dtype)
                values[mask] = quiet[labels_of(filled)[mask]]
            elif finish != "mimetic":
                look = (
                    hatch(srgb, valid, frame, spacing)
                    if finish == "tratteggio"
                    else undertone(srgb, valid)
                )
                values[mask] = colour.shifted(values[mask], srgb[index][mask], look[index][mask])
        return FilledTile(self._store, filled, values[filled], origins)
