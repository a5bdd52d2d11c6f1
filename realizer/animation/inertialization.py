"""Inertialization: the one mechanism that keeps the body from jumping when its plan does.

At a change, the difference in position and velocity between the old plan and the new one is kept as an
offset on top of the new one, and dies away. Offsets add up, so changes may follow each other at any rate.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from realizer.animation.kernel.joint_blend import WRISTS, hinge_angle, sideways_bend
from realizer.animation.kernel.tables import Inertialization
from realizer.body import blending
from realizer.body.face import SHAPES
from realizer.body.joints import ARM, INDEX, JOINTS, LEGS
from realizer.body.quaternion import Array
from realizer.motion import effort
from realizer.motion.clip import PARTS

STEP = 0.002
"""Velocities are taken over this time [s]."""

# An offset is one vector: a rotation vector for each joint, the body's shift, then the face.
TURNS, SHIFT, FACE = (
    slice(0, 3 * len(JOINTS)),
    slice(-len(SHAPES) - 3, -len(SHAPES)),
    slice(-len(SHAPES), None),
)
_PART_OF_JOINT = np.array([[joint in joints for joint in JOINTS] for joints in PARTS.values()], dtype=float)
_TRUNK = int(_PART_OF_JOINT[:, INDEX["vl5"]].argmax())
_OF_LEGS = np.zeros(3 * len(JOINTS) + 3 + len(SHAPES))
_OF_LEGS[: 3 * len(LEGS)] = _OF_LEGS[SHIFT] = 1
_OF_FINGERS = np.array([3 * INDEX[joint] + axis for arm in ARM.values() for joint in arm[5:] for axis in range(3)])
_FINGER_RUN = 0.35
"""A finger would bend backward if it ran on as long as its arm. Its speed times that duration is at most this [rad]."""
_HIDDEN, _MOSTLY_HIDDEN = 0.01, 0.1
_FACE_FADE = 0.15
_BRAKING = 0.14
"""Seconds to shed each metre a second."""


class Poses(NamedTuple):
    """A plan at one moment, and a `STEP` later."""

    rotations: Array
    shifts: Array
    faces: Array


def without_joints(offset: Inertialization, joints: NDArray[np.intp]) -> Inertialization:
    """The same for all other joints."""
    kept = np.ones_like(offset.position)
    kept[TURNS].reshape(-1, 3)[joints] = 0
    return replace(offset, position=offset.position * kept, velocity=offset.velocity * kept)


def inertialize(
    time: float, old: Poses, new: Poses, running: Sequence[Inertialization], holds: Sequence[float]
) -> Inertialization | None:
    """What `running` lacks to turn the `new` plan into the `old` motion.

    Those, and how far a gait `holds` the legs, are each given at `time` and a `STEP` later.
    """
    turns = blending.turns(new.rotations, old.rotations, slice(None))
    flipped = np.abs(turns[1] - turns[0]).max(axis=1) > 1  # The root's half turn came out the other way round.
    turns[1, flipped] = turns[0, flipped]
    offsets = np.concatenate([turns.reshape(2, -1), old.shifts - new.shifts, old.faces - new.faces], axis=1)
    position, later = offsets / np.maximum(1 - np.outer(holds, _OF_LEGS), _HIDDEN)  # The kernel hides that much of it.
    velocity = (later - position) / STEP
    for each in running:
        now = _offset_at(each, time)
        position -= now
        velocity -= (_offset_at(each, time + STEP) - now) / STEP
    velocity[FACE] = 0
    # Where a gait hides nearly all of an offset, the least error in the legs' speed would come out as a great one.
    velocity *= np.minimum((1 - holds[0] * _OF_LEGS) / _MOSTLY_HIDDEN, 1)
    if np.abs(position).max() < 1e-6 and np.abs(velocity).max() < 1e-3:
        return None
    lasts = [
        max(effort.easy_time(distance), _BRAKING * speed)
        for distance, speed in zip(_by_part(position), _by_part(velocity), strict=True)
    ]
    durations = np.full(len(position), _FACE_FADE)
    durations[TURNS], durations[SHIFT] = np.repeat(lasts @ _PART_OF_JOINT, 3), lasts[_TRUNK]
    most = _FINGER_RUN / durations[_OF_FINGERS]
    velocity[_OF_FINGERS] = np.clip(velocity[_OF_FINGERS], -most, most)
    left, right = (sideways_bend(tuple(old.rotations[0, wrist].tolist())) for wrist in WRISTS)
    elbows = [hinge_angle(tuple(old.rotations[0, wrist - 1].tolist())) for wrist in WRISTS]
    end = time + float(durations.max())
    return Inertialization(time, end, position, velocity, durations, (left, right), (elbows[0], elbows[1]))


def _offset_at(offset: Inertialization, time: float) -> Array:
    return blending.decayed(offset.position, offset.velocity, offset.durations, time - offset.start)


def _by_part(offset: Array) -> list[float]:
    return by_part(offset[TURNS].reshape(-1, 3), float(np.linalg.norm(offset[SHIFT])))


def by_part(turns: Array, shift: float = 0.0) -> list[float]:
    """How far rotation vectors and a shift carry each part [m]. What moves the trunk moves the arms too."""
    distances = _PART_OF_JOINT @ (np.linalg.norm(turns, axis=1) * effort.LEVERS)
    trunk = distances[_TRUNK] + shift
    return [trunk if part == _TRUNK else float(distance) + trunk / 2 for part, distance in enumerate(distances)]
