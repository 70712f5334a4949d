"""Blending structure with borrowed paint, as a game for the loop."""

from pathlib import Path

import torch
from torch import Tensor, nn

from engine.datasets.packs import read_pack
from engine.evaluation.lpips import Lpips
from engine.training import losses
from engine.training.game import Attempt, Game
from engine.training.murals import judged_part
from engine.training.recipes import Recipe
from engine.training.scenes import BlendingBatch, BlendingBatches


def _fidelity(depth: Tensor) -> Tensor:
    """The weight of a pixel's error. It grows with the room to invent, up to about 14 px deep.

    Much deeper than that, the least error is only a blur.
    """
    return (depth / 3).clamp_max(4) / (1 + (depth / 20) ** 4)


class BlendingGame(Game[BlendingBatch]):
    def __init__(self, recipe: Recipe, pack: Path) -> None:
        self.recipe, self.lpips = recipe, Lpips.pretrained()
        self.batches, self.held_out = (
            BlendingBatches(part, recipe.crop, recipe.batch_size, recipe.seed, recipe.follows)
            for part in read_pack(pack).split()
        )

    def attempt(self, generator: nn.Module, batch: BlendingBatch) -> Attempt:
        blended = generator(batch.structure, batch.borrowed, batch.depth)
        restored = torch.lerp(batch.intact, blended.float(), batch.scored)
        squared = ((restored - batch.intact).square() * _fidelity(batch.depth)).mean((1, 2, 3))
        real, fake, hole = judged_part(self.recipe, batch.intact, restored, batch.textured)
        return Attempt(real, fake, hole, {"rms": (squared + 1e-7).sqrt().mean()})

    def perceptual_losses(self, attempt: Attempt) -> dict[str, Tensor]:
        ours, truth = map(self.lpips.backbone, (attempt.fake, attempt.real))
        distances = torch.stack([each.mean() for each in self.lpips.distances(ours, truth)])
        return {"lpips": distances.sum(), "activity": losses.activity_distance(ours, truth)}

    def samples(self, generator: nn.Module, batch: BlendingBatch) -> list[Tensor]:
        blended = generator(batch.structure, batch.borrowed, batch.depth)
        restored = torch.lerp(batch.intact, blended, batch.scored)
        return [batch.structure, batch.borrowed, restored, batch.intact]
