"""From the signals of idle life to joints and face weights, for a batch."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from realizer.body import quaternion as quat
from realizer.body.face import SHAPE_INDEX, SHAPES
from realizer.body.joints import EYES, INDEX
from realizer.body.quaternion import Array
from realizer.player.life.signals import Signal, Signals, read_signals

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

    def add(self, rotations: Array, bodies: NDArray[np.intp], amounts: Array) -> None:
        turns = quat.normalize((amounts @ self._halves).reshape(len(bodies), -1, 4) + quat.IDENTITY)
        places = bodies[:, None], self._joints
        rotations[places] = quat.multiply(turns, rotations[places])


def _bent(side: str) -> _Turns:
    bends = {"hip": -_FREE_KNEE / 2, "knee": _FREE_KNEE, "ankle": -_FREE_KNEE / 2}
    return {f"{side}_{joint}": (angle, 0, 0) for joint, angle in bends.items()}


def _neck(x: float, y: float, z: float) -> _Turns:
    return {"vc4": (0.4 * x, 0.4 * y, 0.4 * z), "skullbase": (0.6 * x, 0.6 * y, 0.6 * z)}


def _shapes(**weights: float) -> Array:
    return np.array([weights.get(shape.removesuffix("Left").removesuffix("Right"), 0.0) for shape in SHAPES])


_TRUNK = _Basis(_BREATH, _WEIGHT, _bent("r"), _bent("l"))
_HEAD = _Basis(_neck(1, 0, 0), _neck(0, 1, 0), _neck(0, 0, 1), _neck(1, 0, 0))
_EYES = np.array([INDEX[eye] for eye in EYES])
_CLOSED, _RAISED = _shapes(eyeBlink=1), _shapes(browInnerUp=0.8, browOuterUp=1)
_BROWS = np.flatnonzero(_RAISED + _shapes(browDown=1))
_LIDS = _shapes(eyeBlink=1, eyeWide=1, eyeSquint=0.5, eyeLookUp=1, eyeLookDown=1)
_BLINKS = np.array([[SHAPE_INDEX["eyeBlinkLeft"]], [SHAPE_INDEX["eyeBlinkRight"]]])
# For each eye: down, to the left, up and to the right.
_LOOKS = np.array(
    [
        [SHAPE_INDEX[f"eyeLook{way}{eye}"] for way in ways]
        for eye, ways in (("Left", ("Down", "Out", "Up", "In")), ("Right", ("Down", "In", "Up", "Out")))
    ]
)
_RIGHT_AND_LEFT = np.array([1.0, -1.0])
_FULL_LOOK = np.sin(np.radians(35) / 2)


class Showing:
    """The idle life of a batch. Its methods change their arguments in place, in the rows `bodies`."""

    def __init__(self, lives: Sequence[tuple[Signals | None, float]]) -> None:
        living = [(body, signals, time) for body, (signals, time) in enumerate(lives) if signals]
        self.bodies = np.array([body for body, _, _ in living], dtype=np.intp)
        self.glances = np.zeros((len(lives), 2))
        """The yaw and pitch of eyes that BML leaves free."""
        if living:
            self._values = read_signals([signals for _, signals, _ in living], [time for _, _, time in living])
            self.glances[self.bodies] = self._values[:, Signal.EYE_YAW : Signal.EYE_PITCH + 1]

    def move_trunk(self, rotations: Array, walking: Sequence[float]) -> None:
        """Breath, and weight as far as each stands. Gaze and pointing are solved after this, and stay aimed."""
        if self.bodies.size:
            weight = self._values[:, Signal.WEIGHT, None] * [[1 - walking[body]] for body in self.bodies]
            knees = weight * (weight + _RIGHT_AND_LEFT) / 2
            _TRUNK.add(rotations, self.bodies, np.concatenate([self._values[:, : Signal.WEIGHT], weight, knees], 1))

    def move_head(self, rotations: Array) -> None:
        """The eyes are aimed after this, and so undo it."""
        if self.bodies.size:
            _HEAD.add(rotations, self.bodies, self._values[:, Signal.HEAD_PITCH : Signal.NOD + 1])

    def move_face(self, faces: Array, rotations: Array) -> None:
        """Blinks, brows, and lids that follow the eyes, over finished faces. Brows that are in use are left alone."""
        if not self.bodies.size:
            return
        face = faces.take(self.bodies, 0)
        looks = rotations.take(_EYES, 1).take(self.bodies, 0)[..., :2] / _FULL_LOOK
        face[:, _LOOKS] += np.concatenate([looks, -looks], axis=-1).clip(0, 1) * (1 - face.take(_BLINKS, 1))
        free = np.maximum(1 - 3 * face.take(_BROWS, 1).max(axis=1, keepdims=True), 0)
        face += free * self._values[:, Signal.BROWS, None] * _RAISED
        face += self._values[:, Signal.BLINK, None] * (_CLOSED - _LIDS * face)
        faces[self.bodies] = face.clip(0, 1)
