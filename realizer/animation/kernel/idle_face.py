"""What unasked motion does to a finished face: lids that follow the eyes, brows, cheeks and blinks."""

import math

import numpy as np

from realizer.animation.kernel.face import clamp_weights
from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array1, Array2
from realizer.body import rotation as rot
from realizer.body.easing import clamp
from realizer.body.face import SHAPE_INDEX, SHAPES
from realizer.body.joints import EYES, INDEX
from realizer.motion.idle_signals import IdleSignals, Signal, signal_at


def _shapes(**weights: float) -> Array1:
    """Each weight is for both sides, unless its name has one."""
    bare = [shape.removesuffix("Left").removesuffix("Right") for shape in SHAPES]
    return np.array([weights.get(shape, weights.get(both, 0.0)) for shape, both in zip(SHAPES, bare, strict=True)])


_CLOSED = _shapes(eyeBlink=1)
# None of these is so strong that a VRM would take it for an emotion, which may block its lips.
_RAISED = _shapes(browInnerUp=0.9, browOuterUpLeft=1, browOuterUpRight=0.85, eyeWide=0.12)
_DRAWN = _shapes(browDownLeft=0.35, browDownRight=0.4, eyeSquint=0.7)
_FRIENDLY, _LEAST_SMILE = _shapes(cheekSquint=1, eyeSquint=0.4), _shapes(mouthSmileLeft=0.46, mouthSmileRight=0.38)
_BROWS = np.flatnonzero(_shapes(browInnerUp=1, browOuterUp=1, browDown=1))
_UNFRIENDLY = np.flatnonzero(_shapes(browInnerUp=1, browDown=1, mouthFrown=1, noseSneer=1, eyeBlink=1))
_LIDS = _shapes(eyeBlink=1, eyeWide=1, eyeSquint=0.5, eyeLookUp=1, eyeLookDown=1)
# For each eye: down, to the left, up and to the right.
_WAYS = {"Left": ("Down", "Out", "Up", "In"), "Right": ("Down", "In", "Up", "Out")}
_LOOKS = np.array([[SHAPE_INDEX[f"eyeLook{way}{eye}"] for way in ways] for eye, ways in _WAYS.items()])
_BLINKS = np.array([SHAPE_INDEX[f"eyeBlink{eye}"] for eye in _WAYS])
_EYES = np.array([INDEX[eye] for eye in EYES])
_FULL_LOOK = math.sin(math.radians(35) / 2)


@compiled
def move_face(signals: IdleSignals, time: float, pose: Array2, face: Array1) -> None:
    """Brows that are in use are left alone, and no smile is added to a face that says otherwise."""
    alive, gain = signal_at(signals, Signal.ALIVE, time), signal_at(signals, Signal.GAIN, time)
    for side in range(2):
        down, left, _, _ = rot.get(pose, _EYES[side])
        turns, openness = (down, left, -down, -left), alive * (1 - face[_BLINKS[side]])
        for way in range(len(turns)):
            face[_LOOKS[side, way]] += clamp(turns[way] / _FULL_LOOK, 0.0, 1.0) * openness
    free = friendly = gain
    for brow in _BROWS:
        free = min(free, gain * (1 - 2.5 * face[brow]))
    for sign in _UNFRIENDLY:
        friendly = min(friendly, gain * (1 - 5 * face[sign]))
    brows = max(free, 0.0) * signal_at(signals, Signal.BROWS, time)
    cheeks = max(friendly, 0.0) * signal_at(signals, Signal.CHEEKS, time)
    blink = alive * signal_at(signals, Signal.BLINK, time)
    for shape in range(len(face)):
        moved = face[shape] + (brows * _RAISED[shape] if brows > 0 else -brows * _DRAWN[shape])
        moved = max(moved + cheeks * _FRIENDLY[shape], cheeks * _LEAST_SMILE[shape])
        face[shape] = moved + blink * (_CLOSED[shape] - _LIDS[shape] * moved)
    clamp_weights(face)
