"""What MURML's keyframes do to the body and the face."""

import numpy as np
import pytest
from murml import (
    AHEAD,
    AT_HIGH,
    AT_LOW,
    HIGH,
    LEFT,
    LOW,
    RISE,
    UP,
    at,
    description,
    gesture,
    keyframes,
    lasts,
    off,
    parallel,
    played,
    sequence,
    static,
    stretched,
    upper_arm,
    wrist,
)
from pytest import approx
from stage import GESTURE, Stage, block, degrees_between, forward, ms

from realizer.body.joint_limits import past_limits


def test_keyframes_are_reached_at_their_times_and_phases_follow_each_other():
    phases = {0.6: "(l_shoulder 3 60 0 0)", 1.2: "Humanoid (L_Shoulder 3 20 0 0)"}, {0.8: "(l_shoulder 3 0 -90 0)"}
    stage = played(keyframes(*phases, attributes='easescale="0"'))
    assert [stage.at(f"bml1:g:{point}") for point in GESTURE[:-1]] == ms([0, 0.6, 0.6, 0.6, 2, 2])
    for time, direction in {0.6: (0.866, -0.5, 0), 1.2: (0.342, -0.94, 0), 2: AHEAD}.items():
        frame = stage.frame_at(time)
        assert degrees_between(upper_arm(frame, "l"), direction) < 8


def test_the_ease_hurries_the_middle_but_makes_no_movement_smaller():
    slow = {1: "(vt6 3 0 0 10)", 2: "(vt6 3 0 0 0)", 4: "(vt6 3 0 0 10)"}
    # 1 / (1 + e^(-6 (t - 0.5))) + (2 t - 1) / (1 + e^3) is a quarter at t = 0.331.
    assert lasts(played(keyframes(slow, attributes='easescale="6"')), "start", "ready") == approx(4 * 0.331, abs=0.01)
    fast = {0.5 * n: f"(l_shoulder 3 {100 * (n % 2)} 0 0)" for n in range(1, 5)}
    stage = played(keyframes(fast, attributes='easescale="10"'))
    assert degrees_between(upper_arm(stage.frame_at(1.5), "l"), -UP) > 90


def test_with_no_start_frame_the_preparation_is_made():
    stage = played(
        keyframes({5: "(r_elbow 3 0 -90 0)", 6: "(r_elbow 3 0 -40 0)"}, attributes='dont_insert_startframe="true"')
    )
    assert lasts(stage, "start", "ready") < 1
    assert lasts(stage) == ms(1)


def test_keyframes_stay_within_the_limits():
    stage = played(keyframes({1: "(r_wrist 3 170 0 0) (r_elbow 3 0 -175 0) (vc4 3 0 0 120) (r_shoulder 3 -40 0 0)"}))
    assert max(past.max() for past in past_limits(np.array([f.rotations for f in stage.frames])).values()) < 0.01


def test_aces_arms_bend_forward_and_twist_by_their_yaw():
    raised = "(r_shoulder 3 -90 0 {}) (r_elbow 3 0 90 0) (rh_p_joint1 3 80 0 0) (rh_p_joint2 3 90 0 0)"
    stage = played(keyframes({1: raised.format(0), 2: raised.format(80)}, attributes='easescale="0"'))
    for time, direction in {1: AHEAD, 2: UP}.items():
        frame = stage.frame_at(time)
        assert degrees_between(frame.position("r_wrist") - frame.position("r_elbow"), direction) < 20
        assert "index" not in stretched(frame)


@pytest.mark.parametrize("more", ["(r_elbow 3 0 2 0)", "(r_elbow 3 0 -40 0) (le_eye 3 0 0 0)"])
def test_an_arm_in_h_anims_axes_is_not_taken_for_aces(more):
    assert wrist(at(played(keyframes({1: f"(r_shoulder 3 0 -70 0) {more}"})), "stroke"))[2] > 0.3


def test_an_arm_goes_overhead_by_the_front():
    stage = played(keyframes({0.5: "(r_shoulder 3 -10 0 0)", 2: "(r_shoulder 3 -10 -181 0)"}))
    assert wrist(at(stage, "stroke", 0.75))[2] > 0.3


