"""Shoves, falls, and getting back to rest."""

import numpy as np
import pytest
from physics.bodies import FEET, RAISED, controller, standing, strayed
from stage import Stage, block

from realizer import RealizerError, step_all
from realizer.engine.api import world_of

pytestmark = pytest.mark.together


def pushed(stage, *impulses, seconds=None):
    stage.play(seconds=0.1)
    for impulse in impulses:
        stage.push(impulse)
    return stage.play(seconds=seconds)


@pytest.mark.parametrize(
    ("height", "bearing"), [*((None, b) for b in range(0, 360, 45)), (1.5, 0), (1.5, 90), (2.0, 180), (2.0, 300)]
)
def test_the_body_gives_way_to_a_push_and_comes_back(height, bearing):
    direction = np.array([np.sin(np.radians(bearing)), 0, np.cos(np.radians(bearing))])
    stage = pushed(standing(height), 40 * direction, seconds=3)
    assert ((stage.path("HumanoidRoot") - stage.path("HumanoidRoot")[0]) @ direction).max() > 0.02
    assert strayed(stage, "HumanoidRoot")[-60:].max() < 0.01
    assert strayed(stage, *FEET).max() < 0.005
    stage.assert_clean()
    stage.assert_smooth()


def test_run_waits_until_the_push_has_died_away():
    stage = pushed(standing(), (30, 0, 0))
    assert 1 < stage.time < 4
    assert strayed(stage, "skullbase")[-1] < 0.003


@pytest.mark.parametrize("impulses", [[(0, 0, -5000)], [(50, 0, 0)] * 4], ids=["one", "several"])
def test_too_much_is_clamped_with_a_warning(impulses):
    stage = pushed(standing(), *impulses)
    assert stage.warnings
    assert all("would topple the body" in warning["message"] for warning in stage.warnings)
    assert 0.04 < strayed(stage, "HumanoidRoot").max() < 0.1
    stage.assert_smooth()


def test_a_gentle_push_gets_no_warning_whichever_way_the_body_faces():
    stage = standing()
    for heading in np.linspace(-3, 3, 12):
        stage.add_character("default", heading=heading)
        stage.push((15, 0, -37))
    stage.play(seconds=0.05).assert_clean()


@pytest.mark.parametrize("impulse", [(0, float("nan"), 0), (1, 2), "hard", (float("inf"), 0, 0)])
def test_what_is_no_impulse_is_refused(impulse):
    with pytest.raises(RealizerError, match="an impulse is three numbers"):
        standing().push(impulse)


def test_without_physics_a_push_needs_a_controller():
    (warning,) = pushed(Stage(), (0, 0, 30)).warnings
    assert "physics is off" in warning["message"]
    stage = pushed(Stage().play(block(controller("BalanceController"))), (0, 0, 30))
    assert strayed(stage, "HumanoidRoot").max() > 0.02
    stage.assert_clean()


def test_a_seated_body_gives_way_with_its_spine_alone():
    stage = standing().play(block('<postureShift id="p"><stance type="SITTING"/></postureShift>'), seconds=4)
    stage.ticks.clear()
    pushed(stage, (0, 0, 40))
    assert strayed(stage, "HumanoidRoot").max() < 1e-4 < 0.03 < strayed(stage, "skullbase").max()


def test_a_body_that_falls_gets_up_with_a_warning():
    stage = standing().play(block(controller("RagdollController", 'start="0" end="6"')))
    (warning,) = stage.warnings
    assert "fell" in warning["message"]
    assert strayed(stage, "skullbase").max() > 0.5
    assert strayed(stage, "skullbase", "l_wrist")[-1] < 0.005
    stage.assert_smooth()


@pytest.mark.alone
def test_a_body_that_turns_nan_returns_to_rest_and_no_other_notices():
    bml = block(RAISED + controller("leftarmhang", 'start="1.5" end="6"'))
    broken, other, alone = (standing().play(bml, seconds=1.8) for _ in range(3))
    # No input leads to this, so the test reaches in.
    body = world_of(broken.realizer).character().physical_body
    body.sway.simulation.state.spins[:] = body.arms["l_arm"].state.spins[:] = np.nan
    for _ in range(180):
        for stage, tick in zip((broken, other), step_all([broken.realizer, other.realizer]), strict=True):
            stage.ticks.append(tick)
    assert len(broken.warnings) == 2
    assert np.isfinite([frame.rotations for frame in broken.frames]).all()
    assert strayed(broken, "skullbase", "l_wrist")[-1] < 0.005
    assert other.path("l_wrist") == pytest.approx(alone.play(seconds=3).path("l_wrist"), abs=1e-9)
    other.assert_clean()
