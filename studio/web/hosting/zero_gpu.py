"""ZeroGPU lends a GPU only for a call to a decorated function, in a process of its own.

A brush cannot wait for that, so the studio runs on the CPU, and the API's `reconstruct` on the GPU.
"""

import copy

import spaces  # before torch, which it patches

from engine.imaging.rects import Pixels
from engine.networks.catalogue import TEMPLE_MODELS
from engine.networks.compute import Compute
from engine.temples.reconstruction import generator_of, inferred

COMPUTE = Compute("cpu")
GENERATORS = {
    model: copy.deepcopy(generator_of(model, COMPUTE)).to("cuda") for model in TEMPLE_MODELS
}


@spaces.GPU(duration=10)  # type: ignore[untyped-decorator]
def infer(square: Pixels, model: str) -> Pixels:
    """Run a temple generator on the borrowed GPU."""
    return inferred(GENERATORS[model], square)
