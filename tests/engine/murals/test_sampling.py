import numpy as np
import pytest

import engine


@pytest.fixture
def twins(frieze):
    """One motif three times; the middle one has a loss."""
    wall = np.tile(frieze[200:400, 100:300], (1, 3, 1))
    loss = np.zeros(wall.shape[:2], bool)
    loss[65:135, 265:335] = True
    return wall, loss


def columns(wall, left, right):
    area = np.zeros(wall.shape[:2], bool)
    area[:, left:right] = True
    return area


@pytest.mark.parametrize("model", ["swift", "patch"])
def test_paint_comes_only_from_the_area(twins, model):
    wall, loss = twins
    plain = wall.copy()
    plain[:, :200] = 128  # the repeat on the right survives, and must not be used
    area = columns(wall, 0, 200)
    repeated, flat = (engine.restore(each, loss, model, sample_from=area) for each in (wall, plain))
    assert (repeated[~loss] == wall[~loss]).all() and engine.psnr(repeated, wall, loss) > 25
    assert flat[85:115, 285:315].std((0, 1)).max() < wall[85:115, 285:315].std((0, 1)).max() / 2


def test_a_useless_area_is_refused(twins):
    wall, loss = twins
    for area, message in [
        (np.zeros_like(loss), "sampling area is empty"),
        (loss, "sampling area is wholly damaged"),
        (loss[1:], "sampling area's shape"),
    ]:
        with pytest.raises(engine.InputError, match=message):
            engine.restore(wall, loss, "telea", sample_from=area)


def test_an_area_too_small_for_any_patch_still_gives_a_fill(twins):
    wall, loss = twins
    damaged = np.where(loss[..., None], 0, wall)
    restored = engine.restore(damaged, loss, "patch", sample_from=columns(wall, 0, 1))
    assert (restored[~loss] == wall[~loss]).all() and restored[loss].any(axis=1).all()


def test_the_last_choice_for_a_loss_holds(twins):
    wall, loss = twins
    source, quiet = engine.Source((300, 100), (100, 100)), engine.Quiet((290, 90))

    def restored(*sources):
        return engine.restore(wall, loss, "patch", sources=sources)

    copied, plain = restored(source), restored(quiet)
    assert (copied != plain).any()
    assert (restored(source, quiet) == plain).all() and (restored(quiet, source) == copied).all()
    with pytest.raises(engine.InputError, match="no marked loss"):
        restored(engine.Quiet((5, 5)))
