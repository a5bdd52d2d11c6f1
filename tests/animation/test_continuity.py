"""Nothing flips or jumps, with the default settings: idle life and physics are on."""

import random
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from stage import Stage, block, eye_error, forward, path_of, speech

from benchmarks import sweep
from benchmarks.continuity import breaches, peaks
from realizer import BmlError
from realizer.body import quaternion as quat
from realizer.body.face import SHAPES
from realizer.body.joint_limits import past_limits
from realizer.body.joints import INDEX
from realizer.motion.inspection import inspect_frames

pytestmark = pytest.mark.together

BEHIND = "0,1.6,-3"


def lively(**options):
    return Stage(idle=True, physics=True, **options)


def arms(lexeme):
    return f'<postureShift id="p"><pose part="ARMS" lexeme="{lexeme}"/></postureShift>'


def stance(name):
    return f'<postureShift id="p"><stance type="{name}"/></postureShift>'


def head_yaws(frames):
    """To the left [degrees]."""
    return np.degrees([np.arctan2(*forward(frame, "skullbase")[::2]) for frame in frames])


def assert_shoulders_in_range(stage):
    past = past_limits(np.array([frame.rotations for frame in stage.frames]))
    assert max(past["l_shoulder"].max(), past["r_shoulder"].max()) < np.radians(10)


@pytest.mark.alone
def test_a_sample_of_the_sweep_has_no_jump():
    chance = random.Random(0)
    cases = chance.sample(sweep.gesture_cases(), 20) + chance.sample(sweep.aiming_cases(), 20)
    found = sweep.sweep(cases)
    assert sorted(case for case, _ in found) == sorted(cases)
    assert [(case, breach) for case, own in found for breach in breaches(own)] == []
    assert min(own["speed"].value for case, own in found if "gesture" in case.behaviors) > 0.05


def turned(frame, joint, degrees):
    rotations = frame.rotations.copy()
    rotations[INDEX[joint]] = quat.multiply(rotations[INDEX[joint]], quat.about(quat.Y, np.radians(degrees)))
    return replace(frame, rotations=rotations)


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda frame: turned(frame, "skullbase", 30), "skullbase"),
        (lambda frame: turned(frame, "r_wrist", 30), "r_wrist"),
        (lambda frame: turned(frame, "l_index2", 60), "l_index2"),
        (lambda frame: turned(frame, "vt6", 8), "wrist's velocity"),
        (lambda frame: turned(frame, "vc4", np.nan), "vc4"),
        (lambda frame: replace(frame, weights=0.7 * (np.array(SHAPES) == "mouthFunnel")), "mouthFunnel"),
        (lambda frame: replace(frame, root=np.add(frame.root, [0.012, 0, 0])), "slide"),
        (lambda frame: replace(frame, root=np.add(frame.root, [0, -0.012, 0])), "depth"),
    ],
)
def test_the_check_finds_each_kind_of_jump(spoil, named):
    rest = Stage().play(seconds=0.05).frames[-1]
    (breach,) = breaches(peaks([rest, rest, spoil(rest), spoil(rest)]))
    assert named in breach


@pytest.mark.parametrize(
    ("posture", "behavior"),
    [
        *(("ARMS_BEHIND", f'gesture lexeme="{lexeme}"') for lexeme in ("RAISE_HAND", "CHEER", "ARM_RAISE")),
        *((posture, 'gesture lexeme="SQUAT"') for posture in ("ARMS_AKIMBO", "ARMS_CROSSED")),
        ("ARMS_AKIMBO", 'pointing target="0,3,0.3"'),
        ("ARMS_BEHIND", 'pointing target="-2,1.5,-2"'),
    ],
)
def test_an_arm_keeps_its_way_round_from_a_posture(posture, behavior):
    stage = lively().play(block(f'{arms(posture)}<{behavior} id="g" start="1"/>'))
    stage.assert_smooth()
    assert_shoulders_in_range(stage)


