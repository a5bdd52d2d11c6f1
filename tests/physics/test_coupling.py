"""The balanced body answers to its own gestures, and what BML aims stays exact."""

import subprocess
import sys
from itertools import cycle

import numpy as np
import pytest
from physics.bodies import FEET, RAISED, SWING, animation, controller, standing, strayed
from scipy.spatial.transform import Rotation
from stage import Stage, block, eye_error, finger_error, forward

from realizer import step_all
from realizer.physics import newton_euler
from realizer.physics.masses import mass_model
from realizer.physics.pose_sample import PoseSample

pytestmark = pytest.mark.together

FRAME = 1 / 60
TARGET = np.array([1, 1.2, 1.5])


@pytest.mark.parametrize("height", [None, 1.5, 2.0])
def test_a_vigorous_swing_sways_the_pelvis_on_feet_that_stay(height):
    stage = standing(height).play(block(SWING), seconds=7)
    assert 0.005 < np.ptp(stage.path("HumanoidRoot"), axis=0).max() < 0.05
    assert strayed(stage, *FEET).max() < 0.001
    assert strayed(stage, "HumanoidRoot")[-1] < 0.001
    stage.assert_clean()
    stage.assert_smooth()


def test_without_physics_it_does_not():
    stage = Stage().play(block(SWING))
    assert strayed(stage, "HumanoidRoot").max() < 0.001
    assert {frame.physical for frame in stage.frames} == {frozenset()}


def test_a_body_that_is_left_alone_stands_exactly_in_its_rest_pose():
    last = standing().play(seconds=1).frames[-1]
    assert last.physical == {"legs", "spine"}
    assert last.rotations == pytest.approx(Stage().step().frames["default"].rotations, abs=1e-6)


def test_the_hips_go_back_to_balance_a_bow():
    bow = block(animation('start="0" end="4"', vl5="0.7; 0; 0"))
    assert -0.15 < standing().play(bow, seconds=3.5).path("HumanoidRoot")[[0, -1], 2] @ [-1, 1] < -0.04


def test_the_wrench_of_each_branch_is_the_rate_of_change_of_its_momentum():
    motion = animation(
        'start="0" end="3" ',
        vl5="0.3 * sin(6 * pi * t); 0.2 * sin(4 * pi * t); 0",
        skullbase="0.3 * sin(10 * pi * t); 0.5 * sin(6 * pi * t); 0",
        l_knee="0.5 + 0.4 * sin(6 * pi * t); 0; 0",
        r_knee="0.5 + 0.4 * sin(6 * pi * t); 0; 0",
        l_shoulder="-0.8 + 0.6 * sin(8 * pi * t); 0.4 * cos(6 * pi * t); 0.6",
        l_elbow="-1 + 0.5 * cos(8 * pi * t); 0; 0",
        r_shoulder="-0.5; 0; -0.9 + 0.5 * sin(6 * pi * t)",
        r_wrist="0; sin(10 * pi * t); 0.5 * cos(8 * pi * t)",
    )
    stage = Stage(fps=240).play(block(motion), seconds=2.5)
    frames, step = stage.frames[240:], 1 / 240
    segments, roots = mass_model(stage.skeleton()).segments, np.array([frame.root for frame in frames])
    inner, reactions = slice(8, -8), []
    bodies = [newton_euler.Branches(stage.skeleton()) for _ in range(4)]  # Each sees 60 frames a second.
    for frame, branches in zip(frames[4:-4], cycle(bodies)):
        newton_euler.react([branches], [PoseSample(frame.root, frame.rotations)])
        reactions.append(np.array([branches.forces, branches.torques]))
    forces, torques = np.swapaxes(reactions[8:], 0, 1)

    for index, branch in enumerate(newton_euler.BRANCHES):
        momentum, angular = 0, 0
        for joint in branch:
            segment, turn = segments[joint], Rotation.from_quat([frame.orientation(joint) for frame in frames])
            centre = np.array([frame.position(joint) for frame in frames]) + turn.apply(segment.centre)
            own = segment.mass * np.gradient(centre, step, axis=0)
            spin = np.pad((turn[:-2].inv() * turn[2:]).as_rotvec() / (2 * step), ((1, 1), (0, 0)))
            momentum, angular = momentum + own, angular + np.cross(centre, own) + turn.apply(segment.inertia * spin)
        # Over the same 60th of a second: a baked track bends slightly at each of its samples.
        force, torque = (-(rate[10:-6] - rate[6:-10]) / FRAME for rate in (momentum, angular))
        torque -= np.cross(roots[inner], force)
        for ours, oracle in ((forces, force), (torques, torque)):
            assert np.linalg.norm(ours[:, index] - oracle) < 0.02 * np.linalg.norm(oracle)


def test_the_segments_weigh_what_a_person_of_that_height_does():
    for height in (1.5, 2.0):
        mass = sum(segment.mass for segment in mass_model(standing(height).skeleton()).segments.values())
        assert 20 < mass / height**2 < 26


