"""The validation sets: pictures, each with a mask in which white is damage."""

from collections.abc import Iterator
from pathlib import Path

from engine.imaging.folders import Pairing
from engine.imaging.masks import read_mask
from engine.imaging.rects import Mask, Pixels
from engine.imaging.wall import Wall
from engine.networks.catalogue import BUNDLED_MURAL_MODELS, variant
from engine.networks.models import MODELS as TABLE

PICTURES_OF = {"cracks": "crops", "irregular": "crops", "losses": "walls"}
ALL_PICTURES_OF = PICTURES_OF | {"ornament-losses": "ornament"}
# For timing: the other activations cost what ReLU does.
MODELS = list(dict.fromkeys(str(variant(TABLE[n].family or n, None)) for n in BUNDLED_MURAL_MODELS))


def cases(validation: Path, masks: str) -> Iterator[tuple[Pixels, Mask]]:
    """Each picture in sRGB, with its mask from the folder `masks`."""
    pairing = Pairing(validation / ALL_PICTURES_OF[masks], validation / masks)
    for path in pairing.pictures:
        wall = Wall.open(path)
        mask = read_mask(pairing.mask_of(path), wall.bounds, insist=True).read(wall.bounds)
        yield wall.colour.to_srgb(wall.read(wall.bounds)), mask
