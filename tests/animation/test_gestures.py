"""Arms and head do what the feedback says, measured on frames."""

import random

import numpy as np
import pytest
from stage import GESTURE, Stage, block, degrees_between, finger_error, forward, ms, speech

pytestmark = pytest.mark.together

FRAME = 1 / 60
BEAT = '<gesture id="g" lexeme="BEAT" {}/>'


def lowest(stage, heights, first, last):
    inside = (stage.times >= stage.at(first)) & (stage.times <= stage.at(last))
    return stage.times[inside][np.argmin(np.array(heights)[inside])]


def lift(stage, wrist):
    return np.ptp(stage.path(wrist)[:, 1])


@pytest.mark.parametrize(
    "timing",
    ["", 'stroke="1.013"', 'start="0" end="1"', 'start="0" end="6"', 'strokeStart="1" stroke="2"', 'end="0.5"'],
)
@pytest.mark.parametrize(("mode", "wrists"), [("RIGHT_HAND", "r"), ("LEFT_HAND", "l"), ("BOTH_HANDS", "lr")])
def test_a_beat_is_lowest_at_its_stroke(mode, wrists, timing):
    stage = Stage().play(block(BEAT.format(f'mode="{mode}" {timing}')))
    for side in "lr":
        if side in wrists:
            heights = stage.path(f"{side}_wrist")[:, 1]
            assert abs(lowest(stage, heights, "bml1:g:ready", "bml1:g:relax") - stage.at("bml1:g:stroke")) <= FRAME
        assert (lift(stage, f"{side}_wrist") > 0.02) == (side in wrists)
    stage.assert_smooth()


@pytest.mark.parametrize("timing", ["", 'stroke="1.013"', 'end="5" start="0"', 'repetition="3"', 'end="0.3"'])
def test_a_nod_is_lowest_at_its_stroke(timing):
    stage = Stage().play(block(f'<head id="n" lexeme="NOD" {timing}/>'))
    pitch = [forward(frame, "skullbase")[1] for frame in stage.frames]
    assert abs(lowest(stage, pitch, "bml1:start", "bml1:end") - stage.at("bml1:n:stroke")) <= FRAME
    assert min(pitch) < -0.1
    assert pitch[-1] == pytest.approx(0, abs=1e-3)


def test_each_repetition_has_a_stroke_that_can_be_tied():
    tie = '<constraint><synchronize><sync ref="n:stroke:3"/><sync ref="2"/></synchronize></constraint>'
    stage = Stage().play(block('<head id="n" lexeme="NOD" repetition="3"/>' + tie))
    pitch = np.array([forward(frame, "skullbase")[1] for frame in stage.frames])
    dips = stage.times[1:-1][(pitch[1:-1] < pitch[:-2]) & (pitch[1:-1] < pitch[2:]) & (pitch[1:-1] < -0.03)]
    strokes = [stage.at(f"bml1:n:{point}") for point in ("stroke", "stroke:2", "stroke:3")]
    assert dips == pytest.approx(strokes, abs=FRAME)
    assert strokes[2] == ms(2)


@pytest.mark.parametrize(("lexeme", "axis"), [("NOD", 0), ("SHAKE", 1), ("TILT", 2)])
def test_a_head_lexeme_turns_about_its_axis_by_its_amount(lexeme, axis):
    def turn(amount):
        stage = Stage().play(block(f'<head id="h" lexeme="{lexeme}" amount="{amount}"/>'))
        return np.abs([frame.orientation("skullbase")[:3] for frame in stage.frames]).max(axis=0)

    assert turn(1).argmax() == axis
    assert turn(1)[axis] == pytest.approx(2 * turn(0.5)[axis], rel=0.02)


def test_a_nod_adds_to_a_gaze():
    gaze = '<gaze id="z" target="bluebox" ready="1" relax="4"/>'
    alone, both = Stage().play(block(gaze)), Stage().play(block(gaze + '<head id="n" lexeme="NOD" stroke="2"/>'))
    looking, nodding = (forward(stage.frame_at(2), "skullbase") for stage in (alone, both))
    assert nodding[0] > 0.3
    assert nodding[1] < looking[1] - 0.1


