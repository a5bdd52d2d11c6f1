"""What unasked motion does to the trunk and the head: breath, weight, leans, a mood, and their answer to the arms."""

from collections.abc import Mapping

import numpy as np

from realizer.animation.curves import weight_at
from realizer.animation.kernel.tables import Hands, PlanTable
from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2, Array3, Indices
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.easing import clamp, ramp
from realizer.body.joints import INDEX, SPINE
from realizer.body.vector import Vector
from realizer.motion.idle_signals import IdleSignals, Signal, signal_at

_Turns = Mapping[str, tuple[float, float, float]]
"""Rotation vectors [rad] for a signal of 1."""

# The chest lifts and the shoulders rise; neck and arms undo that, so that the head is level and the arms hang.
_BREATH: _Turns = {
    **{"vl3": (0.004, 0, 0), "vt10": (-0.012, 0, 0), "vt6": (-0.012, 0, 0), "vt1": (0.008, 0, 0), "vc4": (0.012, 0, 0)},
    **{"l_sternoclavicular": (0, 0, 0.024), "r_sternoclavicular": (0, 0, -0.024)},
    **{"l_shoulder": (0.012, 0, -0.02), "r_shoulder": (0.012, 0, 0.02)},
}
# The legs lean as a parallelogram, the pelvis rises over the one that carries, and the spine rights the head.
_WEIGHT: _Turns = {
    **{"HumanoidRoot": (0, 0, 0.042), "vl5": (0, 0, -0.02), "vl1": (0, 0, -0.026), "vt6": (0, 0, -0.01)},
    **{"vc4": (0, 0, 0.014), "l_hip": (0, 0, -0.084), "r_hip": (0, 0, -0.084)},
    **{"l_ankle": (0, 0, 0.042), "r_ankle": (0, 0, 0.042)},
}
_FREE_KNEE = 0.2
"""The other knee bends by as much as its hip has sunk."""
_MOST_WEIGHT = 1.4
# The neck undoes a lean, so that the head and the free eyes stay toward whoever is ahead.
_LEAN_PITCH: _Turns = {"vl3": (0.4, 0, 0), "vt10": (0.35, 0, 0), "vt6": (0.25, 0, 0), "vc4": (-1, 0, 0)}
_LEAN_YAW: _Turns = {"vl3": (0, 0.2, 0), "vt10": (0, 0.45, 0), "vt6": (0, 0.35, 0), "vc4": (0, -1, 0)}
_LEAN_ROLL: _Turns = {"vl3": (0, 0, 0.35), "vt10": (0, 0, 0.35), "vt6": (0, 0, 0.3), "vc4": (0, 0, -1)}
_SHRUG: _Turns = {
    **{"l_sternoclavicular": (0, 0, 1), "r_sternoclavicular": (0, 0, -1)},
    **{"l_shoulder": (0, 0, -1), "r_shoulder": (0, 0, 1)},
}
_FIRST_OF_SPINE, _SPINE_JOINTS = INDEX[SPINE[0]], len(SPINE)
_BENT = (0.25, 0.6)
"""Over this range of its own turn [rad], a spine gives up leaning."""


def _bent(side: str) -> _Turns:
    bends = {"hip": -_FREE_KNEE / 2, "knee": _FREE_KNEE, "ankle": -_FREE_KNEE / 2}
    return {f"{side}_{joint}": (angle, 0, 0) for joint, angle in bends.items()}


def _neck(x: float, y: float, z: float) -> _Turns:
    return {"vc4": (0.4 * x, 0.4 * y, 0.4 * z), "skullbase": (0.6 * x, 0.6 * y, 0.6 * z)}


def _basis(*columns: _Turns) -> tuple[Indices, Array3]:
    """The joints that any of them turns, and (joints, columns, 3) how."""
    names = list(dict.fromkeys(name for turns in columns for name in turns))
    vectors = [[turns.get(name, (0, 0, 0)) for turns in columns] for name in names]
    return np.array([INDEX[name] for name in names]), np.array(vectors, dtype=float)


_STANCE_JOINTS, _STANCE_TURNS = _basis(_BREATH, _WEIGHT, _bent("r"), _bent("l"))
_LEAN_JOINTS, _LEAN_TURNS = _basis(_LEAN_PITCH, _LEAN_YAW, _LEAN_ROLL, _SHRUG)
_NECK_JOINTS, _NECK_TURNS = _basis(_neck(1, 0, 0), _neck(0, 1, 0), _neck(0, 0, 1), _neck(1, 0, 0))


