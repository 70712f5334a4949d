"""Completes the origins of a model's fill: the model, and the steers that held at each pixel."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial

from engine.caching import Cache
from engine.imaging.fill import Fill, FilledTile
from engine.imaging.marks import Marks
from engine.imaging.origins import Origin
from engine.imaging.outlines import Outline, Stroke, tiles_under
from engine.imaging.provenance import Method
from engine.imaging.rects import Rect
from engine.imaging.steering import Guide, Quiet, Sampling
from engine.murals.filling.analogy.losses import Loss, LossFinder

SteeredLoss = tuple[Quiet | Sampling[Outline], Loss]


class Credits:
    """Returns the same tile for the same inputs, which keeps the later stages' caches valid."""

    def __init__(self) -> None:
        self._finder = LossFinder()
        self._tiles: Cache[Hashable, FilledTile] = Cache(megabytes=16)

    def added_to(self, fill: Fill, marks: Marks, method: Method, borrows: bool) -> Fill:
        """A model that `borrows` no paint of itself meets the wall's limits only where steered."""
        bounds, steered = fill.wall.bounds, list(self._steered(fill, marks))
        lines = [(g, tiles_under(Stroke(g.points, g.radius), bounds)) for g in marks.guides]
        limited, tiles = bool(marks.wall_samplings), {}
        for frame, tile in fill.tiles.items():
            guides = tuple(guide for guide, frames in lines if frame in frames)
            losses = tuple((steer, loss) for steer, loss in steered if loss.frame.meets(frame))
            inputs = tile, method, guides, losses, limited, borrows
            tiles[frame] = self._tiles.get(inputs, partial(_credited, frame, *inputs))
        return Fill(fill.wall, tiles)

    def _steered(self, fill: Fill, marks: Marks) -> Iterator[SteeredLoss]:
        steers: list[Quiet | Sampling[Outline]] = [s for s in marks.sources if isinstance(s, Quiet)]
        for steer in steers + list(marks.samplings):
            if point := steer.loss:
                loss = self._finder.loss_at(fill, point)
                if loss and loss.holds(point):
                    choices = [each for each in marks.sources if loss.holds(each.loss)]
                    if isinstance(steer, Sampling) or steer in choices[-1:]:
                        yield steer, loss


def _credited(
    frame: Rect,
    tile: FilledTile,
    method: Method,
    guides: tuple[Guide, ...],
    losses: tuple[SteeredLoss, ...],
    limited: bool,
    borrows: bool,
) -> FilledTile:
    def by_the_model(origin: Origin) -> Origin:
        basis = origin.basis or "rim"
        origin = replace(origin, method=method, finish="mimetic", basis=basis)
        is_borrowed = borrows or bool(origin.source or origin.quiet)
        return replace(origin, sampling_limited=True) if limited and is_borrowed else origin

    origins, filled = tile.origins, tile.mask
    for steer, loss in losses:
        change = (
            partial(replace, quiet=steer)
            if isinstance(steer, Quiet)
            else partial(replace, sampling_limited=True)
        )
        origins = origins.changed(change, loss.read(frame)[filled])
    origins = origins.changed(by_the_model)
    for guide in guides:
        origins = origins.guided(guide, Stroke(guide.points, guide.radius).read(frame)[filled])
    return tile.with_origins(origins)
