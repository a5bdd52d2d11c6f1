import numpy as np
import pytest

from realizer import Realizer
from realizer.body import quaternion as quat
from realizer.body.joint_limits import past_limits
from realizer.body.joints import INDEX, JOINTS


def past(**degrees):
    pose = np.tile(quat.IDENTITY, (len(JOINTS), 1))
    for joint, angles in degrees.items():
        pose[INDEX[joint]] = quat.from_euler(np.radians(angles))
    return {joint: round(np.degrees(by)) for joint, by in past_limits(pose).items() if by > 1e-6}


def test_the_neutral_and_the_rest_pose_are_within_limits():
    assert past() == {}
    assert max(past_limits(Realizer(idle=False, physics=False).step().frames["default"].rotations).values()) < 1e-6


@pytest.mark.parametrize(
    ("joint", "within", "beyond", "by"),
    [
        ("l_elbow", (-140, 0, 0), (20, 0, 0), 20),
        ("r_knee", (130, 0, 0), (150, 0, 0), 10),
        ("l_wrist", (0, 0, -75), (0, 0, 75), 5),
        ("r_wrist", (0, 0, 75), (0, 0, -75), 5),
        ("r_index2", (0, 0, 90), (0, 0, -30), 30),
    ],
)
def test_a_joint_is_past_its_limit_by_the_excess(joint, within, beyond, by):
    assert past(**{joint: within}) == {}
    assert past(**{joint: beyond}) == {joint: by}


def test_an_arm_goes_overhead_but_not_straight_back():
    assert past(l_shoulder=(0, 0, 170)) == past(r_shoulder=(-90, 0, 0)) == {}
    assert list(past(l_shoulder=(90, 0, 0))) == ["l_shoulder"]


def test_the_joints_of_the_neck_share_one_range():
    assert past(vc4=(0, 50, 0)) == {}
    assert past(vc4=(0, 50, 0), skullbase=(0, 50, 0)) == {"vc4 + vc2 + skullbase": 25}
