import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from realizer.body.joints import INDEX, JOINTS, PARENT, mirrored, path_to
from realizer.body.skeleton import follow, forward_kinematics
from realizer.body.standard import STANDARD


def test_parents_come_before_their_children():
    assert [joint for joint in JOINTS if PARENT[joint] is None] == ["HumanoidRoot"]
    assert all(INDEX[PARENT[joint]] < INDEX[joint] for joint in JOINTS[1:])


def test_the_standard_body_is_symmetric_with_its_limbs_straight_down():
    for joint in JOINTS:
        assert STANDARD.centre(mirrored(joint)) == pytest.approx(STANDARD.centre(joint) * [-1, 1, 1])
    assert STANDARD.centre("l_wrist")[0] > 0
    for joint in ("l_elbow", "l_wrist", "l_knee", "l_ankle"):
        assert STANDARD.offsets[INDEX[joint]] == pytest.approx([0, -STANDARD.length(joint), 0])


def test_forward_kinematics_of_a_batch_agrees_with_scipy_joint_by_joint():
    poses = np.array([Rotation.random(len(JOINTS), seed).as_quat() for seed in range(3)])
    root = np.array([1.0, 2.0, 3.0])
    positions, orientations = forward_kinematics(STANDARD.offsets, root, poses)
    for index, joint in enumerate(JOINTS):
        position, orientation = np.tile(root, (3, 1)), Rotation.from_quat(poses[:, 0])
        for step in path_to(joint)[1:]:
            position += orientation.apply(STANDARD.offsets[step].copy())
            orientation *= Rotation.from_quat(poses[:, step])
        along, facing = follow(STANDARD.offsets, poses, path_to(joint))
        for place, turn in ((positions[:, index], orientations[:, index]), (along + root, facing)):
            np.testing.assert_allclose(place, position, atol=1e-12)
            np.testing.assert_allclose(Rotation.from_quat(turn).as_matrix(), orientation.as_matrix(), atol=1e-12)
