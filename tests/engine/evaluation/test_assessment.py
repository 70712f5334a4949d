import numpy as np
import pytest

from engine.evaluation.assessment import assess
from engine.evaluation.metrics import psnr, ssim
from engine.evaluation.scores import picture_scores
from engine.imaging.marks import Mark, Marks
from engine.imaging.outlines import Bitmap
from engine.imaging.wall import Wall
from engine.murals.api import fill_of

MAGENTA = (255, 0, 255)


def assessed(intact, mask, reference=None):
    damaged = np.where(mask[..., None], np.uint8(MAGENTA), intact)
    damage = Bitmap.from_array(mask)
    fill = fill_of(Wall.from_array(damaged), Marks((Mark(damage),)), "patch")
    references = {None: None, "intact": Wall.from_array(intact), "damaged": fill.wall}
    return fill, assess(fill, Marks((Mark(damage),)), "patch", references[reference])


def test_true_scores_across_tiles(frieze):
    mask = np.zeros(frieze.shape[:2], bool)
    mask[505:515, 400:600] = True
    fill, assessment = assessed(frieze, mask, "intact")
    assert assessment.truth.psnr == pytest.approx(psnr(fill.read(fill.wall.bounds), frieze, mask))


@pytest.mark.parametrize("reference", [None, "damaged"])
def test_without_truth_only_intact_paint_is_scored(picture, mask, reference):
    _, assessment = assessed(picture, mask, reference)
    assert assessment.truth is None
    assert len(assessment.trials) == 5
    for trial in assessment.trials:
        assert not (trial.hidden[trial.shape] == MAGENTA).all(axis=1).any()
        assert trial.scores.psnr == pytest.approx(psnr(trial.refilled, trial.hidden, trial.shape))
        assert trial.scores.psnr < 40  # the hidden paint was not copied back


def test_a_wide_loss_that_leaves_no_room_for_a_trial_has_no_score(frieze):
    mask = np.zeros((300, 300), bool)
    mask[70:230, 70:230] = True
    _, assessment = assessed(frieze[:300, :300], mask)
    assert assessment.trials == []


def test_a_wide_loss_is_tried_at_its_own_width_and_no_damage_is_copied(frieze):
    mask = np.zeros((400, 600), bool)
    mask[100:240, 100:240] = mask[:, 300:303] = mask[300:303] = True
    _, assessment = assessed(frieze[:400, :600], mask)
    wide = [trial for trial in assessment.trials if trial.wide]
    assert len(wide) >= 3
    for trial in wide:
        assert trial.shape.sum() > 0.6 * 140**2
        assert not (trial.hidden[trial.shape] == MAGENTA).all(axis=1).any()
        assert np.abs(trial.refilled[trial.shape].astype(int) - MAGENTA).sum(axis=1).min() > 100
        assert trial.scores.psnr == pytest.approx(psnr(trial.refilled, trial.hidden, trial.shape))


@pytest.mark.parametrize("repeats", [True, False])
def test_wide_trials_tell_a_wall_that_repeats_from_one_that_does_not(repeats):
    blots = np.random.default_rng(0).integers(40, 200, (20, 48, 3), np.uint8)
    blots = np.tile(blots[:, :16], (1, 3, 1)) if repeats else blots
    wall, mask = blots.repeat(16, 0).repeat(16, 1), np.zeros((320, 768), bool)
    mask[110:190, 340:420] = True
    fill, assessment = assessed(wall, mask)
    estimate = np.median([trial.scores.psnr for trial in assessment.trials])
    truth = psnr(fill.read(fill.wall.bounds), wall, mask)
    assert (estimate > 20) == (truth > 20) == repeats


def test_a_picture_scores_the_same_in_pieces_as_whole(picture, mask, monkeypatch):
    monkeypatch.setattr("engine.evaluation.scores.PIECE", 40)
    fill = fill_of(Wall.from_array(picture), Marks((Mark(Bitmap.from_array(mask)),)), "telea")
    restored = fill.read(fill.wall.bounds)
    scores = picture_scores(fill, lambda ours, truth, where: (ours != truth)[where].mean())
    whole = psnr(restored, picture), ssim(restored, picture), (restored != picture).mean()
    assert list(scores.values()) == pytest.approx(whole)
