"""The judge: it weighs the candidates for a wide loss, from how each meets the paint round it.

It draws nothing, and is shown only how things compare, so it serves for any kind of wall.
Pictures are the search's four features, on the reduced wall; its verdicts are at half that size.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from engine.networks.blocks import Conv, Residual
from engine.networks.blueprints import Blueprint

CUES = 26
NOISE = 20  # squared levels
LEVELS = 16  # a difference of this many counts as moderate
BARRED = 12  # taken off the logit of paint that may not be copied
NEAR, FAR = 1.5, 5.0  # blurs that carry the evidence of the ring into the hole


class Case(NamedTuple):
    """A loss and K candidates for it."""

    overlaps: Tensor  # N×K×K, from 0 to 1: how far two candidates are the same paint
    candidates: Tensor  # N×K×4×H×W
    unfit: Tensor  # N×K×H×W, from 0 to 1: not to be copied
    evident: Tensor  # N×K×H×W: where both have paint, and it is not the same paint
    grounds: Tensor  # N×4×H×W: the wall, with its plain grounds continued through the hole
    depth: Tensor  # N×1×H×W: from what is known, in px; and negative, from the hole


class Verdict(NamedTuple):
    """What the judge makes of a case."""

    expected: Tensor  # N×4×H×W: its best guess at the lost paint
    likeness: Tensor  # N×K×H×W: what it expects of `likeness`, between each and the lost paint


def smooth(maps: Tensor, sigma: float) -> Tensor:
    """A Gaussian blur of the last two axes. On so small a picture, matrices are quickest."""

    def gaussian(side: int) -> Tensor:
        places = torch.arange(side, device=maps.device) / sigma
        return (-((places[:, None] - places) ** 2 / 2).clamp_max(20)).softmax(1)

    return gaussian(maps.shape[-2]) @ maps @ gaussian(maps.shape[-1]).T


def drawing(pictures: Tensor) -> Tensor:
    """The lines and small forms of pictures, without their tones."""
    return pictures - smooth(pictures, 2.5)


def likeness(first: Tensor, second: Tensor, sigma: float) -> Tensor:
    """How alike two sets of differences are near each pixel, from -1 to 1."""
    shared, total = (smooth(each, sigma) for each in _products(first, second))
    return shared / (total + NOISE)


class Judge(nn.Module):
    """It rates each candidate alone, and then again beside the consensus of the better ones."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        (width,) = blueprint.channels
        self.alone = nn.Sequential(Conv(CUES, width, kernel=1), Residual(width, 2))
        self.first_say = nn.Conv2d(width, 1, 1)
        self.shared = nn.Conv2d(width, width, 1)
        self.together = Conv(width + 4, width, kernel=1, linear=True)
        self.second_look = nn.Sequential(nn.ReLU(), Residual(width, 3), nn.ReLU())
        self.head = nn.Conv2d(width, 2, 1)

    def forward(self, case: Case) -> Verdict:
        # The continued grounds are one more candidate, for which there is no evidence.
        options = torch.cat([case.candidates, case.grounds[:, None]], dim=1)
        unfit, evident = (F.pad(each, (0, 0, 0, 0, 0, 1)) for each in (case.unfit, case.evident))
        overlaps = F.pad(case.overlaps, (0, 1, 0, 1))
        overlaps[:, -1, -1] = 1
        with torch.autocast(options.device.type, enabled=False):
            shares = 1 / overlaps.sum(2)  # one source counts once, however often it was found
            cues, small = _cues(options, unfit, evident, case.depth, shares), _halved(options)
        sets, priors = options.shape[:2], shares.log()[..., None, None]
        hidden = self.alone(_pictures(cues))
        merits = self.first_say(hidden).unflatten(0, sets)[:, :, 0]
        says = (merits + priors - BARRED * _halved(unfit)).softmax(1)[:, :, None]
        common = self.shared((says * hidden.unflatten(0, sets)).sum(1))
        dissent = _pictures(_dissent(small, says, overlaps))
        hidden = self.together(torch.cat([hidden, dissent], dim=1))
        hidden = self.second_look((hidden.unflatten(0, sets) + common[:, None]).flatten(0, 1))
        merits, alike = self.head(hidden).float().unflatten(0, sets).unbind(2)
        says = (_enlarged(2 * merits + priors, unfit) - BARRED * unfit).softmax(1)
        return Verdict((says[:, :, None] * options).sum(1), _enlarged(alike[:, :-1], unfit) / 4)


