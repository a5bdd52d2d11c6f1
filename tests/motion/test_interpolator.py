"""Elckerlyc's SkeletonInterpolator and SkeletonPose: alone, inside a ProcAnimation, and included."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from stage import Stage, block

from realizer import Config, Realizer, RealizerError

S, C = np.sin(0.2), np.cos(0.2)


def interpolator(rows, attributes='encoding="R" rotationEncoding="axisangles"', parts="skullbase"):
    return f'<SkeletonInterpolator parts="{parts}" {attributes}>{rows}</SkeletonInterpolator>'


TURN = interpolator("1 0 1 0 0   3 0 1 0 0.4")


def played(unit, config=None):
    stage = Stage(config, fps=10)
    stage.add_asset("unit", unit.encode())
    stage.play(block('<bmlt:procanimation id="a" name="unit"/>')).assert_clean()
    return stage


def turn(stage, time, joint="skullbase"):
    return Rotation.from_quat(stage.frame_at(time).rotation(joint)).as_rotvec()


@pytest.mark.parametrize(
    ("attributes", "rows"),
    [
        ('encoding="R" rotationEncoding="AxisAngles"', "1 0 0 0 0\n3 0 2 0 0.4"),
        ('encoding="R"', f"1 1 0 0 0 3 {C} 0 {S} 0"),
        ('encoding="R" rotationEncoding="Quat"', f"1 0 0 0 0 3 {-C} 0 {-S} 0"),
        ('encoding="R" rotationEncoding="xyzw"', f"1 0 0 0 1 3 0 {S} 0 {C}"),
        ('encoding="T1R"', f"1 9 9 9 1 0 0 0 3 9 9 9 {C} 0 {S} 0"),
        ('encoding="TRSVW"', f"1 9 9 9 1 0 0 0 {'9 ' * 9} 3 9 9 9 {C} 0 {S} 0 {'9 ' * 9}"),
    ],
)
def test_every_encoding_gives_the_same_turn_over_the_time_of_its_frames(attributes, rows):
    stage = played(interpolator(rows, attributes))
    assert stage.at("bml1:a:end") == pytest.approx(2)
    assert turn(stage, 1.5) == pytest.approx([0, 0.3, 0], abs=1e-3)


def test_in_a_procanimation_it_is_stretched_and_lies_under_the_rest():
    two = interpolator("0 0 1 0 0 0 1 0 0  1 0 1 0 0.4 0 1 0 0.4", parts="skullbase vc2")
    stage = played(f'<ProcAnimation prefDuration="4"><Rotation target="vc2" rotation="0.1;0;0"/>{two}</ProcAnimation>')
    assert turn(stage, 3) == pytest.approx([0, 0.3, 0], abs=1e-3)
    assert turn(stage, 3, "vc2") == pytest.approx([0.1, 0, 0], abs=1e-3)


def test_it_can_be_included_mirrored(tmp_path):
    (tmp_path / "turn.xml").write_text(TURN)
    stage = played('<ProcAnimation><Include file="turn" mirror="true"/></ProcAnimation>', Config(motion_units=tmp_path))
    assert turn(stage, 1.5) == pytest.approx([0, -0.3, 0], abs=1e-3)


def test_a_vertebra_that_we_lack_is_stood_in_for_and_an_eyelid_is_skipped():
    stage = played(interpolator(f"0 {'0 1 0 0.1 ' * 3} 2 {'0 1 0 0.1 ' * 3}", parts="vc1 l_eyelid_joint skullbase"))
    assert turn(stage, 1.5) == pytest.approx([0, 0.2, 0], abs=1e-3)


def test_a_pose_places_the_root_in_proportion_to_the_body():
    stage = played('<SkeletonPose parts="HumanoidRoot" encoding="T1R">0 0.8775 0.0975  1 0 0 0</SkeletonPose>')
    standing = stage.skeleton().offsets[0]
    assert stage.frame_at(0.9).root == pytest.approx(standing + standing[1] * np.array([0, -0.1, 0.1]), abs=1e-3)


@pytest.mark.parametrize(
    ("unit", "line", "cause"),
    [
        (interpolator("\n0 0 1 0 0\n1 0 1 0"), 1, "has 9 numbers, but for its parts each frame needs a time and 4"),
        (interpolator(""), 1, "has 0 numbers"),
        (interpolator("\n0 0 1 0 0\n\n1 0 1 0 0;4"), 4, "'0;4' is not a usable number"),
        (interpolator("\n0 0 1 0 0\n1 0 1 0 1e300"), 3, "'1e300' is not a usable number"),
        (interpolator("\n1 0 1 0 0\n0 0 1 0 0"), 3, "times must rise"),
        (interpolator("0 0 1 0 0 1e8 0 1 0 0"), 1, "may last at most"),
        (TURN.replace("skullbase", "skulbase"), 1, "did you mean 'skullbase'"),
        (TURN.replace('"R"', '"RT"'), 1, "unknown encoding 'RT'"),
        (TURN.replace("axisangles", "euler"), 1, "unknown rotationEncoding 'euler'"),
        ('<SkeletonPose parts="vc2" encoding="R">0 1 0 0 0</SkeletonPose>', 1, "has 5 numbers"),
    ],
    ids=lambda case: str(case)[:20],
)
def test_a_fault_is_named_with_its_line(unit, line, cause):
    with pytest.raises(RealizerError, match=cause) as caught:
        Realizer().add_asset("unit", unit.encode())
    assert caught.value.line == line
