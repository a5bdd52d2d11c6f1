"""Key poses as a motion unit: splines through them, with the arms and the legs solved at every sample."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from realizer.body import ik
from realizer.body import quaternion as quat
from realizer.body.contact import TouchingPoses
from realizer.body.joint_limits import within_shoulder_limit
from realizer.body.joints import ARM, FINGERS, INDEX, JOINTS, NECK, ROOT, SIDES, SPINE, mirrored
from realizer.body.quaternion import Array, Y
from realizer.body.skeleton import Skeleton, leg_length, neutral_poses
from realizer.body.unit import Durations, Poses
from realizer.motion.arm import Arm, collarbone
from realizer.motion.keyposes.arm_fit import Body, Fit, fit, spread_out
from realizer.motion.keyposes.contacts import contacts
from realizer.motion.keyposes.curves import Curves
from realizer.motion.keyposes.hand_shapes import DIGIT_JOINTS, curled, shape_of
from realizer.motion.keyposes.poses import OTHER_ARM, PART_RANGES, Pose
from realizer.motion.keyposes.touch import settled
from realizer.motion.keyposes.wrist import wrist_range
from realizer.motion.manner import within_range

_WRIST_DRAG, _FINGER_DRAG = np.array([0.16, 0, 0.26]), 0.16
"""How far the hand and its fingers trail an arm that moves fast [rad]."""
_FAST = 1.2
_KNUCKLES = [DIGIT_JOINTS.index(f"l_{finger}1") for finger in FINGERS]
_HANGING = quat.from_euler(np.array([0.03, -0.18, 0.18]))
_MIRRORED = [INDEX[mirrored(joint)] for joint in JOINTS]
_FAR_OFF, _ASKEW = 0.06, np.radians(35)

_SPINE_SHARES = [(0.25, 0.07, 0.2)] * 2 + [(0.12, 0.08, 0.15)] + [(0.15, 0.3, 0.17)] * 2 + [(0.08, 0.18, 0.11)]
_SHARES = {
    "Spine": dict(zip(SPINE, _SPINE_SHARES, strict=True)),
    "Head": dict(zip(NECK, [(0.3, 0.3, 0.3), (0.2, 0.2, 0.2), (0.5, 0.5, 0.5)], strict=True)),
}
"""Each joint's share of the turns about X, Y and Z."""
_ADULT_LEG = 0.855
_TOES_OUT = 0.14
_STRAIGHT = 0.999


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
        rotations = _trunk_rotations(parts, skeleton)
        for side in SIDES:
            left = _shrugged(parts[side]) if side in parts else {}
            if side in self.poses[0].hands:
                left = self._arm(side, skeleton, size, curves, parts.get(side, np.zeros(2)))
            rotations |= left if side == "l" else {mirrored(joint): quat.mirror(turn) for joint, turn in left.items()}
        touched = {side: fitted.joints for side, fitted in _fitted(self, skeleton, size).items()}
        return TouchingPoses(rotations, contacts=contacts(self.poses, touched, curves, rotations, skeleton))

    def line_at(self, time: float) -> int:
        """The line of the pose that is nearest to a canonical time."""
        return min(self.poses, key=lambda pose: abs(pose.time - time * self.poses[-1].time)).line

    def misses(self, skeleton: Skeleton) -> Iterator[tuple[int, str]]:
        """The lines that ask clearly more of a hand than this body can do, each with what falls short."""
        distances, turns = defaultdict[int, float](float), defaultdict[int, float](float)
        for side, fitted in _fitted(self, skeleton, 1.0).items():
            for pose, distance, turn in zip(self.poses, fitted.distances, fitted.turns, strict=True):
                hand = pose.hands[side]
                distances[hand.line] = max(distances[hand.line], distance * (hand.touch not in OTHER_ARM))
                turns[hand.line] = max(turns[hand.line], turn)
        for line, distance in distances.items():
            if distance > _FAR_OFF:
                yield line, f"the place is out of reach or inside the body: the hand stays {distance:.2f} m from it"
            if (turn := turns[line]) > _ASKEW:
                yield line, f"the wrist cannot turn so far here: the hand stays {np.degrees(turn):.0f} degrees off"

    def _arm(self, side: str, skeleton: Skeleton, size: float, curves: Curves, shrugs: Array) -> dict[str, Array]:
        arm, fitted, first = Arm.of(skeleton, side), _fitted(self, skeleton, size)[side], self.poses[0].hands[side]
        # Direction and distance from the shoulder change apart, which makes an arc of every line.
        spokes = fitted.wrists - arm.socket
        goals = arm.socket + quat.normalize(curves(spokes)) * curves(np.linalg.norm(spokes, axis=1, keepdims=True))
        bones = arm.reach(goals, curves(fitted.lifts)[:, 0], shrugs)

        angles = curves(fitted.angles)
        hand = quat.multiply(bones.forearm, quat.from_euler(angles))
        backward, _, thumbward = np.tanh(quat.rotate(quat.inverse(hand), curves.rate(spokes)) / _FAST).T
        angles += (not first.keeps_directions) * _WRIST_DRAG * np.stack([thumbward, thumbward, -backward], axis=1)
        shapes = curled(
            np.array([shape_of(pose.hands[side].shape, skeleton).turns for pose in self.poses]), fitted.curls
        )
        digits = curves.eased(shapes.reshape(len(shapes), -1)).reshape(len(goals), -1, 3)
        looseness = np.clip(1 + digits[:, _KNUCKLES, 2], 0, 1)  # A closed hand stays closed.
        digits[:, _KNUCKLES, 2] -= _FINGER_DRAG * backward[:, None] * looseness

        wrist = quat.from_euler(np.clip(angles, *wrist_range(first)))
        # An exact hand may take the elbow to the end of its range, which the way to the next pose would pass.
        shoulder = within_shoulder_limit(bones.shoulder) if first.keeps_directions else bones.shoulder
        turns = [bones.collar, np.broadcast_to(quat.IDENTITY, wrist.shape), shoulder, bones.elbow, wrist]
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
def _fitted(unit: KeyPoses, skeleton: Skeleton, size: float) -> dict[str, Fit]:
    parts, hands = _parts(unit, size), {side: [pose.hands[side] for pose in unit.poses] for side in unit.poses[0].hands}
    trunk = neutral_poses(len(unit.poses))
    for joint, turn in _trunk_rotations(parts, skeleton).items():
        trunk[:, INDEX[joint]] = turn
    shrugs = {side: parts.get(side, np.zeros((len(trunk), 2))) for side in hands}
    body, fits = Body.in_chest(trunk, skeleton), {}
    for side in hands:
        as_left = body if side == "l" else Body.in_chest(quat.mirror(trunk[:, _MIRRORED]), skeleton)
        fits[side] = fit(hands[side], Arm.of(skeleton, side), skeleton, as_left, shrugs[side], size)
        fits[side] = spread_out(fits[side], unit.poses) if hands[side][0].keeps_directions else fits[side]
    return settled(hands, fits, body, shrugs, skeleton)


