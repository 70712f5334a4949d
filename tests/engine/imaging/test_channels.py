"""Alpha, saved selections and further bands."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

import engine
from engine.errors import InputError
from engine.imaging.wall import Wall
from engine.projects.project import Project

SPARE, PREMULTIPLIED, ALPHA = 0, 1, 2


def extras_of(path):
    with tifffile.TiffFile(path) as tiff:
        return tiff.pages[0].extrasamples


@pytest.mark.parametrize("finish", ["mimetic", "tratteggio", "neutral"])
@pytest.mark.parametrize("left", [0, 90])
def test_an_erased_hole_becomes_opaque(picture, mask, finish, left):
    erased = np.dstack([picture * ~mask[..., None], np.where(mask, left, 255).astype(np.uint8)])
    restored = engine.restore(erased, mask, "telea", finish=finish)
    assert (restored[..., 3] == 255).all()
    assert np.array_equal(restored[..., :3], engine.restore(picture, mask, "telea", finish=finish))


def test_only_marked_pixels_become_opaque_in_a_file(restore, picture, mask):
    alpha = np.where(mask, 0, 255).astype(np.uint8)
    alpha[:5, :5] = 0
    Image.fromarray(np.dstack([picture, alpha])).save("wall.png")
    assert np.array_equal(
        np.asarray(Image.open(restore("wall.png")[0]))[..., 3], alpha | 255 * mask
    )


def test_recolouring_leaves_alpha_alone(picture, mask):
    alpha = np.full(mask.shape, 255, np.uint8)
    alpha[:35] = 0
    alpha[35] = 99
    recoloured = engine.recolour(np.dstack([picture, alpha]), mask, ~mask)
    assert np.array_equal(recoloured[..., 3], alpha)


@pytest.mark.parametrize("depth", [np.uint8, np.uint16])
def test_premultiplied_samples_are_kept_as_they_are_stored(restore, picture, mask, filled, depth):
    peak = np.iinfo(depth).max
    alpha = np.broadcast_to(np.linspace(0.4, 0.9, 160), mask.shape)[..., None]
    stored = np.rint(np.dstack([picture / 255 * alpha, alpha]) * peak).astype(depth)
    stored[0, :2] = [[9, 9, 9, 0], [9, 9, 9, 3]]  # no straight values stand for these
    tifffile.imwrite("wall.tif", stored, photometric="rgb", extrasamples=[PREMULTIPLIED])
    path, lost = restore("wall.tif")
    written = tifffile.imread(path)
    assert (lost, extras_of(path)) == ([], (PREMULTIPLIED,))
    assert np.array_equal(written[~mask], stored[~mask])
    assert np.abs(written[..., :3] / peak * 255 - filled * alpha)[mask].mean() < 1.5
    assert restore("wall.tif", "out.png")[1] == ["the premultiplied values"]


@pytest.mark.parametrize(
    "extras", [(SPARE, ALPHA), (ALPHA, SPARE), (SPARE, SPARE, ALPHA), (SPARE, PREMULTIPLIED)]
)
def test_extra_samples_stay_in_their_order(restore, picture, mask, filled, extras):
    alpha, selection = np.where(mask, 0, 255).astype(np.uint8), np.zeros(mask.shape, np.uint8)
    selection[:60] = 255
    channels = [alpha if kind else selection for kind in extras]
    tifffile.imwrite(
        "wall.tif", np.dstack([picture, *channels]), photometric="rgb", extrasamples=extras
    )
    path, lost = restore("wall.tif")
    opaque = [np.full_like(alpha, 255) if kind else selection for kind in extras]
    assert (lost, extras_of(path)) == ([], extras)
    assert np.array_equal(tifffile.imread(path), np.dstack([filled, *opaque]))
    path, lost = restore("wall.tif", "out.png")
    assert "the extra channels" in lost
    assert np.array_equal(Image.open(path), np.dstack([filled, np.full_like(alpha, 255)]))


@pytest.mark.parametrize(
    ("photometric", "bands"), [("minisblack", 3), ("minisblack", 6), ("rgb", 4)]
)
def test_further_bands_are_refused_rather_than_left_damaged(restore, picture, photometric, bands):
    pixels, extras = (
        np.dstack([picture, picture])[..., :bands],
        bands - (3 if photometric == "rgb" else 1),
    )
    options = {"photometric": photometric, "planarconfig": "contig", "extrasamples": [0] * extras}
    tifffile.imwrite("wall.tif", pixels, **options)
    for start in (restore, engine.reconstruct_file, lambda path: Project.create(Path("new"), path)):
        with pytest.raises(InputError, match=f"has {bands} bands"):
            start(Path("wall.tif"))
    assert Wall.open(Path("wall.tif")).image.bands == bands  # so a stored project still opens


def test_a_soft_selection_that_photoshop_names_is_no_band(restore, picture, filled):
    names = b"8BIM\x03\xee\0\0\0\0\0\x08\x07losses1"
    options = {
        "photometric": "rgb",
        "extrasamples": [0],
        "extratags": [(34377, 1, 20, names, True)],
    }
    tifffile.imwrite("wall.tif", np.dstack([picture, picture[..., 0]]), **options)
    written = tifffile.imread(restore("wall.tif")[0])
    assert np.array_equal(written, np.dstack([filled, picture[..., 0]]))


@pytest.mark.parametrize("veil", [128, 254])
def test_a_softly_erased_hole_in_a_translucent_picture_becomes_opaque(picture, mask, veil):
    alpha, left = np.full(mask.shape, veil, np.uint8), np.arange(160) < 60
    alpha[mask & left] = np.arange((mask & left).sum()) % veil
    restored = engine.restore(np.dstack([picture, alpha]), mask, "telea")
    assert np.array_equal(restored[..., 3], np.where(mask & left, 255, veil))


@pytest.mark.parametrize(("nodata", "compression"), [("0", None), ("255.0", "zstd")])
def test_nodata_is_not_paint(restore, picture, mask, nodata, compression):
    margin = ~mask & (np.arange(160) < 60)
    picture = np.where(margin[..., None], np.uint8(float(nodata)), picture.clip(1, 254))
    tags = [(42113, "s", 0, nodata, True)]
    tifffile.imwrite("wall.tif", picture, compression=compression, extratags=tags)
    cut_out = engine.restore(np.dstack([picture, ~margin * np.uint8(255)]), mask, "telea")
    assert np.array_equal(tifffile.imread(restore("wall.tif")[0]), cut_out[..., :3])