def test_a_squeezed_beat_shrinks_in_time_and_in_size():
    free, squeezed = Stage().play(block(BEAT.format(""))), Stage().play(block(BEAT.format('start="0" end="0.3"')))
    scale = 0.3 / free.at("bml1:g:end")
    for point in free.points("bml1:g"):
        assert squeezed.at(f"bml1:g:{point}") == ms(scale * free.at(f"bml1:g:{point}"))
    assert 0.01 < lift(squeezed, "r_wrist") < lift(free, "r_wrist") / 2
    squeezed.assert_smooth()


def test_a_wave_is_raised_and_swings_with_the_palm_forward():
    stage = Stage().play(block('<gesture id="w" lexeme="wave" mode="LEFT_HAND"/>'))
    frames = stage.frames_between(stage.at("bml1:w:strokeStart"), stage.at("bml1:w:strokeEnd"))
    sideways = np.array([frame.position("l_wrist")[0] for frame in frames])
    assert np.count_nonzero(np.diff(np.sign(sideways - sideways.mean()))) >= 4
    for frame in frames:
        fingers = frame.position("l_middle1") - frame.position("l_wrist")
        palm = np.cross(fingers, frame.position("l_index1") - frame.position("l_pinky1"))
        assert degrees_between(fingers, [0, 1, 0]) < 30
        assert degrees_between(palm, [0, 0, 1]) < 30


def test_a_hand_goes_from_one_gesture_to_the_next_without_dropping():
    beats = (f'<gesture id="g{n}" lexeme="BEAT" mode="RIGHT_HAND" stroke="{1 + 0.8 * n}"/>' for n in range(3))
    stage = Stage().play(block("".join(beats)))
    stage.assert_clean()
    stage.assert_smooth()
    heights = [frame.position("r_wrist")[1] for frame in stage.frames_between(1, 2.6)]
    assert min(heights) == pytest.approx(stage.frame_at(1).position("r_wrist")[1], abs=0.005)


TARGETS = [(1, 1.2, 1.5), (-1, 1.7, 1.5), (0, 1.6, 1.5), (0.3, 0, 1), (-0.4, 4, 1), (3, 1, -1), (0.1, 1.3, 0.6)]


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("company", ["", '<gaze id="z" target="greensphere" influence="WAIST"/>'])
def test_the_finger_is_on_its_target_at_the_stroke(target, company):
    stage = Stage()
    stage.set_target("it", target)
    stage.play(block('<pointing id="p" target="it"/>' + company))
    side = "l" if target[0] > 0.15 else "r"
    assert finger_error(stage.frame_at(stage.at("bml1:p:stroke")), target, side) < 5
    stage.assert_smooth()


@pytest.mark.parametrize(("mode", "sides"), [("RIGHT_HAND", "r"), ("LEFT_HAND", "l"), ("BOTH_HANDS", "lr")])
def test_either_hand_points_across_the_body_and_while_seated(mode, sides):
    stage = Stage().play(block('<postureShift id="s"><stance type="SITTING"/></postureShift>', "sit"))
    stage.play(block(f'<pointing id="p" target="bluebox" mode="{mode}"/>'))
    assert max(finger_error(stage.frame_at(stage.at("bml1:p:stroke")), (1, 1.2, 1.5), side) for side in sides) < 5


@pytest.mark.parametrize(("mode", "joint"), [("LEFT_HAND", "l_shoulder"), ("RIGHT_HAND", "r_shoulder")])
def test_the_shoulder_rises_with_an_arm_that_points_up(mode, joint):
    def rise(height):
        stage = Stage()
        stage.set_target("it", (0.0, height, 1.5))
        return np.ptp(stage.play(block(f'<pointing id="p" target="it" mode="{mode}"/>')).path(joint)[:, 1])

    assert rise(5.0) > 0.03 > 0.01 > rise(0.0)


