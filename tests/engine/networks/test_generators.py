from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file
from torch import nn

import engine
from engine.networks.activations import LAYERS
from engine.networks.blueprints import ACTIVATIONS, blueprint_in
from engine.networks.catalogue import FAMILIES, weights_of
from engine.networks.cbam import Cbam
from engine.networks.dunhuang import Bottleneck, ConvBlock
from engine.networks.weights import build
from engine.training.adversary import Adversary
from engine.training.recipes import RECIPES, recipe_named


def parts(network, kind):
    return [module for module in network.modules() if isinstance(module, kind)]


def test_the_activations_are_the_papers_equations():
    x = torch.linspace(-3, 3, 13)
    equations = {
        "relu": x * (x >= 0),
        "leaky-relu": torch.where(x >= 0, x, x / 5),
        "swish": x / (1 + (-x).exp()),
        "mish": x * (1 + x.exp()).log().tanh(),
    }
    torch.testing.assert_close({name: LAYERS[name]()(x) for name in ACTIVATIONS}, equations)


def test_cbam_weighs_channels_and_then_places():
    cbam, features = Cbam(2), torch.tensor([[[[1.0, 3.0]], [[2.0, 0.0]]]])
    for parameter in cbam.parameters():
        nn.init.zeros_(parameter)
    cbam.channels[0].weight.data[0, 0] = cbam.channels[2].weight.data[0, 0] = 1
    cbam.places.weight.data[0, 1, 3, 3] = 1  # the peak over channels, in place
    weighed = features * torch.tensor([2.0 + 3.0, 0]).sigmoid().view(2, 1, 1)  # its mean and peak
    torch.testing.assert_close(cbam(features), weighed * weighed.amax(1).sigmoid())


def test_the_mural_papers_generator_is_as_published():
    with torch.device("meta"):
        generator = build(RECIPES["dunhuang-paper"].generator)
        assert generator.stem(torch.empty(2, 4, 256, 256)).shape == (2, 64, 256, 256)
        picture = torch.empty(2, 3, 256, 256)
        assert generator(picture, picture[:, :1]).picture.shape == picture.shape
    assert len(parts(generator.stem, ConvBlock)) == len(parts(generator, Cbam)) == 4
    assert [len(parts(stage, Bottleneck)) for stage in generator.stages] == [3, 4, 6, 3]
    assert sum(p.numel() for p in generator.stages.parameters()) == 23_498_496  # ResNet-50's
    assert not parts(generator.ups, nn.BatchNorm2d)
    assert all(norm.num_groups == norm.num_channels for norm in parts(generator, nn.GroupNorm))


def test_the_temple_papers_networks_are_as_published():
    with torch.device("meta"):
        generator = build(recipe_named("temples-paper", activation="mish").generator)
        assert generator(torch.empty(2, 3, 512, 512)).paint.shape == (2, 3, 512, 512)
        pair = torch.empty(2, 6, 512, 512)
        verdict = Adversary(RECIPES["temples-paper"])(pair, pair, pair[:, :1])["patch"]
    assert verdict.real.shape == (2, 1, 62, 62)
    assert [block[0].out_channels for block in generator.encoder] == [64, 128, 256, *[512] * 5]
    assert [block[0].out_channels for block in generator.decoder] == [*[512] * 4, 256, 128, 64]
    assert len(parts(generator, nn.Dropout)) == 3
    assert len(parts(generator.decoder, nn.Mish)) == len(parts(generator, nn.Mish)) == 7


@pytest.mark.parametrize("family", FAMILIES)
def test_each_activation_ships_weights_of_its_own(family):
    files = {name: weights_of(f"{family}-{name}") for name in ACTIVATIONS}
    for name, file in files.items():
        assert blueprint_in(file) == replace(RECIPES[family].generator, activation=name)
    heads = {load_file(file)["head.weight"].numpy().tobytes() for file in files.values()}
    assert len(heads) == 4


@pytest.mark.parametrize(
    ("model", "activation", "cause"),
    [
        ("swift", "mish", "no choice"),
        ("dunhuang", "tanh", "no activation"),
        ("temples", None, "another job"),
    ],
)
def test_a_variant_that_does_not_exist_is_refused(picture, mask, model, activation, cause):
    with pytest.raises(engine.InputError, match=cause):
        engine.restore(picture, mask, model, activation)


def test_a_full_gpu_is_explained(picture, mask, monkeypatch):
    def exhausted(*_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(nn.Conv2d, "forward", exhausted)
    for work in (
        lambda: engine.restore(picture, mask),
        lambda: engine.detect(picture),
        lambda: engine.reconstruct(picture),
    ):
        with pytest.raises(engine.InputError, match="INTONACO_DEVICE=cpu"):
            work()
