"""The quick ways of computing give what the plain ones do."""

import threading

import numpy as np
import pytest
import torch
from torch.nn import functional as F

from engine.networks.compute import Compute
from engine.networks.devices import one_core, prefers_integers
from engine.networks.integers import IntegerConv
from engine.networks.interpolation import enlarge, halve, unfold
from engine.networks.loading import network_for
from engine.networks.models import Task
from engine.networks.swift import Scout
from engine.networks.tensors import as_tensor


@pytest.mark.parametrize("shape", [(1, 12, 6, 8), (2, 4, 5, 8), (1, 4, 1, 7)])
@torch.inference_mode()
def test_changes_of_scale_are_torchs(shape):
    x = torch.rand(shape, generator=torch.manual_seed(0))
    assert torch.equal(unfold(x), F.pixel_shuffle(x, 2))
    assert torch.allclose(halve(x), F.avg_pool2d(x, 2, ceil_mode=True))
    for part in (x, x[:, :1]):
        plain = F.interpolate(part, (13, 16), mode="bilinear")
        assert torch.allclose(enlarge(part, plain), plain, atol=1e-5)


@pytest.mark.skipif(not prefers_integers(), reason="needs an x86 CPU")
@torch.inference_mode()
def test_integers_paint_within_a_level_of_floats(picture, mask):
    quick = network_for("swift", Task.INPAINTING).module
    plain = network_for("swift", Task.INPAINTING, Compute(precision="fp32")).module
    uses = [any(isinstance(m, IntegerConv) for m in each.modules()) for each in (quick, plain)]
    assert uses == [True, False]
    inputs = as_tensor(picture, 16), as_tensor(mask * np.uint8(255), 16)
    error = (quick.paint(*inputs) - plain.paint(*inputs)).abs()
    assert 255 * error.sum() / (3 * inputs[1].sum()) < 1


@torch.inference_mode()
def test_the_scout_sees_no_further_than_it_says(picture, mask):
    scout = network_for("swift", Task.INPAINTING).module.scout
    hole = as_tensor(np.zeros_like(mask, np.uint8), 16)
    before = scout(as_tensor(picture, 16), hole)
    for start in range(78, 82):
        hole[..., start] = 1
        columns = (scout(as_tensor(picture, 16), hole) != before)[0, 0].any(0).nonzero()
        assert columns.min() >= start - Scout.sight and columns.max() <= start + Scout.sight
        hole[..., start] = 0


def test_one_core_binds_only_its_own_thread():
    usual, seen = torch.get_num_threads(), []
    with one_core():
        other = threading.Thread(target=lambda: seen.append(torch.get_num_threads()))
        other.start()
        other.join()
        assert torch.get_num_threads() == 1
    assert seen == [usual] == [torch.get_num_threads()]
