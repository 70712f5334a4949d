"""Blending structure with borrowed paint, as a game for the loop."""

from pathlib import Path

import torch
from torch import Tensor, nn

from engine.datasets.packs import read_pack
from engine.evaluation.lpips import Lpips
from engine.training import losses
from engine.training.game import Attempt, Game
from engine.training.recipes import Recipe
from engine.training.scenes import BlendingBatch, BlendingBatches

SLACK = 4  # px by which a crop is larger than the part that is judged


def _fidelity(depth: Tensor) -> Tensor:
    """The weight of a pixel's error. It grows with the room to invent, up to about 14 px deep.

    Much deeper than that, the least error is only a blur.
    """
    return (depth / 3).clamp_max(4) / (1 + (depth / 20) ** 4)


class BlendingGame(Game[BlendingBatch]):
    def __init__(self, recipe: Recipe, pack: Path) -> None:
        self.recipe, self.lpips = recipe, Lpips.pretrained()
        self.batches, self.held_out = (
            BlendingBatches(part, recipe.crop, recipe.batch_size, recipe.seed)
            for part in read_pack(pack).split()
        )

    def attempt(self, generator: nn.Module, batch: BlendingBatch) -> Attempt:
        weights, judged = self.recipe.weights, self.recipe.judged
        blended = generator(batch.structure, batch.borrowed, batch.depth)
        restored = torch.lerp(batch.intact, blended.float(), batch.scored)
        squared = ((restored - batch.intact).square() * _fidelity(batch.depth)).mean((1, 2, 3))
        # If the blender's grid always met VGG's pooling alike, it would learn to paint in blocks.
        top, left = torch.randint(SLACK + 1, (2,)).tolist()
        side = self.recipe.crop - SLACK
        seen = slice(judged), ..., slice(top, top + side), slice(left, left + side)
        ours, truth = (self.lpips.backbone(each[seen]) for each in (restored, batch.intact))
        distances = torch.stack([each.mean() for each in self.lpips.distances(ours, truth)])
        terms = {
            "rms": weights.rms * (squared + 1e-7).sqrt().mean(),
            "perceptual": weights.perceptual * distances.sum(),
            "style": weights.style * losses.liveliness(ours, truth),
        }
        return Attempt(restored, batch.intact, terms)

    def samples(self, generator: nn.Module, batch: BlendingBatch) -> list[Tensor]:
        blended = generator(batch.structure, batch.borrowed, batch.depth)
        restored = torch.lerp(batch.intact, blended, batch.scored)
        return [batch.structure, batch.borrowed, restored, batch.intact]
