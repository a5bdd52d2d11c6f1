"""A short run of what `make bench` does for ten minutes."""

import pytest
from physics.bodies import controller, standing
from stage import block

from benchmarks.continuity import breaches
from benchmarks.endurance import FPS, MOST_CHATTER, chatter, endure

pytestmark = pytest.mark.together


@pytest.mark.parametrize(("height", "seed"), [(None, 1), (1.5, 2), (2.0, 3)])
def test_random_motion_brings_no_fall_no_jump_and_no_chatter(height, seed):
    *_, record = endure(standing(height, fps=FPS, idle=True).realizer, 20, seed)
    assert record.switches > 10
    assert (record.finite, record.falls) == (True, 0)
    assert list(breaches(record.peaks)) == []
    assert record.chatter <= MOST_CHATTER


def test_sitting_down_quickly_from_a_crouch_does_not_chatter():
    sit = '<postureShift id="p" start="1" end="2"><stance type="SITTING"/></postureShift>'
    stage = standing(fps=FPS).play(block(controller("BalanceController", pelvisheight=0.72) + sit), seconds=2.2)
    assert chatter(stage.frames) <= MOST_CHATTER


def test_a_soft_spine_that_is_pushed_to_its_top_speed_does_not_chatter():
    stage = standing(fps=FPS).play(block(controller("SpineController", stiffness=0.35, damping=0.5)), seconds=0.3)
    stage.realizer.push((0, 0, -60))
    assert chatter(stage.play(seconds=0.6).frames) <= MOST_CHATTER
