"""The legs: human figures, planted feet and no jumps."""

import cmath
import random

import numpy as np
import pytest
from formats.avatar_files import stick_figure
from pytest import approx
from stage import JUMP, Stage, block, eye_error, finger_error, path_of, speech
from walking.walkers import character, heading, jolt, slide, speeds, spots, stances, walk, walked

from realizer import Realizer, step_all
from realizer.body.joint_limits import past_limits
from realizer.locomotion.gait.anatomy import MANNERS

pytestmark = pytest.mark.together


def steady(stage, first, last):
    """Step length [m], cadence [1/min], the pelvis's rise [m] and the share of time that a foot is down."""
    frames, (ball, downs) = stage.frames_between(first, last), stances(stage.frames, "l")
    strides = [down for down in downs if first < stage.times[down[0]] < last]
    a, b, count = strides[0][0], strides[-1][0], 2 * (len(strides) - 1)
    rise = np.ptp([frame.root[1] for frame in frames])
    return (
        np.linalg.norm(ball[b] - ball[a]) / count,
        count * 3600 / (b - a),
        rise,
        len(strides[1]) * count / 2 / (b - a),
    )


@pytest.mark.parametrize(
    ("manner", "metres", "ranges"),
    [
        ("WALK", 8, [(0.65, 0.75), (105, 120), (0.03, 0.05), (0.45, 0.62)]),
        ("STROLL", 6, [(0.5, 0.62), (80, 100), (0.015, 0.035), (0.45, 0.65)]),
        ("RUN", 16, [(0.9, 1.2), (155, 175), (0.05, 0.09), (0.2, 0.4)]),
    ],
)
def test_a_stride_has_human_figures(manner, metres, ranges):
    stage = walked(f"0,{metres}", f'manner="{manner}"')
    for figure, (least, most) in zip(steady(stage, 2.6, 6.1), ranges, strict=True):
        assert least <= figure <= most
    assert slide(stage.frames) < 0.01
    stage.assert_smooth()
    stride = stage.frames_between(3, 5)
    assert max(past.max() for past in past_limits(np.array([frame.rotations for frame in stride])).values()) < 0.02
    foot, hand = (
        path_of(stride, joint)[:, 2] - path_of(stride, "HumanoidRoot")[:, 2] for joint in ("l_ankle", "l_wrist")
    )
    assert np.corrcoef(foot, hand)[0, 1] < -0.7
    assert np.ptp(hand) > 0.2


def test_a_foot_comes_down_on_its_heel_and_leaves_from_its_ball():
    stage = walked("0,4")
    (ball, downs), ankle = stances(stage.frames, "l"), stage.path("l_ankle")
    toes_up = ball[:, 1] - ankle[:, 1] - (ball[0, 1] - ankle[0, 1])
    assert toes_up[downs[2][0] - 8 : downs[2][0]].max() > 0.03
    assert toes_up[downs[2][-1]] < -0.06


def test_a_small_body_takes_small_quick_steps():
    stage = Stage()
    stage.add_asset("child.glb", stick_figure().wrap(scale=[0.55] * 3).data())
    stage.add_character("default", avatar="child.glb")
    stage.play(block(walk("0,5")))
    leg = (stage.skeleton().length("l_knee") + stage.skeleton().length("l_ankle")) / 0.86
    length, cadence, *_ = steady(stage, 1.5, 4.5)
    assert leg < 0.6
    assert (length / leg, cadence * leg**0.5) == approx((0.7, 110), rel=0.08)
    assert slide(stage.frames) < 0.01


@pytest.mark.parametrize(("facing", "degrees"), [("170", 170), ("-3,0", -90)])
def test_it_turns_on_the_spot_by_steps(facing, degrees):
    stage = walked("0,0", f'facing="{facing}"')
    assert heading(stage.frames[-1]) == approx(degrees, abs=1)
    assert np.linalg.norm(spots(stage), axis=1).max() < 0.06
    assert slide(stage.frames) < 0.01
    assert np.linalg.norm(stage.path("l_ankle") - stage.path("r_ankle"), axis=1).min() > 0.1


@pytest.mark.parametrize("after", [0.35, 1.6])
def test_nothing_jumps_when_a_walk_is_interrupted_and_begun_again_with_physics(after):
    stage = Stage(idle=True, physics=True).play(seconds=0.2)
    assert "legs" in stage.frames[-1].physical
    stage.play(block(walk("1,5")), seconds=after)
    assert stage.frames[-1].physical == {"spine"}
    stage.interrupt()
    stage.play(seconds=0.4).play(block(walk("-1,0.5"), "bml2")).play(seconds=0.1)
    assert "legs" in stage.frames[-1].physical
    assert spots(stage)[-1] == approx((-1, 0.5), abs=0.05)
    assert max(jolt(stage.frames, joint) for joint in ("l_wrist", "r_wrist", "skullbase", "l_ankle")) < JUMP
    assert slide(stage.frames) < 0.01


