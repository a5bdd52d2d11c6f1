"""Hands on the body, measured on the skinned meshes of frames."""

import numpy as np
import pytest
from formats.avatar_files import AvatarFile
from stage import Stage, block

from benchmarks.contacts import CASES, CONDITIONS, DEPTH, GAP, Case, Meshes, avatars, held
from realizer import BmlError
from realizer.motion.inspection import inspect_frames

ALONE, _, _, GAZE, NOD = CONDITIONS
ON_THIGH = (("r", "palm", "thigh"),)


@pytest.fixture(scope="module", params=avatars(), ids=lambda avatar: avatar.title)
def meshes(request):
    return Meshes(request.param)


@pytest.fixture(scope="module")
def default():
    return Meshes(avatars()[0])


def errors(meshes, case, condition=ALONE):
    return meshes.errors(held(meshes.avatar, case, condition), case.touches)


def unit(pose):
    poses = f'<KeyPoses xmlns="" version="1"><Pose>{pose}</Pose></KeyPoses>'
    return f'<t:procanimationgesture xmlns:t="http://hmi.ewi.utwente.nl/bmlt" id="c">{poses}</t:procanimationgesture>'


@pytest.mark.parametrize(
    ("name", "condition"),
    [
        ("HUSH", NOD),
        ("THINKING, left", NOD),
        ("CALL", GAZE),
        ("SCRATCH_HEAD", GAZE),
        ("HAND_ON_HEART, both", ALONE),
        ("ARMS_CROSSED", GAZE),
        ("SITTING, leaning forward", ALONE),
        ("SITTING, knees open", ALONE),
    ],
)
def test_a_hand_touches_and_is_not_inside(meshes, name, condition):
    gap, *depths = errors(meshes, CASES[name], condition)
    assert gap < GAP
    assert max(depths) < DEPTH


def test_the_place_is_on_the_mesh_and_not_where_the_skeleton_suggests():
    file = AvatarFile.default()
    file.node("Head")["scale"] = [1.3] * 3
    gap, depth, _ = errors(Meshes(file.load()), CASES["SCRATCH_HEAD"])
    assert gap < GAP
    assert depth < DEPTH


@pytest.mark.parametrize(
    ("attributes", "touches"),
    [('forward="0.06"', False), ('forward="0.06" touch="body"', True), ('forward="-0.04"', True)],
)
def test_a_hand_touches_unless_it_is_held_off(default, attributes, touches):
    pose = f'<RightHand on="belly" shape="flat" palm="back" fingers="in" {attributes}/>'
    gap, depth, _ = errors(default, Case(unit(pose), "stroke", (("r", "palm", "trunk"),)))
    assert (gap < GAP) == touches
    assert depth < DEPTH


def test_the_measure_finds_a_hand_that_is_inside(default):
    effector = '<EndEffector target="r_wrist" translation="-0.03; 1.15; 0.07"/>'
    inside = unit("").replace("KeyPoses", "ProcAnimation").replace("<Pose></Pose>", effector)
    assert errors(default, Case(inside, "strokeEnd", ON_THIGH)).hand_inside > 0.03


def test_touching_an_arm_that_has_no_pose_is_refused():
    with pytest.raises(BmlError, match="other arm"):
        Stage().perform(block(unit('<RightHand at="centre" touch="elbow"/>')))


def test_a_gesture_takes_a_hand_from_the_thigh_and_gives_it_back(default):
    sitting = '<postureShift id="p"><stance type="SITTING"/></postureShift>'
    stage = Stage().play(block(f'{sitting}<gesture id="g" lexeme="STOP" start="p:end"/>'))
    stage.assert_smooth()
    assert default.errors(stage.frame_at(stage.at("bml1:g:stroke")), ON_THIGH).gap > 0.15
    assert default.errors(stage.frames[-1], ON_THIGH).gap < GAP


@pytest.mark.parametrize("lexeme", ["CALL", "LISTEN", "THINKING"])
def test_an_arm_stays_smooth_and_within_its_limits_when_the_head_turns_far(lexeme):
    turn = "0.3 * sin(6 * pi * t) * sin(pi * t); sin(4 * pi * t) * sin(pi * t); 0"
    head = (
        '<bmlt:procanimation id="h" start="1.5" end="5"><bmlt:parameter name="blending" value="ADDITIVE"/>'
        f'<ProcAnimation xmlns=""><Rotation target="skullbase" rotation="{turn}"/></ProcAnimation></bmlt:procanimation>'
    )
    stage = Stage().play(block(f'<gesture id="g" lexeme="{lexeme}" stroke="1.3" relax="5"/>{head}'))
    stage.assert_smooth()
    assert np.ptp(stage.path("r_index3")[100:290], axis=0).max() > 0.08
    assert [fault for fault in inspect_frames(stage.frames) if fault.message.startswith(("l_", "r_"))] == []


@pytest.mark.parametrize("lexeme", ["LEANING_FORWARD", "LEANING_BACKWARD"])
def test_arms_hang_under_a_trunk_that_leans(lexeme):
    stage = Stage().play(block(f'<postureShift id="p"><pose part="WHOLEBODY" lexeme="{lexeme}"/></postureShift>'))
    upper_arms = stage.path("l_elbow") - stage.path("l_shoulder")
    assert upper_arms[-1] == pytest.approx(upper_arms[0], abs=0.02)
