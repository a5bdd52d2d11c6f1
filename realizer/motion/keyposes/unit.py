"""Key poses as a motion unit."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.joints import ARM, FINGERS, INDEX, SIDES, mirrored
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton, neutral_poses
from realizer.body.unit import Durations, Poses
from realizer.motion.collarbone import collarbone
from realizer.motion.keyposes.arm import Arm
from realizer.motion.keyposes.arm_fit import WRIST_RANGE, Fit, fit
from realizer.motion.keyposes.curves import Curves
from realizer.motion.keyposes.hands import DIGIT_JOINTS, shape_of
from realizer.motion.keyposes.poses import PART_RANGES, Pose
from realizer.motion.keyposes.trunk import trunk_rotations
from realizer.motion.manner import within_range

_WRIST_DRAG, _FINGER_DRAG = np.array([0.16, 0, 0.26]), 0.16
"""How far the hand and its fingers trail an arm that moves fast [rad]."""
_FAST = 1.2
_KNUCKLES = [DIGIT_JOINTS.index(f"l_{finger}1") for finger in FINGERS]
_HANGING = quat.from_euler(np.array([0.03, -0.18, 0.18]))
_FAR_OFF, _ASKEW = 0.06, np.radians(35)


@dataclass(frozen=True, eq=False)
class KeyPoses:
    """A `MotionUnit`. It has at least two poses, and all of them name the same hands and parts."""

    durations: Durations
    keys: Mapping[str, float]
    parameters: Mapping[str, float]
    poses: Sequence[Pose]

    def sample(self, times: Array, skeleton: Skeleton, values: Mapping[str, float | Array]) -> Poses:
        size = within_range("size", float(np.mean(values.get("size", 1.0))))
        knots = np.array([pose.time for pose in self.poses])
        curves = Curves(knots, np.array([pose.through for pose in self.poses]), times * knots[-1])
        parts = {part: np.clip(curves(rows), *PART_RANGES[part]) for part, rows in _parts(self, size).items()}
        rotations = trunk_rotations(parts, skeleton)
        for side in SIDES:
            left = _shrugged(parts[side]) if side in parts else {}
            if side in self.poses[0].hands:
                left = self._arm(side, skeleton, size, curves, parts.get(side, np.zeros(2)))
            rotations |= left if side == "l" else {mirrored(joint): quat.mirror(turn) for joint, turn in left.items()}
        return Poses(rotations)

    def line_at(self, time: float) -> int:
        """The line of the pose that is nearest to a canonical time."""
        return min(self.poses, key=lambda pose: abs(pose.time - time * self.poses[-1].time)).line

    def misses(self, skeleton: Skeleton) -> Iterator[tuple[int, str]]:
        """The lines that ask clearly more of a hand than this body can do, each with what falls short."""
        for side in self.poses[0].hands:
            fitted = _fitted(self, side, skeleton, 1.0)
            for pose, distance, turn in zip(self.poses, fitted.distances, fitted.turns, strict=True):
                line = pose.hands[side].line
                if distance > _FAR_OFF:
                    yield line, f"the place is out of reach or inside the body: the hand stays {distance:.2f} m from it"
                if turn > _ASKEW:
                    yield line, f"the wrist cannot turn so far here: the hand stays {np.degrees(turn):.0f} degrees off"

    def _arm(self, side: str, skeleton: Skeleton, size: float, curves: Curves, shrugs: Array) -> dict[str, Array]:
        arm, fitted = Arm.of(skeleton, side), _fitted(self, side, skeleton, size)
        # Direction and distance from the shoulder change apart, which makes an arc of every line.
        spokes = fitted.wrists - arm.socket
        goals = arm.socket + quat.normalize(curves(spokes)) * curves(np.linalg.norm(spokes, axis=1, keepdims=True))
        bones = arm.reach(goals, curves(fitted.lifts)[:, 0], shrugs)

        angles = curves(fitted.angles)
        hand = quat.multiply(bones.forearm, quat.from_euler(angles))
        backward, _, thumbward = np.tanh(quat.rotate(quat.inverse(hand), curves.rate(spokes)) / _FAST).T
        angles += _WRIST_DRAG * np.stack([thumbward, thumbward, -backward], axis=1)
        shapes = np.array([shape_of(pose.hands[side].shape, skeleton).turns.ravel() for pose in self.poses])
        digits = curves.eased(shapes).reshape(len(goals), -1, 3)
        looseness = np.clip(1 + digits[:, _KNUCKLES, 2], 0, 1)  # A closed hand stays closed.
        digits[:, _KNUCKLES, 2] -= _FINGER_DRAG * backward[:, None] * looseness

        wrist = quat.from_euler(np.clip(angles, *WRIST_RANGE))
        turns = [bones.collar, np.broadcast_to(quat.IDENTITY, wrist.shape), bones.shoulder, bones.elbow, wrist]
        return dict(zip(ARM["l"], [*turns, *quat.from_rotation_vector(digits).swapaxes(0, 1)], strict=True))


def _shrugged(shrugs: Array) -> dict[str, Array]:
    """A left shoulder that moves while its arm goes on hanging."""
    collar = collarbone(shrugs)
    return {"l_sternoclavicular": collar, "l_shoulder": quat.multiply(quat.inverse(collar), _HANGING)}


def _parts(unit: KeyPoses, size: float) -> dict[str, Array]:
    return {
        part: np.clip(size * np.array([pose.parts[part] for pose in unit.poses]), *PART_RANGES[part])
        for part in unit.poses[0].parts
    }


@lru_cache(maxsize=128)
def _fitted(unit: KeyPoses, side: str, skeleton: Skeleton, size: float) -> Fit:
    parts = _parts(unit, size)
    trunk = neutral_poses(len(unit.poses))
    for joint, turn in trunk_rotations(parts, skeleton).items():
        trunk[:, INDEX[joint if side == "l" else mirrored(joint)]] = turn if side == "l" else quat.mirror(turn)
    shrugs = parts.get(side, np.zeros((len(unit.poses), 2)))
    return fit([pose.hands[side] for pose in unit.poses], Arm.of(skeleton, side), skeleton, trunk, shrugs, size)
