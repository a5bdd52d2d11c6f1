"""The few numbers that idle motion consists of, each on a curve of time, and what they do to joints and the face."""

from collections.abc import Mapping, Sequence
from enum import IntEnum

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.easing import minimum_jerk
from realizer.body.face import SHAPE_INDEX, SHAPES
from realizer.body.joints import EYES, INDEX, slice_of
from realizer.body.quaternion import Array


class Signal(IntEnum):
    """The numbers that idle motion consists of. Angles are in radians; yaw is to the left and pitch is down."""

    BREATH = 0
    """From 0, empty, to about 1."""
    WEIGHT = 1
    """From -1, on the right leg, to 1."""
    HEAD_PITCH = 2
    HEAD_YAW = 3
    HEAD_ROLL = 4
    NOD = 5
    """More pitch, for the stresses of speech."""
    EYE_YAW = 6
    EYE_PITCH = 7
    BLINK = 8
    BROWS = 9


class IdleSignals:
    """One character's signals, each a value plus two steps of minimum jerk: there, and back. Times are in seconds."""

    def __init__(self) -> None:
        self.curves: Array = np.repeat([[0.0], [0.0], [0.0], [0.0], [0.0], [1.0], [1.0]], len(Signal), axis=1)
        """(7, signals): the value; the steps' heights; their starts; their durations."""

    def value(self, signal: Signal, time: float) -> float:
        """One signal at one time."""
        value, there, back, start, turn, rising, falling = self.curves[:, signal].tolist()
        for height, u in ((there, (time - start) / rising), (back, (time - turn) / falling)):
            value += height if u >= 1 else height * minimum_jerk(u) if u > 0 else 0.0
        return float(value)

    def go(self, signal: Signal, now: float, target: float, seconds: float) -> None:
        """From wherever it is to `target`."""
        self.pulse(signal, now, target, (seconds, 0.0, 1.0), target)

    def pulse(self, signal: Signal, now: float, peak: float, times: Sequence[float], final: float = 0.0) -> None:
        """To `peak` and on to `final`, with the `times` to get there, to stay and to go back."""
        value, (there, hold, back) = self.value(signal, now), times
        self.curves[:, signal] = value, peak - value, final - peak, now, now + there + hold, there, back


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


class _Basis:
    """Small turns of some joints, each in proportion to a number."""

    def __init__(self, *columns: _Turns) -> None:
        names = list(dict.fromkeys(name for turns in columns for name in turns))
        self._joints = np.array([INDEX[name] for name in names])
        halves = [[(*turns.get(name, (0, 0, 0)), 0) for name in names] for turns in columns]
        self._halves = np.array(halves).reshape(len(columns), -1) / 2
        self._unturned = np.tile(quat.IDENTITY, len(names))

    def add(self, rotations: Array, amounts: Array) -> None:
        turns = quat.normalize((amounts.dot(self._halves) + self._unturned).reshape(-1, 4))
        rotations[:, self._joints] = quat.multiply(turns.reshape(len(amounts), -1, 4), rotations.take(self._joints, 1))


def _bent(side: str) -> _Turns:
    bends = {"hip": -_FREE_KNEE / 2, "knee": _FREE_KNEE, "ankle": -_FREE_KNEE / 2}
    return {f"{side}_{joint}": (angle, 0, 0) for joint, angle in bends.items()}


def _neck(x: float, y: float, z: float) -> _Turns:
    return {"vc4": (0.4 * x, 0.4 * y, 0.4 * z), "skullbase": (0.6 * x, 0.6 * y, 0.6 * z)}


def _shapes(**weights: float) -> Array:
    return np.array([weights.get(shape.removesuffix("Left").removesuffix("Right"), 0.0) for shape in SHAPES])


_TRUNK = _Basis(_BREATH, _WEIGHT, _bent("r"), _bent("l"))
_HEAD = _Basis(_neck(1, 0, 0), _neck(0, 1, 0), _neck(0, 0, 1), _neck(1, 0, 0))
_EYES = slice_of(EYES)
_CLOSED, _RAISED = _shapes(eyeBlink=1), _shapes(browInnerUp=0.8, browOuterUp=1)
_BROWS = np.flatnonzero(_RAISED + _shapes(browDown=1))
_LIDS = _shapes(eyeBlink=1, eyeWide=1, eyeSquint=0.5, eyeLookUp=1, eyeLookDown=1)
# For each eye: down, to the left, up and to the right.
_WAYS = {"Left": ("Down", "Out", "Up", "In"), "Right": ("Down", "In", "Up", "Out")}
_LOOKS = np.array([SHAPE_INDEX[f"eyeLook{way}{eye}"] for eye, ways in _WAYS.items() for way in ways])
_BLINKS = np.repeat([SHAPE_INDEX[f"eyeBlink{eye}"] for eye in _WAYS], 4)
_FULL_LOOK = np.sin(np.radians(35) / 2)
_TO_LOOKS = np.kron(np.eye(2), np.kron([1, -1], np.eye(4, 2))) / _FULL_LOOK
"""From both eyes' quaternions, in a row, to how far they look each way."""
_STILL = IdleSignals()


class IdlePose:
    """The idle motion of a batch, in which some may have none. Its methods change their arguments in place."""

    def __init__(self, signals: Sequence[IdleSignals | None], times: Sequence[float]) -> None:
        self._still = [body for body, own in enumerate(signals) if own is None]
        curves = np.array([(own or _STILL).curves for own in signals]).transpose(1, 2, 0).copy()
        steps = curves[1:3] * minimum_jerk(((np.array(times) - curves[3:5]) / curves[5:]).clip(0, 1))
        self._values: Array = (curves[0] + steps[0] + steps[1]).T
        self.glances = self._values[:, Signal.EYE_YAW : Signal.EYE_PITCH + 1]
        """The yaw and pitch of eyes that BML leaves free."""

    def move_trunk(self, rotations: Array, walking: Sequence[float]) -> None:
        """Breath, and weight as far as each stands. Gaze and pointing are solved after this, and stay aimed."""
        breath, weight = self._values[:, Signal.BREATH], self._values[:, Signal.WEIGHT]
        if any(walking):
            weight = weight * (1 - np.array(walking))
        half = weight / 2
        _TRUNK.add(rotations, np.array([breath, weight, half * weight + half, half * weight - half]).T)

    def move_head(self, rotations: Array) -> None:
        """The eyes are aimed after this, and so undo it."""
        _HEAD.add(rotations, self._values[:, Signal.HEAD_PITCH : Signal.NOD + 1])

    def move_face(self, faces: Array, rotations: Array) -> None:
        """Blinks, brows, and lids that follow the eyes, over finished faces. Brows that are in use are left alone."""
        looks = rotations[:, _EYES].reshape(len(faces), -1).dot(_TO_LOOKS).clip(0, 1)
        if self._still:
            looks[self._still] = 0
        faces[:, _LOOKS] = faces.take(_LOOKS, 1) + looks * (1 - faces.take(_BLINKS, 1))
        free = np.maximum(1 - 3 * np.maximum.reduce(faces.T.take(_BROWS, 0)), 0)
        faces += (free * self._values[:, Signal.BROWS])[:, None] * _RAISED
        faces += self._values[:, Signal.BLINK, None] * (_CLOSED - _LIDS * faces)
        faces.clip(0, 1, out=faces)