@compiled
def room_to_lean(pose: Array2) -> float:
    """1 for an upright trunk, down to 0 for one that lies or that is bent already."""
    turned = 0.0
    for joint in range(_FIRST_OF_SPINE, _FIRST_OF_SPINE + _SPINE_JOINTS):
        turned += 2 * vec.length((pose[joint, 0], pose[joint, 1], pose[joint, 2]))
    return ramp(rot.rotate(rot.get(pose, 0), vec.Y)[1], 0.5, 0.9) * (1 - ramp(turned, _BENT[0], _BENT[1]))


@compiled
def add_moods(plan: PlanTable, time: float, room: float, pose: Array2) -> None:
    for mood in plan.moods:
        weight = room * weight_at(mood.weight, time)
        for place in range(len(mood.joints)):
            rot.turn_joint(pose, mood.joints[place], rot.from_vector(vec.scale(vec.get(mood.turns, place), weight)))


@compiled
def move_trunk(signals: IdleSignals, time: float, walking: float, room: float, hands: Hands, pose: Array2) -> None:
    """Breath, weight as far as the body stands, and a lean."""
    gain, (pitch, yaw, roll) = signal_at(signals, Signal.GAIN, time), _chest_for(hands)
    weight = signal_at(signals, Signal.WEIGHT, time) - 3 * yaw * (1 - signal_at(signals, Signal.LEGS_TAKEN, time))
    weight = gain * weight / (1 + (gain * weight / _MOST_WEIGHT) ** 4) ** 0.25 * (1 - walking)
    breath = signal_at(signals, Signal.BREATH, time) * min(gain, 1.0)
    _add(_STANCE_JOINTS, _STANCE_TURNS, (breath, weight, weight * (weight + 1) / 2, weight * (weight - 1) / 2), pose)
    pitch += signal_at(signals, Signal.LEAN_PITCH, time) + 0.1 * signal_at(signals, Signal.NOD, time)
    yaw += signal_at(signals, Signal.LEAN_YAW, time)
    roll += signal_at(signals, Signal.LEAN_ROLL, time)
    share, shrug = gain * room * (1 - 0.7 * walking), signal_at(signals, Signal.SHRUG, time)
    _add(_LEAN_JOINTS, _LEAN_TURNS, (share * pitch, share * yaw, share * roll, share * shrug), pose)


@compiled
def move_head(plan: PlanTable, signals: IdleSignals, time: float, room: float, hands: Hands, pose: Array2) -> None:
    """Under a gaze it only nods and tilts. The eyes are aimed after this, and so undo it."""
    gain = signal_at(signals, Signal.GAIN, time) * (0.3 + 0.7 * room)
    free, (pitch, yaw, roll) = gain, _head_for(hands)
    for layer in plan.gazes:
        if not layer.with_idle:
            free *= 1 - clamp(weight_at(layer.weight, time), 0.0, 1.0)
    pitch *= 1 - signal_at(signals, Signal.HEAD_TAKEN, time)
    pitch += signal_at(signals, Signal.HEAD_PITCH, time) + signal_at(signals, Signal.GLANCE_PITCH, time)
    yaw += signal_at(signals, Signal.HEAD_YAW, time) + signal_at(signals, Signal.GLANCE_YAW, time)
    yaw += signal_at(signals, Signal.NOD_YAW, time)
    roll += signal_at(signals, Signal.HEAD_ROLL, time)
    nod = signal_at(signals, Signal.NOD, time) * (gain + free) / 2
    _add(_NECK_JOINTS, _NECK_TURNS, (free * pitch, free * yaw, (gain + free) / 2 * roll, nod), pose)


@compiled
def _chest_for(hands: Hands) -> Vector:
    """Its pitch, yaw and roll. It follows a reach, opens with the arms, and goes with the hand that leads."""
    (x, y, z), (spread, higher, leading) = vec.add(hands[0], hands[1]), vec.subtract(hands[0], hands[1])
    return -0.05 * z - 0.16 * y - 0.14 * spread, 0.3 * x - 0.38 * leading, 0.2 * higher


@compiled
def _head_for(hands: Hands) -> Vector:
    """The same for the head, which rises and falls with the hands, and goes toward the one that is in use."""
    (x, y, z), (_, higher, _) = vec.add(hands[0], hands[1]), vec.subtract(hands[0], hands[1])
    return 0.13 * z - 0.14 * y, 0.3 * x + 0.08 * higher, -0.08 * higher


@compiled
def _add(joints: Indices, turns: Array3, amounts: tuple[float, float, float, float], pose: Array2) -> None:
    """Small turns of some joints, each in proportion to a number."""
    for place in range(len(joints)):
        x = y = z = 0.0
        for column in range(len(amounts)):
            x += amounts[column] * turns[place, column, 0]
            y += amounts[column] * turns[place, column, 1]
            z += amounts[column] * turns[place, column, 2]
        rot.turn_joint(pose, joints[place], rot.normalize((x / 2, y / 2, z / 2, 1.0)))
