"""Which candidates to trust, and what to expect in the hole: by the judge, or by a fixed rule."""

from collections.abc import Sequence

import numpy as np
import torch

from engine.imaging.raster import depth_in, ramp
from engine.imaging.rects import Pixels
from engine.murals.filling.analogy.candidates import Candidate, Evidence
from engine.murals.filling.analogy.pieces import MARGIN, Piece
from engine.murals.filling.analogy.placements import placed
from engine.murals.filling.analogy.stacks import length, spread
from engine.murals.filling.analogy.trust import trust_by_rule, unrivalled
from engine.networks.judge import Case
from engine.networks.loading import LoadedNetwork

LIKE_ENOUGH = 0.25, 0.45  # the judge's likeness, over which trust rises
CHANCE = 0.1, 0.28  # and that over which its guess takes over from the plain grounds
# Reduced px of depth, over which chance likenesses cease to carry the rim's edges on.
JUDGES_REACH, RULES_REACH = (2, 12), (0, 7)
TRACING = 0.7, 0.85  # agreement with the ring
# The rule's:
TEMPERATURE = 0.25  # a candidate whose misfit is this much above the best's has 1/e of its say
OUTLYING = 35.0  # levels from the consensus, at which a repeat has half of its say


def judged(
    piece: Piece,
    candidates: Sequence[Candidate],
    evidence: Evidence,
    grounds: Pixels,
    judge: LoadedNetwork | None,
) -> tuple[Evidence, Pixels]:
    """`evidence` with its trust, and the features to expect: `grounds`, where nothing repeats."""
    if judge:
        evidence, expected = _by_the_judge(piece, candidates, evidence, grounds, judge)
        belief, reach = ramp(evidence.agreement, *CHANCE) * (1 - evidence.unfit), JUDGES_REACH
    else:
        overlaps = _overlaps(piece, candidates)
        trust = trust_by_rule(piece, evidence.features, evidence.unseen, overlaps)
        evidence = evidence._replace(trust=trust * (1 - evidence.unfit))
        expected, belief, reach = consensus(evidence, overlaps), evidence.trust, RULES_REACH
    # A mean of chance likenesses is a colour that is nowhere on the wall.
    doubt = (1 - belief.max(axis=2, keepdims=True)) * ramp(piece.depth[..., None], *reach)
    expected = expected + doubt * (grounds - expected)
    return evidence, meeting_the_rim(piece, evidence, expected)


def _by_the_judge(
    piece: Piece,
    candidates: Sequence[Candidate],
    evidence: Evidence,
    grounds: Pixels,
    judge: LoadedNetwork,
) -> tuple[Evidence, Pixels]:
    """Its likeness takes the place of the agreement."""
    case, overlaps = case_of(piece, candidates, evidence, grounds), _overlaps(piece, candidates)
    with judge.running():
        verdict = judge.module(Case(*(each.to(judge.device) for each in case)))
        expected, likeness = (each[0].permute(1, 2, 0).cpu().numpy() for each in verdict)
    # The judge hedges deep in a lone repeat, and even over a tracing. There the rule decides.
    lone, fit = unrivalled(piece, evidence.features, evidence.unseen, overlaps), 1 - evidence.unfit
    certain = np.maximum(ramp(evidence.agreement, *TRACING), lone) * fit
    likeness = likeness + certain * (evidence.agreement.clip(LIKE_ENOUGH[1]) - likeness).clip(0)
    evidence = evidence._replace(agreement=likeness, trust=ramp(likeness, *LIKE_ENOUGH) * fit)
    if (share := certain.max(axis=2, keepdims=True)).any():
        expected = expected + share * (consensus(evidence, overlaps) - expected)
    return evidence, expected


def case_of(
    piece: Piece, candidates: Sequence[Candidate], evidence: Evidence, grounds: Pixels
) -> Case:
    """What the judge is shown, as a batch of one."""
    ring = (piece.original & (piece.distance <= MARGIN)) | piece.lines
    maps = (
        evidence.features,
        evidence.unfit,
        (1 - evidence.unseen) * ring[..., None],
        grounds,
        (piece.hole * piece.depth - piece.distance)[..., None],
    )
    tensors = (torch.from_numpy(each).float().movedim((0, 1), (-2, -1))[None] for each in maps)
    overlaps = torch.from_numpy(_overlaps(piece, candidates))[None]
    return Case(overlaps, *(each.contiguous() for each in tensors))


def consensus(evidence: Evidence, overlaps: Pixels | None = None) -> Pixels:
    """What the better candidates share."""
    behind = evidence.misfit / evidence.misfit.min(axis=2, keepdims=True) - 1
    says = np.exp(-behind / TEMPERATURE) * (1.001 - evidence.unfit)
    if overlaps is not None:
        says /= overlaps.sum(axis=0)
    # What only one of several repeats shows is its own damage, or its own figure.
    apart = length(evidence.features - _weighted(evidence.features, says)[:, :, None]) / OUTLYING
    return _weighted(evidence.features, says / (1 + evidence.trust * apart**4))


def meeting_the_rim(piece: Piece, evidence: Evidence, expected: Pixels) -> Pixels:
    """`expected`, brought to the wall's own tones at the edge of the hole."""
    rim = piece.ring * (piece.known & (piece.distance < 2))
    nearness = np.exp(-piece.depth[..., None] / 3)
    expected = expected + spread(piece.features - expected, rim[..., None], 1.5) * nearness
    # Beside the rim the model's colours count too. Its roughness is always too low.
    say = np.exp(-depth_in(~piece.original)[..., None] / 1.5)
    say *= 1 - evidence.closeness.max(axis=2, keepdims=True)
    expected[..., :3] += say * (piece.features - expected)[..., :3]
    return np.where(piece.known[..., None], piece.features, expected)


def _overlaps(piece: Piece, candidates: Sequence[Candidate]) -> Pixels:
    """K×K, from 0 to 1. One figure, found turned or shifted a little, is still one witness."""
    centres = np.array([placed(each.placement, piece.centre) for each in candidates], np.float32)
    return np.exp(-((centres[:, None] - centres) ** 2).sum(axis=2) / piece.radius**2)


def _weighted(features: Pixels, says: Pixels) -> Pixels:
    return (says[:, :, None] @ features)[:, :, 0] / says.sum(axis=2, keepdims=True)
