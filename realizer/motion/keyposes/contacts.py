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
    followed = {
        side: [joint or _followed(pose, side, skeleton) for pose, joint in zip(poses, joints, strict=True)]
        for side, joints in touched.items()
    }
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
            weights = curves.eased(np.array([[each == joint] for each in joints], dtype=float))[:, 0]
            place = quat.rotate(to_joint, at), quat.multiply(to_joint, orientations[:, wrist])
            found.append(Contact(SIDES.index(side), INDEX[joint], point, weights, *place, body_shape(skeleton)))
    return found


def _followed(pose: Pose, side: str, skeleton: Skeleton) -> str | None:
    """A hand follows the other arm only if the head carries that along. Else both keep their places on the chest."""
    hand, other = pose.hands[side], pose.hands.get("r" if side == "l" else "l")
    joint = _carrier(hand, skeleton)
    if other and not joint and hand.touch in OTHER_ARM and _carrier(other, skeleton) == _HEAD:
        joint = f"r_{OTHER_ARM[hand.touch]}"
    elif other and not joint and (hand.touch in OTHER_ARM or other.touch in OTHER_ARM):
        joint = _CHEST
    return mirrored(joint) if joint and side == "r" else joint


def _carrier(hand: Hand, skeleton: Skeleton) -> str | None:
    return locate(hand.place, skeleton)[0] if isinstance(hand.place, str) else None
