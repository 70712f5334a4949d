"""Judging the candidates for a wide loss, for the same loop. It has no adversary."""

from pathlib import Path

import torch
from torch import Tensor, nn

from engine.datasets.packs import read_pack
from engine.networks.compute import DEFAULT_COMPUTE, Compute
from engine.networks.interpolation import push_pull
from engine.networks.judge import drawing, likeness
from engine.training.cases import JudgingBatch, JudgingBatches
from engine.training.objective import GeneratorOutput, Objective
from engine.training.recipes import Recipe


class JudgingObjective(Objective[JudgingBatch]):
    """Guess the lost paint, and how like it each candidate is."""

    def __init__(self, recipe: Recipe, pack: Path, compute: Compute = DEFAULT_COMPUTE) -> None:
        self.batches, self.held_out = (
            JudgingBatches(part, recipe.crop, recipe.batch_size, recipe.seed)
            for part in read_pack(pack).split()
        )

    def generate(self, generator: nn.Module, batch: JudgingBatch) -> GeneratorOutput:
        (case, truth), (expected, foreseen) = batch, generator(batch.case)
        with torch.autocast(truth.device.type, enabled=False):
            hole = (case.depth > 0).float()
            # A fill's tone is matched at the rim afterwards, so that is no fault of the judge's.
            tone = push_pull(case.grounds - expected, 1 - hole)
            expected = expected + tone * (-case.depth.clamp_min(0) / 3).exp()
            squared = (expected - truth).square().sum(1, keepdim=True)
            error = _mean((squared + 25).sqrt(), hole) + _mean(squared, hole).sqrt()
            alike = likeness(drawing(case.candidates), drawing(truth[:, None]), 2)
            misjudged = _mean((foreseen - alike).square(), hole * (1 - case.unfit))
        terms = {"log_error": error.log1p().mean(), "likeness": misjudged.mean()}
        return GeneratorOutput(truth, expected, hole, terms)

    def samples(self, generator: nn.Module, batch: JudgingBatch) -> list[Tensor]:
        case = batch.case
        expected = torch.where(case.depth > 0, generator(case).expected, case.grounds)
        rows = case.grounds, case.candidates[:, 0], expected, batch.truth
        return [row[:, :1].expand(-1, 3, -1, -1) / 255 for row in rows]


def _mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum((1, 2, 3)) / weights.sum((1, 2, 3)).clamp_min(1)
