"""Other machines, as far as this one can stand in for them."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

import engine
from engine.networks import compute, devices, integers
from engine.networks.catalogue import weights_of
from engine.networks.devices import best_device, gpu_memory
from engine.networks.integers import IntegerConv
from engine.networks.loading import load, precision_of
from engine.networks.models import MODELS

CPU = torch.device("cpu")


@pytest.fixture(autouse=True)
def no_chosen_device(monkeypatch):
    monkeypatch.delenv("INTONACO_DEVICE", raising=False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    compute._variable.cache_clear()
    yield
    compute._variable.cache_clear()
    devices._if_it_works.cache_clear()
    integers._say_floats_are_used.cache_clear()


def test_on_mps_one_thread_at_a_time_runs_a_network(frieze, monkeypatch):
    picture, mask = frieze[:300, :300], np.zeros((300, 300), bool)
    mask[20:30, 20:30] = mask[270:280, 270:280] = True
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    jobs = [lambda: engine.restore(picture, mask), lambda: engine.detect(picture)] * 2
    expected = [job() for job in jobs[:2]] * 2
    inside, crowds, call = [], set(), torch.nn.Module.__call__

    def counted(*arguments):
        inside.append(threading.get_ident())
        time.sleep(0.0005)  # for another thread to come in, if it can
        crowds.add(len(set(inside)))
        try:
            return call(*arguments)
        finally:
            inside.remove(threading.get_ident())

    monkeypatch.setattr(torch.nn.Module, "__call__", counted)
    monkeypatch.setattr(devices, "SINGLE_THREADED", {"cpu"})
    with ThreadPoolExecutor(4) as pool:
        assert all(map(np.array_equal, pool.map(lambda job: job(), jobs), expected))
    assert crowds == {1}


@pytest.mark.parametrize("said", ["MPS backend out of memory (MPS", "Invalid buffer size: 19 GiB"])
def test_mps_running_out_of_memory_is_explained(said):
    with pytest.raises(engine.InputError, match="INTONACO_DEVICE=cpu"), gpu_memory(CPU):
        raise RuntimeError(said)
    with pytest.raises(RuntimeError, match="shapes"), gpu_memory(CPU):
        raise RuntimeError("shapes differ")


@pytest.mark.parametrize("has_kernels", [True, False])
def test_a_card_without_kernels_gives_way_to_the_cpu(monkeypatch, caplog, has_kernels):
    def ones(*shape, device):
        if not has_kernels:
            raise RuntimeError("CUDA error: no kernel image is available\nMore advice")
        return torch.zeros(shape)

    devices._if_it_works.cache_clear()
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", ones)
    assert {best_device().type, best_device().type} == {"cuda" if has_kernels else "cpu"}
    said = "This torch cannot run on the GPU (CUDA error: no kernel image is available), "
    assert caplog.messages == [said + "so the CPU is used."] * (not has_kernels)


@pytest.mark.skipif(not devices.prefers_integers(), reason="needs an x86 CPU")
@pytest.mark.parametrize("change", ["gone", "other arguments", "other results"])
def test_floats_are_used_if_torchs_integers_have_changed(monkeypatch, caplog, change):
    convolve = torch.ops.onednn.qconv2d_pointwise
    changed = {
        "gone": None,
        "other arguments": lambda *arguments: convolve(*arguments[:-1]),
        "other results": lambda *arguments: 2 * convolve(*arguments),
    }
    monkeypatch.setattr(torch.ops.onednn, "qconv2d_pointwise", changed[change])
    network = load(MODELS["swift"], weights_of("swift"), CPU, integers=True)
    assert not any(isinstance(each, IntegerConv) for each in network.module.modules())
    assert network.precision == "fp32"
    assert "floats are used" in caplog.text


@pytest.mark.skipif(not devices.prefers_integers(), reason="needs an x86 CPU")
def test_the_environment_is_read_once_and_an_argument_outranks_it(picture, mask, monkeypatch):
    monkeypatch.setenv("INTONACO_PRECISION", "fp32")
    plain = engine.restore(picture, mask)
    monkeypatch.delenv("INTONACO_PRECISION")
    assert precision_of("swift") == "fp32"
    assert precision_of("swift", compute.Compute(precision="auto")) == "int8"
    assert np.array_equal(plain, engine.restore(picture, mask, precision="fp32", workers=1))
    assert not np.array_equal(plain, engine.restore(picture, mask, precision="auto"))


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"device": "abacus"}, "can be cpu"),
        ({"device": "cuda:99"}, "cannot find"),
        ({"precision": "fp8"}, "auto or fp32"),
        ({"workers": 0}, "at least one"),
    ],
)
def test_a_setting_that_cannot_be_met_is_refused(picture, mask, setting, cause):
    with pytest.raises(engine.InputError, match=cause):
        engine.restore(picture, mask, **setting)
    with pytest.raises(engine.InputError, match=cause):
        engine.detect(picture, **setting)


def test_a_named_device_reaches_every_network(picture, mask, monkeypatch):
    monkeypatch.setenv("INTONACO_DEVICE", "cuda:99")
    with pytest.raises(engine.InputError, match="INTONACO_DEVICE names"):
        engine.restore(picture, mask)
    assert engine.restore(picture, mask, device="cpu").shape == picture.shape
    assert engine.detect(picture, device="cpu").shape == mask.shape
    assert engine.reconstruct(picture, device="cpu").shape == picture.shape