def _cues(
    options: Tensor, unfit: Tensor, evident: Tensor, depth: Tensor, shares: Tensor
) -> list[Tensor]:
    """Each is N×K×h×w, at half the size."""
    ours, mean = options[:, -1:], _mixed(F.normalize(shares[:, None, :-1], 1, -1), options[:, :-1])
    lines = drawing(options[:, :, :1])
    # A band fits in many places. Only a true repeat also has what the other candidates lack.
    peculiar = _products(options - mean, ours - mean)
    errors = _size(options - ours)
    maps = errors, *_products(lines, lines[:, -1:]), *peculiar, torch.ones_like(errors)
    ring = _halved(torch.stack(maps) * evident)
    errors, unfit, depth = _halved(errors), _halved(unfit), _halved(depth).expand_as(ring[0])
    # A candidate was fitted to the nearest paint, so the farther is the fairer test.
    overall = (ring * (-depth / 6).clamp(0.2, 1)).mean((-2, -1), keepdim=True).expand_as(ring)
    cues = []
    for sums in (smooth(ring, NEAR), smooth(ring, FAR), overall):
        error, shared, total, own, all_own = (sums[:-1] / (sums[-1] + 0.01)).unbind()
        cues += [error - error[:, :-1].mean(1, keepdim=True), shared / (total + NOISE) * 2]
        cues += [own / (all_own + NOISE) * 2, (total / NOISE).log1p() / 2]
    small = _halved(options)
    is_grounds = torch.zeros_like(unfit)
    is_grounds[:, -1] = 1
    return [
        *cues,
        ring[-1],
        smooth(ring[-1], FAR) * 3,
        ring[0],
        errors,
        _size(small - _halved(mean)),
        (_halved(lines[:, :, 0] ** 2) / NOISE).log1p() / 2,
        (small[:, :, 0] - smooth(small[:, :, 0], 3)) / LEVELS / 2,
        (small[:, :, 3] / LEVELS).clamp_min(0).log1p(),
        unfit,
        (depth / 8).clamp(-1.5, 2.5),
        (-depth.abs() / 2).exp(),
        is_grounds,
        errors * 0 + shares[..., None, None],
        (_halved(lines[:, -1:, 0] ** 2) / NOISE).log1p().expand_as(unfit) / 2,
    ]


def _dissent(options: Tensor, says: Tensor, overlaps: Tensor) -> list[Tensor]:
    """How each option stands to the consensus of all, and to that of other parts of the wall."""
    with torch.autocast(options.device.type, enabled=False):
        says = says.float() + 1e-4
        mean = (says * options).sum(1, keepdim=True)
        support = _mixed(1 - overlaps, says) + 1e-6
        others = _mixed(1 - overlaps, says * options) / support
        ours, theirs = (drawing(each[:, :, :1]) for each in (options, others))
        alike = 2 * likeness(ours, theirs, 2)
        return [_size(options - mean), _size(options - others), alike, 2 * support[:, :, 0]]


def _mixed(weights: Tensor, options: Tensor) -> Tensor:
    return (weights @ options.flatten(2)).unflatten(2, options.shape[2:])


def _products(first: Tensor, second: Tensor) -> tuple[Tensor, Tensor]:
    return 2 * (first * second).sum(-3), (first**2).sum(-3) + (second**2).sum(-3)


def _size(differences: Tensor) -> Tensor:
    return ((differences**2).sum(-3) / LEVELS**2).log1p() / 2


def _pictures(maps: list[Tensor]) -> Tensor:
    """N×K×h×w maps, as a batch of pictures with a channel for each."""
    return torch.stack(maps, dim=-1).flatten(0, 1).permute(0, 3, 1, 2)


def _halved(maps: Tensor) -> Tensor:
    return F.avg_pool2d(maps.flatten(0, -3), 2, ceil_mode=True).unflatten(0, maps.shape[:-2])


def _enlarged(maps: Tensor, like: Tensor) -> Tensor:
    doubled = F.interpolate(maps, scale_factor=2, mode="bilinear")
    return doubled[..., : like.shape[-2], : like.shape[-1]]
