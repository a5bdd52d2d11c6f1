"""BML's stances, parts and poses, with idle life and physics on."""

import numpy as np
import pytest
from stage import Stage, block, eye_error, finger_error

from benchmarks.continuity import breaches, peaks
from realizer import BmlError
from realizer.body.joint_limits import past_limits
from realizer.body.joints import ARM, EYES, INDEX, LEGS, NECK
from realizer.body.skeleton import forward_kinematics

pytestmark = pytest.mark.together

STANCES = ["STANDING", "SITTING", "LYING"]


def parts(text):
    """From `SITTING LEGS:LEGS_CROSSED`."""
    words = (word.rpartition(":") for word in text.split())
    return "".join(f'<pose part="{p}" lexeme="{name}"/>' if p else f'<stance type="{name}"/>' for p, _, name in words)


def shift(text, attributes="", id="p"):
    return f'<postureShift id="{id}" {attributes}>{parts(text)}</postureShift>'


def held(text, attributes="", id="p"):
    return f'<posture id="{id}" {attributes}>{parts(text)}</posture>'


def after(*bodies, lively=True):
    """A stage that has played each to its end, and the frame there."""
    stage, frames = Stage(idle=lively, physics=lively).play(seconds=0.05), []
    for body in bodies:
        frames.append(stage.play(block(body if "<" in body else shift(body))).frames[-1])
    return stage, frames


def assert_sound(stage, limits=True):
    """No warning, no jump, nothing in the floor, and no joint past its limits."""
    assert [warning for warning in stage.warnings if "one who lies" not in warning["message"]] == []
    frames = stage.frames
    rotations = np.array([frame.rotations for frame in frames])
    positions, _ = forward_kinematics(frames[0].skeleton.offsets, np.array([f.root for f in frames]), rotations)
    assert list(breaches(peaks(frames))) == []
    assert positions[..., 1].min() > 0
    if limits:
        assert {joint for joint, past in past_limits(rotations).items() if past.max() > np.radians(8)} == set()


def lies(frame):
    heights = [frame.position(joint)[1] for joint in ("skullbase", "l_hip", "r_ankle")]
    return max(heights) < 0.3 and frame.position("r_ankle")[2] - frame.position("skullbase")[2] > 1.3


def turned(a, b, joints):
    """The most that any of them differs [degrees]."""
    rows = [INDEX[joint] for joint in joints]
    return np.degrees(2 * np.arccos(min(np.abs(np.vecdot(a.rotations[rows], b.rotations[rows])).min(), 1)))


def test_lying_down_for_a_while_goes_by_way_of_sitting_on_the_floor():
    stage, (end,) = after(held("LYING"))
    assert_sound(stage)
    assert lies(stage.frame_at(stage.at("bml1:p:ready")))
    assert end.root == pytest.approx(stage.frames[0].root, abs=0.04)
    hips, head = stage.path("l_hip")[:, 1], stage.path("skullbase")[:, 1]
    assert (head - hips)[hips > 0.2].min() > 0.3


@pytest.mark.parametrize("other", ["STANDING", "SITTING"])
def test_a_shift_leads_to_the_floor_and_up_again_in_the_time_that_is_reported(other):
    stage, (before, down) = after(other, "LYING")
    stage.play(block(shift(other), id="up"))
    assert_sound(stage)
    assert lies(down)
    assert stage.frame_at(stage.at("up:p:end")).root == pytest.approx(before.root, abs=0.04)
    hips, head = stage.path("l_hip")[:, 1], stage.path("skullbase")[:, 1]
    assert (head - hips)[hips > 0.2].min() > 0.3


@pytest.mark.parametrize("stance", STANCES)
def test_the_legs_cross_open_and_return_in_the_stance_that_they_find(stance):
    stage, (plain, crossed, opened, neutral) = after(stance, "LEGS:LEGS_CROSSED", "LEGS:LEGS_OPEN", "LEGS:LEGS_NEUTRAL")
    assert_sound(stage)
    apart = [f.position("l_ankle")[0] - f.position("r_ankle")[0] for f in (plain, crossed)]
    assert apart[1] < 0 < apart[0]
    knees = [f.position("l_knee")[0] - f.position("r_knee")[0] for f in (plain, opened)]
    assert knees[1] > knees[0] + 0.05
    assert [f.root[1] for f in (crossed, opened)] == pytest.approx([plain.root[1]] * 2, abs=0.03)
    assert turned(neutral, plain, LEGS) < 3


@pytest.mark.parametrize("stance", STANCES)
def test_a_stance_with_crossed_legs_is_taken_and_left(stance):
    stage, _ = after(held(f"{stance} LEGS:LEGS_CROSSED ARMS:ARMS_CROSSED"))
    assert_sound(stage)
    there = stage.frame_at(stage.at("bml1:p:ready"))
    assert there.position("l_ankle")[0] < there.position("r_ankle")[0]