def _trunk_rotations(parts: Mapping[str, Array], skeleton: Skeleton) -> dict[str, Array]:
    """The joints of those `parts` that are given, each as rows of bend, tilt and turn, and for the hips a shift."""
    rotations: dict[str, Array] = {}
    for part, shares in _SHARES.items():
        if part in parts:
            turns = quat.from_euler(_euler(parts[part]) * np.array(list(shares.values()))[:, None])
            rotations |= dict(zip(shares, turns, strict=True))
    return rotations | (_legs(parts["Hips"], skeleton) if "Hips" in parts else {})


def _euler(rows: Array) -> Array:
    return rows[:, [0, 2, 1]] * [1, -1, 1]


def _legs(hips: Array, skeleton: Skeleton) -> dict[str, Array]:
    pelvis = quat.from_euler(_euler(hips))
    scale = leg_length(skeleton) / _ADULT_LEG
    sockets = np.array([skeleton.centre(f"{side}_hip") for side in SIDES])
    thighs, shins = (-skeleton.offsets[[INDEX[f"{s}_{joint}"] for s in SIDES], 1] for joint in ("knee", "ankle"))
    middle, lengths = sockets.mean(axis=0), thighs + shins
    moved = middle + scale * hips[:, None, 3:] * [-1, 1, 1] + quat.rotate(pelvis[:, None], sockets - middle)
    goals = sockets - lengths[:, None] * Y - moved
    # The hips sink as far as they must for both feet to reach the floor.
    longest = np.sqrt(np.maximum((_STRAIGHT * lengths) ** 2 - goals[..., 0] ** 2 - goals[..., 2] ** 2, 0))
    goals[..., 1] += np.maximum(-goals[..., 1] - longest, 0).max(axis=1, keepdims=True)
    toes = _TOES_OUT * np.array([1, -1])
    thigh, knee = ik.reach(ik.LEG, thighs, shins, goals, 0.0)
    ankle = quat.multiply(quat.inverse(quat.multiply(thigh, knee)), quat.about(Y, toes))
    turns = {"hip": quat.multiply(quat.inverse(pelvis)[:, None], thigh), "knee": knee, "ankle": ankle}
    return {ROOT: pelvis} | {f"{s}_{joint}": turn[:, n] for joint, turn in turns.items() for n, s in enumerate(SIDES)}
