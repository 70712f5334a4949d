import math
from dataclasses import replace

import pytest
import torch
from torch import nn

from engine.training.adversary import Adversary, DiscriminatorOutput, feature_matching
from engine.training.recipes import RECIPES, recipe_named


def adversary_of(recipe, **changes):
    torch.manual_seed(0)
    return Adversary(recipe_named(recipe, discriminator_width=4, **changes))


def test_equations_1_and_2():
    def verdict(on_real, on_fake):
        return DiscriminatorOutput(
            *torch.logit(torch.tensor([on_real, on_fake])), torch.ones(()), [], []
        )

    verdicts = {"global": verdict(0.6, 0.4), "patch": verdict(0.8, 0.7), "pixel": verdict(0.1, 0.9)}
    judging, fooling = (
        adversary_of("dunhuang").combined({name: loss(v) for name, v in verdicts.items()}).item()
        for loss in (DiscriminatorOutput.discriminator_loss, DiscriminatorOutput.generator_loss)
    )
    assert judging == pytest.approx(-math.log(0.36**0.2 * 0.24**0.4 * 0.01**0.4))
    assert fooling == pytest.approx(-math.log(0.4**0.2 * 0.7**0.4 * 0.9**0.4))
    assert [each.accuracy() for each in verdicts.values()] == [1, 0.5, 0]


def test_feature_matching_leaves_out_the_patch_discriminator():
    verdicts = {
        name: DiscriminatorOutput(
            None, None, None, [torch.zeros(3)] * 2, [torch.full((3,), level)] * 2
        )
        for name, level in {"global": 1.0, "patch": 100.0, "pixel": -3.0}.items()
    }
    assert feature_matching(verdicts) == 8


@pytest.mark.parametrize("recipe", ["dunhuang", "dunhuang-paper"])
def test_the_discriminators_judge_at_three_scales(recipe):
    real, fake = torch.rand(2, 2, 3, 64, 64)
    verdicts = adversary_of(recipe)(real, fake, real[:, :1].round())
    sides = {name: verdict.fake.shape[-1] for name, verdict in verdicts.items()}
    assert sides == {"global": 1, "patch": 6, "pixel": 64}
    assert list(adversary_of(recipe, without="pixel-discriminator")) == ["global", "patch"]


@pytest.mark.parametrize("recipe", [name for name in RECIPES if RECIPES[name].weights.adversarial])
def test_only_the_papers_recipes_judge_intact_paint_and_norm_the_batches_apart(recipe):
    adversary, published = adversary_of(recipe), recipe.endswith("paper")
    real = torch.rand(2, 6 if "temples" in recipe else 3, 48, 256)
    fake, hole = real.clone().requires_grad_(), torch.zeros(2, 1, 48, 256)
    hole[..., :32] = 1
    batches = []
    for norm in adversary.modules():
        if isinstance(norm, nn.BatchNorm2d | nn.InstanceNorm2d):
            norm.register_forward_pre_hook(lambda n, x: batches.append((type(n), len(x[0]))))
    for verdict in adversary.eval()(real, fake, hole).values():
        (slope,) = torch.autograd.grad(verdict.generator_loss(), fake, retain_graph=True)
        assert slope[..., :32].any() and slope[..., 128:].any() == published
    assert set(batches) == {(nn.BatchNorm2d, 4)} or published
    assert {size for _, size in batches} == {2 if published else 4}


def test_the_papers_settings_are_as_published():
    for recipe in (RECIPES["dunhuang-paper"], RECIPES["temples-paper"]):
        assert recipe == replace(
            recipe,
            optimiser="adam",
            discriminator_optimiser="adam",
            learning_rate=2e-4,
            discriminator_learning_rate=2e-4,
            discriminator_width=64,
            gpu_batch_size=None,
            judged_share=1,
            warm_up=0,
            level_rate=True,
            augment=False,
        )