def test_the_foot_that_carries_stays_while_the_other_is_lifted_round_it():
    stage, _ = after("LEGS:LEGS_CROSSED", "STANDING", lively=False)
    left, right = stage.path("l_ankle"), stage.path("r_ankle")
    assert np.ptp(right, axis=0).max() < 0.01
    moves = np.linalg.norm(np.diff(left[:, [0, 2]], axis=0), axis=1) > 0.002
    assert left[1:][moves, 1].min() > left[0, 1] + 0.02
    assert np.linalg.norm(left - right, axis=1).min() > 0.12


@pytest.mark.parametrize(("part", "own", "other"), [("LEFT_ARM", "l", "r"), ("RIGHT_ARM", "r", "l")])
def test_one_arm_takes_its_half_of_a_pose(part, own, other):
    stage, (one, both) = after(f"{part}:ARMS_CROSSED", "ARMS:ARMS_CROSSED", lively=False)
    assert turned(one, both, ARM[own]) < 0.1
    assert turned(one, stage.frames[0], [*ARM[other], *LEGS]) < 0.1


@pytest.mark.parametrize(("part", "own", "other"), [("LEFT_LEG", "l", "r"), ("RIGHT_LEG", "r", "l")])
@pytest.mark.parametrize("lexeme", ["LEGS_OPEN", "LEGS_CROSSED"])
@pytest.mark.parametrize("stance", ["STANDING", "SITTING"])
def test_one_leg_moves_alone(part, own, other, lexeme, stance):
    stage, (plain, posed, back) = after(stance, f"{part}:{lexeme}", f"{part}:LEGS_NEUTRAL", lively=False)
    assert_sound(stage)
    outward = (posed.position(f"{own}_knee") - plain.position(f"{own}_knee"))[0] * (1 if own == "l" else -1)
    assert outward > 0.025 if lexeme == "LEGS_OPEN" else outward < -0.1
    for joint in (f"{other}_knee", f"{other}_ankle", "skullbase"):
        assert posed.position(joint) == pytest.approx(plain.position(joint), abs=0.002)
    assert turned(back, plain, LEGS) < 0.1


def test_the_two_sides_can_differ():
    stage, (mixed,) = after("LEFT_ARM:ARMS_AKIMBO RIGHT_ARM:ARMS_OPEN LEFT_LEG:LEGS_OPEN RIGHT_LEG:LEGS_NEUTRAL")
    assert_sound(stage)
    _, (akimbo, opened) = after("ARMS:ARMS_AKIMBO", "ARMS:ARMS_OPEN")
    assert max(turned(mixed, akimbo, ARM["l"]), turned(mixed, opened, ARM["r"])) < 3
    moved = [mixed.position(foot)[0] - stage.frames[0].position(foot)[0] for foot in ("l_ankle", "r_ankle")]
    assert moved == pytest.approx([0.06, 0], abs=0.015)


def test_the_head_leans_alone():
    stage, frames = after("HEAD:LEANING_FORWARD", "HEAD:LEANING_BACKWARD", "HEAD:HEAD_NEUTRAL", lively=False)
    rest = stage.frames[0]
    ahead = [frame.position(EYES[0])[2] - rest.position(EYES[0])[2] for frame in frames]
    assert ahead[0] > 0.02 > -0.02 > ahead[1]
    assert turned(frames[2], rest, NECK) < 0.1
    assert frames[0].position("l_wrist") == pytest.approx(rest.position("l_wrist"))


def test_the_whole_body_takes_the_poses_of_its_parts():
    _, (whole,) = after("WHOLEBODY:ARMS_AKIMBO WHOLEBODY:LEGS_CROSSED", lively=False)
    _, (named,) = after("ARMS:ARMS_AKIMBO LEGS:LEGS_CROSSED", lively=False)
    assert whole.rotations == pytest.approx(named.rotations)


@pytest.mark.parametrize(
    ("stance", "pose"),
    [("SITTING", "WHOLEBODY:RELAXED"), ("LYING", "WHOLEBODY:LEANING_BACKWARD"), ("LYING", "ARMS:ARMS_BEHIND")],
)
def test_a_pose_leaves_the_body_in_its_stance(stance, pose):
    stage, (plain, posed) = after(stance, pose)
    assert_sound(stage)
    assert posed.root == pytest.approx(plain.root, abs=0.01)


