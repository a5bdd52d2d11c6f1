"""The contacts of key poses: which joint each hand goes along with, when other motion moves the body."""

from collections.abc import Mapping, Sequence

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.clearance import body_shape
from realizer.body.contact import Contact
from realizer.body.joints import INDEX, SIDES, mirrored
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton, forward_kinematics, neutral_poses
from realizer.motion.keyposes.curves import Curves
from realizer.motion.keyposes.hand_shapes import shape_of
from realizer.motion.keyposes.places import locate
from realizer.motion.keyposes.poses import OTHER_ARM, Hand, Pose

_CHEST, _HEAD = "vt1", "skullbase"


def contacts(
    poses: Sequence[Pose],
    touched: Mapping[str, Sequence[str | None]],
    curves: Curves,
    rotations: Mapping[str, Array],
    skeleton: Skeleton,
) -> list[Contact]:
    """For the samples `rotations`. `touched` has for each side and pose the joint of the part that the hand lies on."""
    each = [_followed(pose, {s: joints[n] for s, joints in touched.items()}, skeleton) for n, pose in enumerate(poses)]
    followed = {side: [joints[side] for joints in each] for side in touched}
    if not any(map(any, followed.values())):
        return []
    whole = neutral_poses(len(next(iter(rotations.values()))))
    for name, turns in rotations.items():
        whole[:, INDEX[name]] = turns
    positions, orientations = forward_kinematics(skeleton.offsets, np.zeros(3), whole)
    found = []
    for side, joints in followed.items():
        wrist = INDEX[f"{side}_wrist"]
        for joint in dict.fromkeys(filter(None, joints)):
            hand = poses[joints.index(joint)].hands[side]
            x, y, z = shape_of(hand.shape, skeleton).points[hand.part].tolist()
            point, to_joint = (x if side == "l" else -x, y, z), quat.inverse(orientations[:, INDEX[joint]])
            at = positions[:, wrist] + quat.rotate(orientations[:, wrist], np.array(point)) - positions[:, INDEX[joint]]
            weights = curves.eased(np.array([[own == joint] for own in joints], dtype=float))[:, 0]
            place = quat.rotate(to_joint, at), quat.multiply(to_joint, orientations[:, wrist])
            found.append(Contact(SIDES.index(side), INDEX[joint], point, weights, *place, body_shape(skeleton)))
    return found


def _followed(pose: Pose, touched: Mapping[str, str | None], skeleton: Skeleton) -> dict[str, str | None]:
    """Arms that touch follow the same joint, so that they stay together; but one that the head carries leads."""
    joints = {side: joint or _carrier(pose.hands[side], side, skeleton) for side, joint in touched.items()}
    for side, other in (SIDES, SIDES[::-1]):
        if side in joints and (part := pose.hands[side].touch) in OTHER_ARM:
            if joints[other] == _HEAD:
                joints[side] = f"{other}_{OTHER_ARM[part]}"
            else:  # An arm hangs from the chest, wherever its hand lies.
                joints[side] = joints[other] = (joints[other] if part == "hand" else None) or _CHEST
    return joints


def _carrier(hand: Hand, side: str, skeleton: Skeleton) -> str | None:
    if not isinstance(hand.place, str):
        return None
    joint = locate(hand.place, skeleton)[0]
    return joint if side == "l" else mirrored(joint)