def test_gaze_and_pointing_stay_on_target_through_a_push():
    aims = '<pointing id="p" target="bluebox" stroke="1"/><gaze id="z" target="bluebox" ready="0.6" relax="2"/>'
    stage = standing().play(block(aims + SWING), seconds=0.7)
    stage.push((0, 0, -40))
    stage.play()
    assert abs(forward(stage.frame_at(1), "vt1")[1]) > 0.1
    assert max(eye_error(frame, TARGET) for frame in stage.frames_between(0.6, 2)) < 1
    assert finger_error(stage.frame_at(1), TARGET, "l") < 5
    stage.assert_smooth()


@pytest.mark.parametrize("timing", ['stroke="1.013"', 'start="0" end="1"', 'start="0" end="6"', 'end="0.5"'])
@pytest.mark.parametrize("mode", ["RIGHT_HAND", "BOTH_HANDS"])
def test_a_beat_and_a_nod_are_lowest_at_their_strokes(mode, timing):
    behaviors = f'<gesture id="g" lexeme="BEAT" mode="{mode}" {timing}/><head id="n" lexeme="NOD" stroke="g:stroke"/>'
    stage = standing().play(block(behaviors))
    pitch = np.array([forward(frame, "skullbase")[1] for frame in stage.frames])
    for id, heights in (("g", stage.path("r_wrist")[:, 1]), ("n", pitch)):
        inside = (stage.times >= stage.at(f"bml1:{id}:ready")) & (stage.times <= stage.at(f"bml1:{id}:relax"))
        assert abs(stage.times[inside][heights[inside].argmin()] - stage.at(f"bml1:{id}:stroke")) <= FRAME
    stage.assert_smooth()


def test_the_legs_are_handed_over_for_sitting_and_taken_back():
    shifts = '<postureShift id="{}" start="{}"><stance type="{}"/></postureShift>'
    bml = block(SWING + shifts.format("down", 0.5, "SITTING") + shifts.format("up", 2.5, "STANDING"))
    stage, kinematic = standing().play(bml, seconds=6), Stage().play(bml, seconds=6)
    assert [stage.frame_at(time).physical for time in (0.4, 2.2, 5)] == [
        {"legs", "spine"},
        {"spine"},
        {"legs", "spine"},
    ]
    assert stage.frame_at(2.4).position("l_knee") == pytest.approx(kinematic.frame_at(2.4).position("l_knee"), abs=1e-4)
    sway = stage.path("HumanoidRoot") - kinematic.path("HumanoidRoot")
    assert np.linalg.norm(np.diff(sway, n=2, axis=0), axis=1).max() * 60 < 0.05
    assert np.abs(stage.path("l_ankle") - kinematic.path("l_ankle")).max() < 0.005


BUSY = block(SWING + RAISED + controller("leftarmhang", 'start="1.51" end="3.2"'))


def test_the_frame_rate_does_not_change_the_motion():
    slow, usual, fast = (standing(fps=fps).play(BUSY, seconds=4).path("l_wrist") for fps in (20, 60, 120))
    assert slow == pytest.approx(usual[2::3], abs=1e-6)
    assert fast[1::2] == pytest.approx(usual, abs=1e-6)


@pytest.mark.alone
def test_the_same_seed_gives_the_same_frames_alone_or_among_others():
    alone = standing(seed=3, idle=True).play(BUSY, seconds=2.5).frames[-1]
    worlds = [standing(height, seed=3, idle=True).realizer for height in (2.0, None, 1.5)]
    for world in worlds:
        world.perform(BUSY)
    together = [step_all(worlds) for _ in range(150)][-1][1].frames["default"]
    assert together.rotations == pytest.approx(alone.rotations, abs=1e-9)
    assert np.array_equal(standing(seed=3, idle=True).play(BUSY, seconds=2.5).frames[-1].rotations, alone.rotations)


def test_pybullet_is_imported_when_it_is_first_needed_and_prints_nothing():
    script = (
        "import sys; from realizer import Realizer\n"
        "Realizer(physics=False).step(); assert 'pybullet' not in sys.modules\n"
        "r = Realizer(); r.push((0, 0, 9)); list(r.run(0.2)); assert 'pybullet' in sys.modules"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def lowered(then):
    return standing().play(block(controller("BalanceController", pelvisheight=0.65) + then), seconds=4.5)


def test_sitting_down_from_a_crouch_does_not_sink_through_the_seat():
    sit = '<postureShift id="p" start="2"><stance type="SITTING"/></postureShift>'
    heights = lowered(sit).path("HumanoidRoot")[:, 1]
    assert heights.min() > heights[-1] - 0.05


def test_walking_off_from_a_crouch_does_not_jolt():
    root = lowered('<locomotion id="w" start="2" target="0,2"/>').path("HumanoidRoot")
    assert np.linalg.norm(np.diff(root, n=2, axis=0), axis=1).max() * 60 < 0.5


def test_both_feet_stay_in_a_crouch_while_a_gesture_turns_the_hips():
    twist = '<gesture id="g" lexeme="TWIST" start="0.5"/>'
    stage = standing().play(block(controller("BalanceController", pelvisheight=0.65) + twist), seconds=2.5)
    assert strayed(stage, *FEET).max() < 0.005