def test_a_name_waits_until_the_frame_before_its_first():
    frames = {1: "(r_elbow 3 0 -40 0)", 2: "(r_elbow 3 0 -90 0)", 3: "(l_shoulder 3 90 0 0) (jawOpen 1 100)"}
    stage = played(keyframes(frames, attributes='easescale="0"'))
    assert degrees_between(upper_arm(stage.frame_at(2), "l"), -UP) < 15
    assert degrees_between(upper_arm(stage.frame_at(3), "l"), LEFT) < 15
    assert [stage.frame_at(time).face.get("jawOpen", 0) for time in (2, 3)] == approx([0, 1], abs=0.02)


@pytest.mark.parametrize("beside", ["", RISE], ids=["alone", "beside an arm"])
def test_head_and_face_are_repeated_and_mirrored(beside):
    frames = keyframes({0.5: "(vc2 3 0 12 0) (eyeBlinkLeft 1 100)", 1: "(vc2 3 0 0 0) (eyeBlinkLeft 1 0)"})
    asked = '<bmlt:parameter name="repetition" value="3"/><bmlt:parameter name="mirror" value="true"/>'
    stage = Stage().play(block(f'<murmlgesture id="g">{asked}{description(parallel(frames, beside))}</murmlgesture>'))
    stage.assert_clean()
    stage.assert_smooth()
    down = (
        np.array([forward(frame, "skullbase")[1] for frame in stage.frames])
        < forward(stage.frames[0], "skullbase")[1] - 0.17
    )
    shut = np.array([frame.face.get("eyeBlinkRight", 0) > 0.85 for frame in stage.frames])
    assert [(seen[1:] & ~seen[:-1]).sum() for seen in (down, shut)] == [3, 3]


def test_keyframes_and_slots_take_turns_on_one_arm():
    aside = keyframes({0.8: "(r_shoulder 3 -90 0 0) (r_elbow 3 0 0 0)"})
    stage = played(sequence(static(at=LOW), aside, static(at=HIGH)))
    assert max(off(at(stage, "stroke"), AT_LOW), off(at(stage, "strokeEnd"), AT_HIGH)) < 0.01
    assert degrees_between(upper_arm(at(stage, "stroke", 0.8), "r"), -LEFT) < 20


def test_a_nod_is_added_to_a_gaze():
    stage = Stage()
    stage.set_target("her", (2, 1.65, 2))
    nod = gesture(keyframes({0.3: "(vc2 3 0 10 0)", 0.6: "(vc2 3 0 0 0)"}), 'id="g" start="2"')
    stage.play(block(f'<gazeShift id="look" target="her"/>{nod}')).assert_clean()
    assert degrees_between(*(forward(at(stage, point), "skullbase") for point in ("start", "stroke"))) == approx(
        10, abs=1
    )


def test_a_face_has_morphs_in_percent_and_muscles_up_to_one():
    full = "(jawOpen 1 60) (MUSCLE_BRAUE_LINKS -0.8) (MUSCLE_BRAUE_RECHTS 0.5) (AU12 3 100 0 0)"
    none = "(jawOpen 1 0) (MUSCLE_BRAUE_LINKS 0) (MUSCLE_BRAUE_RECHTS 0) (AU12 0)"
    stage = played(keyframes({1: full, 2: none}), element="murmlface")
    assert [stage.at(f"bml1:g:{point}") for point in ("start", "attackPeak", "relax", "end")] == ms([0, 0.2, 1.8, 2])
    face = stage.frame_at(1).face
    assert [face[shape] for shape in ("jawOpen", "browDownLeft", "browOuterUpRight")] == approx(
        [0.6, 0.8, 0.5], abs=0.01
    )
    assert face["mouthSmileLeft"] > 0.5
    assert max(stage.frame_at(time).face.get("jawOpen", 0) for time in (0, 2)) < 0.01


def test_one_gesture_has_slots_a_neck_and_a_face():
    frames = keyframes({0.7: "(vc2 3 0 0 20) (jawOpen 1 50)", 1.2: "(vc2 3 0 0 0) (jawOpen 1 0)"})
    stage = played(parallel(RISE, frames))
    first, last = at(stage, "stroke"), at(stage, "strokeEnd")
    assert max(off(first, AT_LOW), off(last, AT_HIGH)) < 0.01
    assert (first.face["jawOpen"], last.face.get("jawOpen", 0)) == approx((0.5, 0), abs=0.02)
    assert degrees_between(forward(first, "skullbase"), forward(last, "skullbase")) == approx(20, abs=1)
