"""From whatever the body is doing to what is predicted for it."""

import numpy as np
import pytest
from physics.bodies import RAISED, animation, controller, degrees_apart, parameters, standing, turns
from stage import Stage, block, forward

pytestmark = pytest.mark.together

ARM = ("l_shoulder", "l_elbow", "l_wrist")
CLASSES = ["SlerpTransition", "HermiteSplinePhysicalTransition"]
SWINGING = RAISED + controller("leftarmhang", 'start="1.5" end="2"')


def transition(kind, timing, **values):
    return f'<bmlt:transition id="t" class="{kind}" {timing}>{parameters(**values)}</bmlt:transition>'


def lifting(start):
    """From a pose far from rest, at 2 rad/s."""
    timing = f'start="{start}" end="{start}+0.5"' if isinstance(start, str) else f'start="{start}" end="{start + 0.5}"'
    return animation(timing, "q", l_shoulder="-1 - t; 0; 0.4", l_elbow="-0.8; 0; 0", l_wrist="0; -0.5; 0")


def assert_at_the_start_of_lifting(frame):
    wanted = {"l_shoulder": (0, -1, 0.4), "l_elbow": (0, -0.8, 0), "l_wrist": (-0.5, 0, 0)}
    for joint, angles in wanted.items():
        assert turns([frame], joint).as_euler("YXZ")[0] == pytest.approx(angles, abs=np.radians(0.5))


def shoulder_speed(stage, time):
    before, after = (turns([stage.frame_at(time + step / 60)], "l_shoulder") for step in (-1, 0))
    return (after * before.inv()).magnitude()[0] * 60


@pytest.mark.parametrize("kind", CLASSES)
@pytest.mark.parametrize("joints", [{"joints": " ".join(ARM)}, {}], ids=["named", "found"])
def test_it_goes_from_a_swinging_arm_to_the_pose_that_follows(kind, joints):
    stage = standing().play(block(SWINGING + transition(kind, 'start="c:end" end="q:start"', **joints) + lifting(2.6)))
    assert_at_the_start_of_lifting(stage.frame_at(2.6))
    assert shoulder_speed(stage, 2.6) == pytest.approx(0 if kind == "SlerpTransition" else 2, abs=0.5)
    assert shoulder_speed(stage, 2 + 1 / 60) == pytest.approx(shoulder_speed(stage, 2), rel=0.15)
    stage.assert_clean()
    stage.assert_smooth()


def test_a_slerp_from_rest_stays_on_the_arc_and_lets_a_nod_through():
    turned = animation('start="1" end="2"', "q", skullbase="0; 0.8; 0")
    slerp = transition("SlerpTransition", 'start="0" end="q:start"', joints="skullbase vc4")
    angles = turns(Stage().play(block(slerp + turned), seconds=1).frames, "skullbase").as_rotvec()
    assert angles[[29, 59]] == pytest.approx(np.array([[0, 0.4, 0], [0, 0.8, 0]]), abs=1e-3)
    nodding = Stage().play(block(slerp + turned + '<head id="n" lexeme="NOD" stroke="0.5"/>'))
    assert forward(nodding.frame_at(0.5), "skullbase")[1] < -0.1


@pytest.mark.parametrize("kind", CLASSES)
@pytest.mark.parametrize(("first", "then"), [(2.6, 3.1), (3.4, 2.8), (None, 3.2)])
def test_it_aims_again_when_its_end_moves(kind, first, then):
    stage = Stage()  # A swaying trunk would add its own turn of the shoulder to the pose aimed at.
    stage.anticipate("drum", {"one": first})
    bml = SWINGING + transition(kind, 'start="c:end" end="drum:one"', joints=" ".join(ARM)) + lifting("drum:one")
    stage.play(block(bml), seconds=2.3)
    stage.anticipate("drum", {"one": then})
    assert_at_the_start_of_lifting(stage.play().frame_at(then))
    stage.assert_clean()
    stage.assert_smooth()


def test_it_aims_again_when_the_motion_that_it_joins_is_retimed():
    def performed(behaviors):
        stage = Stage()
        stage.anticipate("drum", {"last": 4})
        moving = animation('start="0" end="drum:last"', l_shoulder="-2 * t; 0; 0.4", l_elbow="-1; 0; 0")
        stage.play(block(moving + behaviors), seconds=2.2)
        stage.anticipate("drum", {"last": 3.2})
        return stage.play()

    joining = controller("leftarmhang", 'start="1" end="2"') + transition(CLASSES[1], 'start="2" end="2.8"')
    stage, undisturbed = performed(joining), performed("")
    assert degrees_apart(stage.frame_at(1.9), undisturbed.frame_at(1.9), ARM) > 30
    for time in (2.8, 2.9):
        assert degrees_apart(stage.frame_at(time), undisturbed.frame_at(time), ARM) < 1
    stage.assert_smooth()


@pytest.mark.parametrize("lasts", [0, 0.01, 0.1])
def test_one_that_is_too_short_arrives_late_rather_than_jump(lasts):
    stage = standing().play(block(SWINGING + transition(CLASSES[1], 'start="2" end="q:start"') + lifting(2 + lasts)))
    stage.assert_smooth()


def test_an_interruption_in_the_middle_brings_the_arm_to_rest():
    stage = standing().play(block(SWINGING + transition(CLASSES[1], 'start="2" end="2.6"') + lifting(2.6)), seconds=2.3)
    stage.interrupt()
    assert degrees_apart(stage.play().frames[-1], Stage().step().frames["default"], ARM) < 0.01
    stage.assert_smooth()
