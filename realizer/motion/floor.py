"""Keeping the trunk, head and arms of a body that lies out of the floor, whatever moves them.

Lengths here are shares of the height of the body's root when it stands.
"""

import numpy as np

from realizer.body import ik
from realizer.body import quaternion as quat
from realizer.body.easing import lift_to_clear
from realizer.body.joints import INDEX, PARENT_INDEX, SIDES, path_to
from realizer.body.quaternion import Array, X, Y, Z
from realizer.body.skeleton import follow, forward_kinematics

NEAR_FLOOR = 0.5
"""A root under this height may have more than the feet reach the floor."""
_SOFTNESS = 0.045
_HEAD = 0.07
"""From the base of the skull up to its middle, and from there to its back."""
_SHOULDER, _ELBOW, _HAND = 0.04, 0.035, 0.02
"""The flesh around their joints."""
_STEEPEST = 0.6
"""A bone that points nearly straight down is turned as if this share of it were level, or it would swing wildly."""
_MOST_BEND = np.radians(150)
_SOLE = 0.008
"""How far a sole gives."""
_HEEL = 0.35
"""How far the heel is behind the ankle, against how far the ball is ahead of it."""
_BALLS = [path_to(f"{side}_midtarsal") for side in SIDES]
_HAND_JOINTS = ("wrist", "thumb3", "index3", "middle3", "pinky3")


def kept_above_floor(offsets: Array, roots: Array, rotations: Array) -> Array:
    """The poses (n, joints, 4), with each part that would be in the floor raised."""
    bodies = _Bodies(offsets, roots, rotations.copy())
    for side in SIDES:
        bodies.turn_up("vl5", bodies.at(f"{side}_shoulder"), _SHOULDER)
    bodies.turn_up("vc4", bodies.at("skullbase") + quat.rotate(bodies.facing("skullbase"), _HEAD * Y), _HEAD)
    for side in SIDES:
        bodies.raise_hand(side)
        bodies.turn_up(f"{side}_shoulder", bodies.at(f"{side}_elbow"), _ELBOW)
    return bodies.rotations


def lift_of_feet(offsets: Array, roots: Array, rotations: Array) -> Array:
    """(n, 3): what takes the soles out of the floor, where a blend of two poses has tipped one in [m]."""
    heights = []
    for to_ball in _BALLS:
        to_ankle = to_ball[:-2]
        neutral_ankle, neutral_ball = (offsets[:, path].sum(axis=1) for path in (to_ankle, to_ball))
        ankle, facing = follow(offsets, rotations, to_ankle)
        heel = -neutral_ankle * Y + _HEEL * (neutral_ankle - neutral_ball) * Z
        heights += [
            (ankle + quat.rotate(facing, heel))[:, 1],
            (follow(offsets, rotations, to_ball)[0] - neutral_ball)[:, 1],
        ]
    lift: Array = np.maximum(-_SOLE * offsets[:, 0, 1] - roots[:, 1] - np.min(heights, axis=0), 0)[:, None] * Y
    return lift


class _Bodies:
    """A batch of poses whose joints are turned one by one, with the forward kinematics kept up to date."""

    def __init__(self, offsets: Array, roots: Array, rotations: Array) -> None:
        size = offsets[:, 0, 1:2]
        self._offsets, self._roots, self.rotations = offsets / size[:, None], roots / size, rotations
        self._pose()

    def at(self, joint: str) -> Array:
        return self._positions[:, INDEX[joint]]

    def facing(self, joint: str) -> Array:
        return self._orientations[:, INDEX[joint]]

    def turn_up(self, joint: str, point: Array, flesh: float) -> None:
        """Turn a joint until a point below it is clear of the floor."""
        lift = lift_to_clear(point[:, 1] - flesh, _SOFTNESS)
        if lift.any():
            lever = point - self.at(joint)
            level = np.hypot(np.hypot(lever[:, 0], lever[:, 2]), _STEEPEST * lever[:, 1])
            self._turn(joint, quat.from_rotation_vector(quat.cross(lever, Y) * (lift / level**2)[:, None]))

    def raise_hand(self, side: str) -> None:
        """The wrist goes straight up, by the elbow and the shoulder."""
        heights = np.array([self.at(f"{side}_{joint}")[:, 1] for joint in _HAND_JOINTS])
        lift = lift_to_clear(heights.min(axis=0) - _HAND, _SOFTNESS)
        if not lift.any():
            return
        shoulder, elbow, wrist = (f"{side}_{joint}" for joint in ("shoulder", "elbow", "wrist"))
        reach = self.at(wrist) - self.at(shoulder)
        goal = reach + lift[:, None] * Y
        upper, lower = (self._offsets[:, INDEX[joint], 1] for joint in (elbow, wrist))
        squares = np.array([np.vecdot(reach, reach), np.vecdot(goal, goal)])
        bent, wanted = np.minimum(ik.bend_for(upper, lower, squares), _MOST_BEND)
        self.rotations[:, INDEX[elbow]] = quat.multiply(quat.about(X, bent - wanted), self.rotations[:, INDEX[elbow]])
        self._pose()
        self._turn(shoulder, quat.between(quat.normalize(self.at(wrist) - self.at(shoulder)), quat.normalize(goal)))

    def _turn(self, joint: str, turn: Array) -> None:
        """`turn` is about the world's axes."""
        parent = self._orientations[:, PARENT_INDEX[INDEX[joint]]]
        self.rotations[:, INDEX[joint]] = quat.multiply(quat.inverse(parent), quat.multiply(turn, self.facing(joint)))
        self._pose()

    def _pose(self) -> None:
        self._positions, self._orientations = forward_kinematics(self._offsets, self._roots, self.rotations)