@pytest.mark.parametrize("seed", range(3))
def test_the_gait_follows_any_wanted_velocity_and_heading(seed):
    stage, chance = Stage(), random.Random(seed)
    gait = character(stage).gait
    for _ in range(6):
        manner, facing = chance.choice(list(MANNERS.values())), chance.uniform(-3, 3)
        way = facing + chance.choice([0, chance.uniform(-3, 3)])
        gait.set_velocity(stage.time, cmath.rect(manner.speed, way), facing, manner)
        stage.play(seconds=chance.choice([0.1, 0.4, 0.9]))
    gait.set_velocity(stage.time, -0.3j, 0.0)
    stage.play(seconds=3)
    assert np.diff(spots(stage)[[-61, -1]], axis=0)[0] == approx((-0.3, 0), abs=0.05)
    gait.halt(stage.time)
    stage.play()
    assert heading(stage.frames[-1]) == approx(0, abs=1)
    assert slide(stage.frames) < 0.01
    stage.assert_smooth()


def test_speech_gaze_and_gestures_go_on_above_a_walk():
    above = speech("Look at {it}that.", attributes='start="1.6"')
    above += '<pointing id="p" target="-1,1.5,6" stroke="s:it"/><gaze id="g" target="-1,1.5,6" start="1" end="3.5"/>'
    stage, alone = walked("1,4", more=above), walked("1,4")
    frame, target = stage.frame_at(stage.at("bml1:p:stroke")), np.array([-1, 1.5, 6])
    assert speeds(stage)[stage.frames.index(frame)] > 1
    assert max(eye_error(frame, target), finger_error(frame, target, "r")) < 3
    assert stage.path("l_ankle") == approx(alone.path("l_ankle"), abs=1e-6)
    stage.assert_smooth()


def test_a_gaze_at_what_it_walks_past_is_let_go_smoothly():
    stage = walked("0.1,4", more='<gazeShift id="g" target="camera" influence="WAIST"/>')
    assert jolt(stage.frames, "l_eyeball_joint") < 0.6
    stage.assert_smooth()


def test_one_who_sits_gets_up_to_walk_and_sits_down_again():
    stage = Stage().play(block('<postureShift id="p"><stance type="SITTING"/></postureShift>'))
    seated = stage.frames[-1].root[1]
    stage.play(block(walk("0,2"), "bml2"))
    heights = np.array([frame.root[1] for frame in stage.frames])
    assert heights[spots(stage)[:, 1] - 1.0 > 0][0] > 0.9
    assert heights[-1] == approx(seated) and seated < 0.7
    stage.assert_smooth()


@pytest.mark.alone
def test_frames_and_times_are_the_same_at_any_frame_rate_and_in_a_batch():
    def world(fps):
        stage = Stage(fps=fps, idle=True, physics=True, seed=3)
        stage.set_target("box", (0, 0.5, 1.3), (0.8, 1, 0.4))
        stage.add_character("anna", position=(2, 0, 3))
        stage.perform(block(walk("0.2,2.6") + '<gaze id="g" target="anna" start="1"/>'))
        return stage

    slow, batched, other = world(7).play(seconds=6), world(30), Realizer(fps=30)
    other.perform(block(walk("3,0")))
    batched.ticks += [step_all([other, batched.realizer])[1] for _ in range(180)]
    assert slow.messages() == batched.messages()
    assert slow.at("bml1:w:end") > 3
    for second in range(1, 7):
        assert slow.frame_at(second).rotations == approx(batched.frame_at(second).rotations, abs=1e-6)
        assert slow.frame_at(second).root == approx(batched.frame_at(second).root, abs=1e-6)


def test_a_gaze_at_what_it_has_left_right_behind_does_not_flip():
    walked("0,-1", more='<gazeShift id="g" target="camera" influence="WAIST"/>').assert_smooth()


def test_a_gesture_with_no_preparation_takes_over_a_swinging_arm_gently():
    stage = Stage().play(block(walk("0,6") + '<gesture id="g" lexeme="SQUAT" start="1.5"/>'), seconds=2)
    assert jolt(stage.frames, "l_wrist") < 0.7
