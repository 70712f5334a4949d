"""Launching a training step, and collecting its losses afterwards."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

Step = Callable[[Any], dict[str, Tensor]]  # takes a named tuple of tensors
REHEARSALS = 3  # steps in which cuDNN and the optimisers set themselves up


class Launcher:
    """Runs each step as it is."""

    def __init__(self, step: Step) -> None:
        self.step = step

    def launch(self, batch: Any) -> None:
        """Start a step."""
        self.losses = self.step(batch)

    def collect(self) -> dict[str, float]:
        """Wait for the step, and return its losses."""
        return dict(zip(self.losses, torch.stack([*self.losses.values()]).tolist(), strict=True))


class GraphLauncher(Launcher):
    """Records the step as a CUDA graph, and replays it on a stream of its own.

    Our networks are so small that Python would take longer to launch their kernels than the GPU
    to run them. On separate streams, several also run at once.
    """

    def __init__(self, step: Step) -> None:
        super().__init__(step)
        self.stream, self.graph, self.launches = torch.cuda.Stream(), torch.cuda.CUDAGraph(), 0

    def launch(self, batch: Any) -> None:
        self.stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self.stream):
            if self.launches < REHEARSALS:
                super().launch(batch)
            else:
                if self.launches == REHEARSALS:
                    self._record(batch)
                torch._foreach_copy_(list(self.batch), list(batch))
                self.graph.replay()
        self.launches += 1

    def collect(self) -> dict[str, float]:
        torch.cuda.current_stream().wait_stream(self.stream)
        return super().collect()

    def _record(self, batch: Any) -> None:
        self.batch = batch._make(each.clone() for each in batch)
        # The loader's thread goes on pinning memory meanwhile.
        with torch.cuda.graph(self.graph, stream=self.stream, capture_error_mode="thread_local"):
            super().launch(self.batch)
