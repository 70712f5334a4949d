import numpy as np
from PIL import Image

from engine.datasets.crops import MuralBatches
from engine.datasets.packing import pack_murals
from engine.datasets.packs import read_pack


def test_own_masks_hide_the_paint_and_real_damage_is_never_scored(tmp_path):
    wall, damage, shapes = np.full((80, 80, 3), 40, np.uint8), *np.zeros((2, 80, 80), bool)
    damage[30:50] = shapes[:, ::16] = shapes[:, 1::16] = True
    wall[damage] = 255
    for name, pixels in {
        "a": wall,
        "b": wall,
        "damage/a": damage,
        "damage/b": damage,
        "shapes/x": shapes,
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.fromarray(pixels).save(tmp_path / f"{name}.png")
    assert (
        pack_murals(tmp_path, tmp_path / "pack", print, [tmp_path / "shapes"], tmp_path / "damage")
        == 2
    )
    trained, held_out = read_pack(tmp_path / "pack").split()
    assert {*trained.pictures} ^ {*held_out.pictures} == {"a.png", "b.png"}
    batch = MuralBatches(trained, 64, 8, 0, augment=False, careless=False)[0]
    plaster = batch.intact[:, :1] > 0.5
    assert batch.mask[plaster].all() and not batch.scored[plaster].any()
    assert 0.05 < batch.scored[~plaster].mean() < 0.2