@pytest.mark.parametrize("behavior", ['gesture lexeme="BEAT"', 'gesture lexeme="CHEER"', 'pointing target="camera"'])
def test_a_hand_comes_from_behind_the_back_round_the_body(behavior):
    stage = lively().play(block(f'{arms("ARMS_BEHIND")}<{behavior} id="g" mode="BOTH_HANDS" start="p:end"/>'))
    assert [fault.message for fault in inspect_frames(stage.frames) if fault.kind == "inside"] == []
    stage.assert_smooth()


def test_an_arm_that_is_broken_off_goes_back_within_its_range():
    stage = lively().play(block(arms("ARMS_BEHIND")))
    stage.play(block('<pointing id="g" target="0,3,0.3" relax="5"/>', "bml2"), seconds=1.3).interrupt()
    stage.play(seconds=1.3).assert_smooth()
    assert_shoulders_in_range(stage)


@pytest.mark.parametrize("lexeme", ["BOW", "TWIST", "SIDE_BEND"])
@pytest.mark.parametrize("legs", ["LEGS_OPEN", "LEGS_CROSSED"])
def test_a_gesture_moves_the_hips_over_the_feet_of_a_posture(legs, lexeme):
    pose = f'<postureShift id="p"><pose part="LEGS" lexeme="{legs}"/></postureShift>'
    stage = lively().play(block(f'{pose}<gesture id="g" lexeme="{lexeme}" start="p:end"/>'))
    stage.assert_clean()
    stage.assert_smooth()
    held, stroke = (stage.frame_at(stage.at(point)) for point in ("bml1:p:end", "bml1:g:stroke"))
    assert max(np.linalg.norm(stroke.position(hip) - held.position(hip)) for hip in ("l_hip", "r_hip")) > 0.02


def test_one_who_sits_bows_without_getting_up():
    stage = lively().play(block(f'{stance("SITTING")}<gesture id="g" lexeme="BOW" start="p:end"/>'))
    seated = stage.frames_between(stage.at("bml1:p:end"), stage.time)
    assert np.ptp([frame.root[1] for frame in seated]) < 0.01
    assert np.ptp(path_of(seated, "skullbase")[:, 2]) > 0.08


def test_a_posture_begins_beneath_a_gesture_with_a_short_retraction():
    later = arms("ARMS_AKIMBO").replace('id="p"', 'id="p" start="0.6"')
    lively().play(block(f'<gesture id="g" lexeme="SQUAT"/>{later}')).assert_smooth()


@pytest.mark.parametrize(("posture", "target"), [("RELAXED", "0,3,0"), ("AFRAID", "0,4.385,0.304")])
@pytest.mark.parametrize("seed", range(2))
def test_arms_that_point_straight_up_hold_still_while_the_trunk_sways(posture, target, seed):
    shift = f'<postureShift id="s"><pose part="WHOLEBODY" lexeme="{posture}"/></postureShift>'
    point = f'<pointing id="p" target="{target}" mode="BOTH_HANDS" start="s:end" relax="4"/>'
    lively(seed=seed).play(block(shift + point)).assert_smooth()


@pytest.mark.parametrize("target", ["-0.74,7.4,-7.9", "0,1.9,-3", "-1.95,1.22,-2.28", "0.19,1.42,0"])
def test_an_arm_points_behind_while_the_chest_turns_away(target):
    look = '<gaze id="z" target="-3,1.6,-1" influence="WAIST" start="0.5" relax="2"/>'
    stage = lively().play(block(f'<pointing id="p" target="{target}" mode="LEFT_HAND" relax="3"/>{look}'))
    stage.assert_smooth()
    assert_shoulders_in_range(stage)


