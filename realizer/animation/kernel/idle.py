"""What the signals of idle motion do to the joints and the face."""

import math
from collections.abc import Mapping

import numpy as np

from realizer.animation.kernel.face import clamp_weights
from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array1, Array2, Array3, Indices
from realizer.body import rotation as rot
from realizer.body.easing import clamp
from realizer.body.face import SHAPE_INDEX, SHAPES
from realizer.body.joints import EYES, INDEX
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
    **{"HumanoidRoot": (0, 0, 0.03), "vl5": (0, 0, -0.016), "vl1": (0, 0, -0.02), "vt6": (0, 0, -0.008)},
    **{"vc4": (0, 0, 0.014), "l_hip": (0, 0, -0.06), "r_hip": (0, 0, -0.06)},
    **{"l_ankle": (0, 0, 0.03), "r_ankle": (0, 0, 0.03)},
}
_FREE_KNEE = 0.16
"""The other knee bends by as much as its hip has sunk."""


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


def _shapes(**weights: float) -> Array1:
    return np.array([weights.get(shape.removesuffix("Left").removesuffix("Right"), 0.0) for shape in SHAPES])


_TRUNK_JOINTS, _TRUNK_TURNS = _basis(_BREATH, _WEIGHT, _bent("r"), _bent("l"))
_NECK_JOINTS, _NECK_TURNS = _basis(_neck(1, 0, 0), _neck(0, 1, 0), _neck(0, 0, 1), _neck(1, 0, 0))
_CLOSED, _RAISED = _shapes(eyeBlink=1), _shapes(browInnerUp=0.8, browOuterUp=1)
_BROWS = np.flatnonzero(_RAISED + _shapes(browDown=1))
_LIDS = _shapes(eyeBlink=1, eyeWide=1, eyeSquint=0.5, eyeLookUp=1, eyeLookDown=1)
# For each eye: down, to the left, up and to the right.
_WAYS = {"Left": ("Down", "Out", "Up", "In"), "Right": ("Down", "In", "Up", "Out")}
_LOOKS = np.array([[SHAPE_INDEX[f"eyeLook{way}{eye}"] for way in ways] for eye, ways in _WAYS.items()])
_BLINKS = np.array([SHAPE_INDEX[f"eyeBlink{eye}"] for eye in _WAYS])
_EYES = np.array([INDEX[eye] for eye in EYES])
_FULL_LOOK = math.sin(math.radians(35) / 2)


@compiled
def move_trunk(signals: IdleSignals, time: float, walking: float, pose: Array2) -> None:
    """Breath, and weight as far as the body stands."""
    breath, weight = signal_at(signals, Signal.BREATH, time), signal_at(signals, Signal.WEIGHT, time) * (1 - walking)
    _add(_TRUNK_JOINTS, _TRUNK_TURNS, (breath, weight, weight * (weight + 1) / 2, weight * (weight - 1) / 2), pose)


@compiled
def move_head(signals: IdleSignals, time: float, pose: Array2) -> None:
    """The eyes are aimed after this, and so undo it."""
    pitch, yaw = signal_at(signals, Signal.HEAD_PITCH, time), signal_at(signals, Signal.HEAD_YAW, time)
    roll, nod = signal_at(signals, Signal.HEAD_ROLL, time), signal_at(signals, Signal.NOD, time)
    _add(_NECK_JOINTS, _NECK_TURNS, (pitch, yaw, roll, nod), pose)


@compiled
def move_face(signals: IdleSignals, time: float, pose: Array2, face: Array1) -> None:
    """Lids that follow the eyes, brows and blinks, over a finished face. Brows that are in use are left alone."""
    for side in range(2):
        down, left, _, _ = rot.get(pose, _EYES[side])
        turns, openness = (down, left, -down, -left), 1 - face[_BLINKS[side]]
        for way in range(len(turns)):
            face[_LOOKS[side, way]] += clamp(turns[way] / _FULL_LOOK, 0.0, 1.0) * openness
    free = 1.0
    for brow in _BROWS:
        free = min(free, 1 - 3 * face[brow])
    brows, blink = max(free, 0.0) * signal_at(signals, Signal.BROWS, time), signal_at(signals, Signal.BLINK, time)
    for shape in range(len(face)):
        raised = face[shape] + brows * _RAISED[shape]
        face[shape] = raised + blink * (_CLOSED[shape] - _LIDS[shape] * raised)
    clamp_weights(face)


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