def test_pointing_follows_a_target_that_moves_or_leaps():
    stage = Stage().play(block('<pointing id="p" target="bluebox" stroke="1" relax="8"/>'), seconds=1.5)
    for step in range(120):
        target = (1 - step / 120, 1.2 + step / 400, 1.5)
        stage.set_target("bluebox", target)
        assert finger_error(stage.play(seconds=FRAME).frames[-1], target, "l") < 5
    for target in [(2, 0.2, -1), (0, 3, 1), (0.5, 0, 0.5)]:
        stage.set_target("bluebox", target)
        assert finger_error(stage.play(seconds=1.3).frames[-1], target, "l") < 5
    stage.play().assert_smooth()


def test_an_animation_with_no_preparation_is_eased_into_and_out_of():
    unit = '<EndEffector target="r_wrist" translation="-0.2; 1.2 + 0.3 * t; 0.3"/>'
    animation = f'<ProcAnimation xmlns="" prefDuration="2">{unit}</ProcAnimation>'
    stage = Stage().play(block(f'<bmlt:procanimation id="a" start="0.5">{animation}</bmlt:procanimation>'))
    stage.assert_smooth()
    assert stage.frame_at(2).position("r_wrist") == pytest.approx([-0.2, 1.2 + 0.3 * 0.75, 0.3], abs=0.005)
    assert stage.frames[-1].position("r_wrist") == pytest.approx(stage.frames[0].position("r_wrist"), abs=1e-6)


def test_replace_lets_everything_go_without_a_jump():
    busy = speech("A long story, to be broken off.") + '<gesture id="w" lexeme="WAVE" mode="BOTH_HANDS"/>'
    busy += '<postureShift id="p" end="0.9"><stance type="SITTING"/></postureShift><gazeShift id="z" target="bluebox"/>'
    busy += '<faceShift id="f"><lexeme lexeme="RAISE_BROWS"/></faceShift>'
    stage = Stage().play(seconds=0.1).play(block(busy), seconds=1.2).play(block("", "b2", 'composition="REPLACE"'))
    stage.assert_smooth()
    assert stage.frames[-1].rotations == pytest.approx(stage.frames[0].rotations, abs=1e-6)
    assert stage.frames[-1].root == pytest.approx(stage.frames[0].root, abs=1e-6)
    assert not any(stage.frames[-1].face.values())


MOVES = [
    *('gesture lexeme="BEAT"', 'gesture lexeme="WAVE"', 'gesture lexeme="BEAT" mode="BOTH_HANDS"'),
    *('gesture lexeme="WAVE" mode="RIGHT_HAND"', 'pointing target="greensphere" mode="RIGHT_HAND"'),
    *('pointing target="bluebox"', 'bmlt:procanimation name="wave"', 'bmlt:procanimation name="sitting"'),
]


def any_move(chance):
    first, last = (GESTURE[place] for place in sorted(chance.sample(range(7), 2)))
    time, lasting = chance.randint(0, 25) / 10, chance.randint(0, 25) / 20
    return f'{chance.choice(MOVES)} {first}="{time}"' + chance.choice(["", f' {last}="{time + lasting}"'])


@pytest.mark.parametrize("seed", range(60))
def test_however_gestures_are_squeezed_and_piled_up_no_wrist_jumps(seed):
    chance = random.Random(seed)
    body = "".join(f'<{any_move(chance)} id="g{n}"/>' for n in range(chance.randint(1, 5)))
    stage = Stage(idle=True, physics=True).play(block(body), seconds=chance.choice([None, 0.4, 1.1]))
    stage.interrupt()
    stage.play().assert_smooth()


@pytest.mark.parametrize("element", ['gesture lexeme="BEAT"', 'pointing target="greensphere"'])
@pytest.mark.parametrize(("stroke", "seen"), [(1, False), (1.6, True)])
def test_a_gesture_with_no_time_to_be_seen_keeps_its_times_and_is_warned_of(element, stroke, seen):
    stage = Stage().play(block(f'\n<{element} id="g" start="1" stroke="{stroke}"/>'))
    assert stage.at("bml1:g:stroke") == pytest.approx(stroke)
    assert (np.ptp(stage.path("r_wrist")[:, 1]) > 0.05) == seen
    told = [(w["id"], w["line"], w["dropped"], "hardly anything" in w["message"]) for w in stage.warnings]
    assert told == ([] if seen else [("bml1:g", 2, None, True)])
