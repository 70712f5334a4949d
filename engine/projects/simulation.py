"""Practice projects, whose damage is painted on, so that their fills have true scores."""

from pathlib import Path

import numpy as np

from engine.datasets.ornament import damaged, paint_example
from engine.errors import InputError
from engine.imaging.fill import Fill, FilledTile, ScratchStore
from engine.imaging.outlines import Bitmap
from engine.imaging.raster import rounded
from engine.imaging.rects import Mask, Pixels, Rect
from engine.imaging.wall import Wall
from engine.imaging.writing import write_restored
from engine.limits import LOCAL, Limits
from engine.projects.edits import FIRST_CLASS, Area, packed_tiles
from engine.projects.project import Project
from engine.scratch import scratch_folder

SHORTEST_SIDE, LONGEST_SIDE = 64, 2048


def example_project(folder: Path, design: str, limits: Limits = LOCAL) -> Project:
    """A project on one of the painted examples, with its damage marked."""
    intact, picture, damage = paint_example(design)
    return _practice(folder, f"{design}.png", Wall.from_array(intact), picture, damage, limits)


def simulated_project(folder: Path, sound: Project, view: Rect) -> Project:
    """The middle of `view`, with cracks and flaking added."""
    x, y = (view.left + view.right) // 2, (view.top + view.bottom) // 2
    frame = Rect(x, y, x, y).grown(LONGEST_SIDE // 2) & view & sound.wall.bounds
    if min(frame.shape) < SHORTEST_SIDE:
        raise InputError(
            "Simulated damage needs at least {0} px of the picture in view.", SHORTEST_SIDE
        )
    wall = sound.wall.cropped(frame)
    srgb = wall.colour.to_srgb(wall.read(wall.bounds))
    picture, damage = damaged(np.random.default_rng(), srgb / np.float32(255))
    name = f"{Path(sound.manifest.name).stem}-simulated.tif"
    return _practice(folder, name, wall, picture * 255, damage, sound.limits)


def _practice(
    folder: Path, name: str, intact: Wall, srgb: Pixels, damage: Mask, limits: Limits
) -> Project:
    bounds, colour, store, tiles = intact.bounds, intact.colour, ScratchStore(), {}
    for tile in (tile & bounds for tile in bounds.tiles()):
        mask = damage[tile.within(bounds)]
        if mask.any():
            paint = colour.from_srgb(srgb[tile.within(bounds)][mask].astype(np.float32))
            values = intact.read(tile)[mask]  # with its alpha, which is to stay as it is
            values[:, : colour.channels] = rounded(paint, colour.dtype)
            tiles[tile] = FilledTile(store, mask, values)
    with scratch_folder() as scratch:
        picture, reference = Path(scratch, name), Path(scratch, "intact", name)
        write_restored(Fill(intact, tiles), picture)
        write_restored(Fill(intact, {}), reference)
        project = Project.create(folder, picture, simulated=True, limits=limits)
        project.attach("reference", reference)
    project.apply(Area(adds=(FIRST_CLASS,), tiles=packed_tiles(Bitmap.from_array(damage))))
    return project