def test_a_pose_that_is_not_made_for_the_stance_says_so():
    with pytest.raises(BmlError, match="LEGS_CROSSED is not made for the stance CROUCHING"):
        after("CROUCHING LEGS:LEGS_CROSSED")
    stage, (before, later) = after("CROUCHING", "LEGS:LEGS_CROSSED", lively=False)
    assert ["no effect" in warning["message"] for warning in stage.warnings] == [True]
    assert later.rotations == pytest.approx(before.rotations)


def test_one_who_lies_looks_and_points():
    target = np.array([-0.8, 1.7, 0.6])
    stage, _ = after("LYING", '<gaze id="z" target="-0.8,1.7,0.6"/><pointing id="it" target="-0.8,1.7,0.6"/>')
    assert_sound(stage)
    assert eye_error(stage.frame_at(stage.at("bml1:z:relax") - 0.1), target) < 1
    assert finger_error(stage.frame_at(stage.at("bml1:it:stroke")), target, "r") < 5


@pytest.mark.parametrize(
    "behavior",
    [
        '<gesture id="g" lexeme="ARM_CIRCLES" mode="BOTH_HANDS"/>',
        '<gaze id="g" target="1,0,-3" influence="WAIST"/>',
        '<pointing id="g" target="0.6,0,-1"/>',
        '<bmlt:controller id="g" name="leftarmhang" end="2"/>',
    ],
)
def test_nothing_takes_one_who_lies_into_the_floor(behavior):
    stage, (_, end) = after("LYING", behavior)
    assert_sound(stage, limits=False)
    assert lies(end)


def test_a_gesture_of_the_legs_does_not_raise_one_who_lies():
    stage, _ = after("LYING", '<gesture id="g" lexeme="SQUAT"/>')
    assert all(map(lies, stage.frames_between(stage.at("bml1:g:start"), stage.at("bml1:g:end"))))


@pytest.mark.parametrize("poses", [["LYING", "LEGS:LEGS_CROSSED"], ["SITTING LEGS:LEGS_CROSSED"]])
def test_a_walk_leaves_the_posture_and_takes_it_up_again(poses):
    stage, (*_, before, _) = after(*poses, '<locomotion id="w" target="0,1"/>')
    stage.play(seconds=1)
    assert_sound(stage, limits=False)
    assert stage.frame_at(stage.at("bml1:w:end") - 0.3).root[1] > 0.9
    assert stage.frames[-1].root[1] == pytest.approx(before.root[1], abs=0.02)
    hips, feet = stage.path("l_hip"), stage.path("r_ankle")
    assert (feet - hips)[hips[:, 1] > 0.6, 2].max() < 0.45, "it rises with its feet under it"


def test_one_who_has_got_up_walks_at_once():
    stage, _ = after("LYING", "STANDING")
    stage.play(block('<locomotion id="w" target="0,1"/>', id="walk"))
    assert stage.at("walk:w:end") - stage.at("walk:w:start") < 3
    assert min(frame.root[1] for frame in stage.frames_between(stage.at("walk:w:start"), stage.time)) > 0.9


@pytest.mark.parametrize(
    "body",
    [
        held("LYING", 'ready="0.2" relax="4" end="4.1"'),
        held("LEGS:LEGS_CROSSED", 'start="0" end="7"') + shift("LYING", 'start="2"', "q"),
        shift("LYING") + shift("LEGS:LEGS_CROSSED", 'start="1"', "q"),
        held("LYING", 'end="11"') + held("SITTING", 'start="4" relax="7"', "q"),
        shift("LYING") + shift("STANDING", 'start="2"', "q"),
        held("LYING") + held("LEGS:LEGS_CROSSED", 'start="3.7"', "q"),
        held("CROUCHING") + held("LEGS:LEGS_CROSSED", 'start="3"', "q"),
        held("STANDING LEGS:LEGS_OPEN", 'start="0"') + shift("ARMS:ARMS_CROSSED", 'start="1.5"', "q"),
        shift("LYING") + '<locomotion id="w" target="0,1" start="2"/>',
        shift("LYING") + '<gesture id="g" lexeme="BOW" start="0.3"/>',
        shift("LYING") + shift("SITTING", 'start="4"', "q") + '<locomotion id="w" target="0,1" start="4"/>',
    ],
)
def test_nothing_jumps_when_postures_overlap_or_are_hurried(body):
    stage = Stage(idle=True, physics=True)
    stage.perform(block(body))
    stage.play()
    assert_sound(stage, limits=False)


def overlapping(*timed, lively=True):
    """Each behavior is a block of its own, sent at its time."""
    stage = Stage(idle=lively, physics=lively)
    for number, (time, behavior) in enumerate(timed):
        stage.play(seconds=time - stage.time or 0.02).perform(block(behavior, f"b{number}"))
    return stage.play().play(seconds=0.5)


