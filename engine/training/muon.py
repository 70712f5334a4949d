"""Muon (Jordan et al. 2024) for convolutions.

torch.optim.Muon takes only matrices and iterates in bf16, which is slow on many CPUs.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor


def orthogonalise(matrices: Tensor) -> Tensor:
    """Push every singular value of a stack of matrices toward 1, by five Newton-Schulz steps."""
    matrices = _unit(matrices).to(torch.float16 if matrices.is_cuda else torch.float32)
    for _ in range(5):
        square = matrices @ matrices.mT
        factor = square.baddbmm(square, square, beta=-4.775, alpha=2.0315)
        matrices = matrices.baddbmm(factor, matrices, beta=3.4445)
    return matrices.float()


class Muon(torch.optim.Optimizer):
    """Steps have the size of Adam's, so the two take the same learning rates."""

    def __init__(self, parameters: Iterable[Tensor], lr: Tensor) -> None:
        super().__init__(parameters, {"lr": lr, "momentum": 0.95, "weight_decay": 0.03})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        """Move each parameter along its orthogonalised momentum."""
        for group in self.param_groups:
            by_shape = defaultdict(list)  # stacked, they take a GPU far fewer launches
            for parameter in group["params"]:
                by_shape[parameter.shape].append(parameter)
            torch._foreach_mul_(group["params"], 1 - group["lr"] * group["weight_decay"])
            for parameters in by_shape.values():
                updates = self._directions(parameters, group["momentum"])
                updates *= group["lr"] * 0.2 * parameters[0].numel() ** 0.5
                torch._foreach_sub_(parameters, updates.unbind())

    def _directions(self, parameters: list[Any], momentum: float) -> Tensor:
        """A stack of steps of unit length."""
        for parameter in parameters:
            if not self.state[parameter]:
                self.state[parameter]["velocity"] = parameter.new_zeros(parameter.shape)
        velocities = [self.state[parameter]["velocity"] for parameter in parameters]
        # Normalised, so that one outlying batch cannot dominate the momentum.
        gradients = _unit(torch.stack([parameter.grad for parameter in parameters]))
        torch._foreach_lerp_(velocities, gradients.unbind(), 1 - momentum)
        ahead = gradients.lerp(torch.stack(velocities), momentum)
        return _unit(orthogonalise(ahead.flatten(2)).view(ahead.shape) if ahead.ndim > 2 else ahead)


def _unit(stack: Tensor) -> Tensor:
    each = list(range(1, stack.ndim))
    return stack / (torch.linalg.vector_norm(stack, dim=each, keepdim=True) + 1e-12)