@pytest.mark.parametrize("influence", ["NECK", "WAIST"])
@pytest.mark.parametrize("target", [BEHIND, "0.1,1.6,-3", "-0.1,1.6,-3"])
def test_a_gaze_straight_behind_picks_a_shoulder_and_stays(target, influence):
    stage = lively().play(block(f'<gazeShift id="z" target="{target}" influence="{influence}"/>'), seconds=4.5)
    stage.assert_smooth()
    side = -1 if target.startswith("-") else 1
    assert (side * head_yaws(stage.frames_between(stage.at("bml1:z:end"), 4.5))).min() > 65


def test_eyes_alone_keep_to_one_corner():
    stage = lively().play(block(f'<gazeShift id="z" target="{BEHIND}" influence="EYES"/>'), seconds=4.5)
    assert min(forward(frame, "l_eyeball_joint")[0] for frame in stage.frames[30:]) > 0.5


def test_the_head_changes_shoulders_only_for_a_target_that_is_well_past_behind():
    stage = lively()
    stage.set_target("it", (0.1, 1.6, -3))
    stage.play(block('<gazeShift id="z" target="it"/>'))
    for step in range(20):
        stage.set_target("it", (0.1 * (-1) ** step, 1.6, -3))
        assert head_yaws(stage.play(seconds=0.05).frames[-1:]) > 65
    stage.set_target("it", (-2, 1.6, -3))
    assert head_yaws(stage.play(seconds=1.2).frames[-1:]) < -65
    stage.assert_smooth()


@pytest.mark.parametrize("target", ["0,3,0.08", "0,0,0.08", BEHIND, "camera"])
@pytest.mark.parametrize("lexeme", ["TWIST", "FORWARD_BEND"])
def test_a_gaze_holds_while_the_trunk_turns_under_it(target, lexeme):
    look = f'<gazeShift id="z" target="{target}" influence="WAIST"/>'
    lively().play(block(f'{look}<gesture id="g" lexeme="{lexeme}" start="0.5"/>')).assert_smooth()


@pytest.mark.parametrize(("target", "goal"), [(BEHIND, "0,-2"), (BEHIND, "1,1"), ("0,0,0", "0,1.5")])
def test_a_walk_takes_the_head_from_a_gaze_behind(target, goal):
    look = f'<gazeShift id="z" target="{target}" influence="WAIST"/>'
    lively().play(block(f'{look}<locomotion id="l" target="{goal}" start="z:end+0.5"/>')).assert_smooth()


def test_a_walker_looks_back_at_the_camera_and_returns():
    stage = lively().play(block('<locomotion id="l" target="0,-1.5"/>'))
    stage.play(block('<gazeShift id="z" target="camera"/><locomotion id="l" target="0,0" start="z:end"/>', "bml2"))
    stage.assert_smooth()
    assert eye_error(stage.frames[-1], np.array([0, stage.skeleton().centre("l_eyeball_joint")[1], 1.5])) < 1


def test_a_gaze_that_a_walker_lets_go_still_replaces_the_one_before():
    looks = '<gazeShift id="a" target="bluebox" influence="WAIST"/><gazeShift id="b" target="1,1,-2" start="1.5"/>'
    lively().play(block(f'{looks}<locomotion id="l" target="0,3"/>')).assert_smooth()


def test_someone_who_stands_behind_is_looked_at():
    stage = lively()
    stage.add_character("other", position=(1.2, 0, -2))
    stage.play(block('<gazeShift id="z" target="other" influence="WAIST"/>'))
    other = stage.ticks[-1].frames["other"]
    assert eye_error(stage.frames[-1], (other.position("l_eyeball_joint") + other.position("r_eyeball_joint")) / 2) < 1
    stage.assert_smooth()


def test_a_run_out_of_a_crouch_is_broken_off():
    stage = lively().play(block(stance("CROUCHING")), seconds=35 / 60)
    stage.play(block('<locomotion id="l" target="-1,2" manner="RUN"/>', "bml2"), seconds=35 / 60).interrupt()
    stage.play(seconds=2).assert_smooth()