@pytest.mark.parametrize(
    ("first", "time", "second"),
    [
        (shift("LEGS:LEGS_CROSSED"), 0.9, held("LYING")),
        (shift("LYING"), 1.1, held("STANDING")),
        (held("LEGS:LEGS_CROSSED"), 1.1, shift("SITTING LEGS:LEGS_CROSSED")),
        (held("LEGS:LEGS_OPEN"), 1.2, held("CROUCHING")),
        (held("LEGS:LEGS_OPEN"), 2.2, shift("LEGS:LEGS_CROSSED")),
        (held("CROUCHING"), 1.9, shift("LEGS:LEGS_OPEN")),
        (held("LYING"), 1.9, held("STANDING")),
    ],
)
def test_the_legs_make_one_change_at_a_time(first, time, second):
    assert_sound(overlapping((0, first), (time, second)), limits=False)


def test_a_posture_is_not_left_before_the_one_inside_its_hold():
    seated, opened = held("SITTING LEGS:LEGS_CROSSED"), held("LEGS:LEGS_OPEN")
    assert_sound(overlapping((0, seated), (0.4, held("STANDING")), (3.7, opened)), limits=False)


def test_a_posture_inside_a_hold_does_not_wait_for_a_shift_that_comes_after_that():
    timed = [(0, held("SITTING LEGS:LEGS_CROSSED")), (1, shift("LEGS:LEGS_CROSSED")), (1.3, held("LEGS:LEGS_OPEN"))]
    assert_sound(overlapping(*timed, (3.6, held("LYING"))), limits=False)


def test_a_persistent_posture_that_is_replaced_on_its_way_ends():
    persistent = held("LEGS:LEGS_OPEN", 'xmlns:r="urn:bml-realizer:1" r:persistent="true"')
    stage = overlapping((0, persistent), (0.4, held("CROUCHING")), lively=False)
    assert turned(stage.frames[-1], stage.frames[0], LEGS) < 0.1


def test_a_posture_that_waits_for_the_legs_keeps_its_hold():
    stage = overlapping((0, shift("LYING")), (1, held("LEGS:LEGS_CROSSED")), lively=False)
    ready, relax = stage.at("b1:p:ready"), stage.at("b1:p:relax")
    assert relax - ready == pytest.approx(2)
    for frame in stage.frames_between(ready, relax):
        assert frame.position("l_ankle")[0] < frame.position("r_ankle")[0]


def test_shifts_that_wait_end_in_the_last_one():
    timed = [(0, shift("LYING")), (0.5, shift("SITTING")), (1, shift("STANDING")), (1.5, shift("ARMS:ARMS_CROSSED"))]
    _, (expected,) = after("ARMS:ARMS_CROSSED", lively=False)
    assert turned(overlapping(*timed, lively=False).frames[-1], expected, [*LEGS, *ARM["l"]]) < 0.1


def test_a_step_that_is_broken_off_is_taken_back():
    stage = Stage(idle=True, physics=True).play(block(shift("LEGS:LEGS_OPEN")), seconds=0.7)
    stage.interrupt()
    assert_sound(stage.play(seconds=1.5))
    assert stage.frames[-1].position("l_ankle") == pytest.approx(stage.frames[0].position("l_ankle"), abs=0.01)


@pytest.mark.parametrize("earlier", ["LEGS:LEGS_CROSSED", "ARMS:ARMS_CROSSED", "SITTING"])
def test_a_shift_that_is_broken_off_goes_back_to_the_one_before(earlier):
    stage, (before,) = after(earlier, lively=False)
    stage.play(block(shift("LYING"), "down"), seconds=2).interrupt()
    assert_sound(stage.play(seconds=5))
    assert turned(stage.frames[-1], before, [*LEGS, *ARM["l"]]) < 0.1


@pytest.mark.parametrize(
    ("earlier", "later"), [("CROUCHING", shift("LEGS:LEGS_OPEN")), ("LEGS:LEGS_CROSSED", held("CROUCHING"))]
)
def test_postures_that_are_replaced_are_left_one_after_the_other(earlier, later):
    stage, _ = after(earlier)
    stage.play(block(later, "later"), seconds=0.6).perform(block(shift("STANDING"), "new", 'composition="REPLACE"'))
    assert_sound(stage.play())
    assert turned(stage.frames[-1], stage.frames[0], LEGS) < 5


@pytest.mark.parametrize("seconds", [2.2, 4.5])
def test_nothing_jumps_when_lying_is_broken_off(seconds):
    stage = Stage(idle=True, physics=True).play(block(held("LYING")), seconds=seconds)
    stage.interrupt()
    stage.play(seconds=4)
    assert_sound(stage, limits=False)
    assert stage.frames[-1].root[1] > 0.9
