"""A layer's tiles, as answers to the browser."""

import secrets
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from fastapi import Depends, Header, Query, Response

from engine.caching import Cache
from engine.errors import InputError
from engine.imaging.fill import Fill
from engine.imaging.formats import encode
from engine.imaging.pyramid import Layer, Pyramid
from engine.imaging.raster import rounded
from engine.imaging.rects import TILE, Pixels, Rect
from engine.imaging.wall import Wall
from engine.projects.overlays import straightened

Style = Callable[[Pixels], Pixels]  # redraws a tile at its own level


@dataclass(frozen=True)
class TileRequest:
    """Which tile the page wants, and the ETag of the copy that it has."""

    level: Annotated[int, Query(ge=0, le=24)]
    column: int
    row: int
    if_none_match: Annotated[str | None, Header()] = None

    def answer(
        self,
        shown: Fill | Layer,
        pyramid: Pyramid,
        tags: Cache[Hashable, str],
        styles: tuple[Style, ...] = (),
    ) -> Response:
        """The tile of a picture or an overlay; or, if its ETag is unchanged, a 304 at no cost."""
        tile = Rect(self.column, self.row, self.column + 1, self.row + 1).enlarged(TILE)
        if not tile.meets(pyramid.bounds.reduced(2**self.level)):
            raise InputError("That tile lies outside the picture.")
        layer = Layer.of(shown) if isinstance(shown, Fill) else shown
        key = self.level, tile, styles, pyramid.state(layer, self.level, tile)
        tag = tags.get(key, lambda: f'"{secrets.token_hex(8)}"')
        headers = {"ETag": tag, "Cache-Control": "no-store"}
        if self.if_none_match == tag:
            return Response(status_code=304, headers=headers)
        pixels = pyramid.tile(layer, self.level, tile)
        srgb = _on_screen(shown.wall, pixels) if isinstance(shown, Fill) else straightened(pixels)
        for style in styles:
            srgb = style(srgb)
        return Response(encode(srgb), media_type="image/png", headers=headers)


WantedTile = Annotated[TileRequest, Depends()]


def _on_screen(wall: Wall, pixels: Pixels) -> Pixels:
    colour = wall.colour
    if not wall.has_alpha:
        return colour.to_srgb(pixels)
    opacity = rounded(255 * wall.opacity(pixels), np.uint8)
    return np.dstack([colour.to_srgb(pixels), opacity])