def test_a_walk_begins_while_one_stance_replaces_another():
    stage = lively().play(block(stance("SITTING")), seconds=0.6).play(block(stance("CROUCHING"), "bml2"), seconds=1)
    stage.play(block('<locomotion id="l" target="2,-1" manner="RUN"/>', "bml3"), seconds=2).assert_smooth()


def test_one_who_gets_up_from_the_floor_walks_straight():
    stage = lively().play(block(stance("LYING") + '<locomotion id="l" target="0,1" start="p:end"/>'))
    stage.assert_clean()
    assert max(abs(frame.root[0]) for frame in stage.frames) < 0.1
    stage.assert_smooth()


def test_a_walk_begins_while_a_gesture_bends_the_hips():
    bend = '<gesture id="g" lexeme="FORWARD_BEND"/>'
    lively().play(block(f'{bend}<locomotion id="l" target="2,2" start="2.5"/>'), seconds=4).assert_smooth()


@pytest.mark.parametrize("seed", range(6))
def test_no_face_weight_jumps_under_speech_expressions_and_interruptions(seed):
    stage, chance = lively(seed=seed), random.Random(seed)
    for number in range(10):
        face = f'lexeme="{chance.choice(["KISS", "POUT", "SHUSH", "YAWN", "SURPRISED"])}" amount="1"'
        choices = {
            speech("Boom, a poor mop. Who moved my blue book?"): 3,
            f'<faceLexeme id="f" {face} start="0" attackPeak="0" end="2"/>': 4,
            f'<faceShift id="f"><lexeme {face}/></faceShift>': 2,
            None: 1,
        }
        (behavior,) = chance.choices([*choices], [*choices.values()])
        if behavior is None:
            stage.interrupt()
        else:
            with suppress(BmlError):  # The voice is in use.
                stage.perform(block(behavior, f"b{number}"))
        stage.play(seconds=chance.randint(1, 25) / 60)
    stage.assert_smooth()


@pytest.mark.parametrize(
    ("posture", "behavior"),
    [
        ('<gesture id="t" lexeme="THINKING" stroke="1"/>', '<gesture id="g" lexeme="ME" stroke="1.8"/>'),
        (stance("CROUCHING"), '<gesture id="g" lexeme="THINKING" start="2"/>'),
        (stance("CROUCHING"), '<gesture id="g" lexeme="BEAT_LIFT" mode="LEFT_HAND" start="2"/>'),
        (stance("CROUCHING"), '<posture id="g" start="0.4"><pose part="ARMS" lexeme="HANDS_TOGETHER"/></posture>'),
        (arms("ARMS_CROSSED"), '<gesture id="g" lexeme="DRINK" mode="LEFT_HAND" start="2"/>'),
        (arms("TIRED").replace("ARMS", "WHOLEBODY"), '<gesture id="g" lexeme="SQUAT" start="2"/>'),
    ],
)
def test_a_hand_that_meets_a_knee_or_the_other_arm_on_its_way_does_not_jump(posture, behavior):
    lively().play(block(posture + behavior)).assert_smooth()


def test_a_transition_ends_in_a_walk():
    hang = '<bmlt:controller id="d" name="leftarmhang" end="1"/><bmlt:transition id="t" start="d:end" end="2"/>'
    stage = lively().play(block(hang), seconds=1.2)
    stage.play(block('<locomotion id="l" target="-1,2"/>', "bml2")).assert_smooth()


def test_speech_is_resumed_while_an_arm_is_taken_from_a_controller():
    hang = '<bmlt:controller id="d" name="leftarmhang" end="{}"/>'
    stage = lively().play(block(hang.format(1) + '<bmlt:transition id="t" start="d:end" end="2"/>'), seconds=0)
    stage.play(block('<pointing id="p" target="2,1,2"/>', "bml2", 'composition="APPEND"'), seconds=0.6)
    stage.play(block(hang.format(2), "bml3"), seconds=0).say("This is certainly another important sentence, you know.")
    stage.play(seconds=0.6).pause()
    stage.play(seconds=1).resume()
    stage.play(seconds=2).assert_smooth()
