"""Muon (Jordan et al. 2024) for convolutions.

torch.optim.Muon takes only matrices and iterates in bf16, which is slow on many CPUs.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor


def orthogonalise(matrix: Tensor) -> Tensor:
    """Push every singular value toward 1, by five Newton-Schulz steps."""
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        square = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * square @ square - 4.775 * square) @ matrix
    return matrix


class Muon(torch.optim.Optimizer):
    """Steps have the size of Adam's, so the two take the same learning rates."""

    def __init__(self, parameters: Iterable[Tensor]) -> None:
        super().__init__(parameters, {"lr": 1e-3, "momentum": 0.95, "weight_decay": 0.03})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for parameter in group["params"]:
                velocity = self.state[parameter].setdefault("velocity", torch.zeros_like(parameter))
                # At unit length, one wild batch cannot steer the next twenty steps.
                gradient = parameter.grad / (parameter.grad.norm() + 1e-12)
                velocity.lerp_(gradient, 1 - group["momentum"])
                ahead = gradient.lerp(velocity, group["momentum"])
                update = orthogonalise(ahead.flatten(1)) if ahead.ndim > 1 else ahead
                update = update * 0.2 / (update.square().mean().sqrt() + 1e-12)
                parameter.mul_(1 - group["lr"] * group["weight_decay"])
                parameter.sub_(update.reshape(parameter.shape), alpha=group["lr"])
