"""How much, and how variously, the character moves when it talks and when it waits, against motion capture of people.

The bounds are a judgement from two speakers, ZeroEGGS 067_Speech_2 (Ghorbani et al. 2023) and BEAT2 2_scott_0_1_1
(Liu et al. 2024), and from 22 takes of ReActIdle. They catch faults, and do not prove that motion looks natural.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, minimum_filter1d
from scipy.signal import argrelmax
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from benchmarks.figure import Figure
from realizer import Frame, Realizer
from realizer.body import quaternion as quat
from realizer.body.face import SHAPES
from realizer.body.joints import INDEX, ROOT, SIDES
from realizer.body.quaternion import Array
from realizer.body.skeleton import forward_kinematics

TEXTS = {
    "lesson": (
        "Today we are going to find out why the sea has tides. The moon pulls on the whole earth, but it does not pull "
        "on every part equally. The water that faces the moon is nearest, so it is drawn up into a low, wide hill. On "
        "the far side the pull is weakest, and the water there is left behind in a second hill. Now, what happens when "
        "the earth turns? Your beach passes through both hills in one day, and that is why you see two high tides. The "
        "sun does the same thing, although it is so far away that its share is less than half. When the sun and the "
        "moon stand in a line, they work together, and the tide is very large. A week later they work against each "
        "other, and it is small. The shape of the coast matters too: in a narrow bay the water has nowhere to go, "
        "and it can climb higher than a house. Please remember those three things, because we will need them tomorrow."
    ),
    "story": (
        "My grandmother kept a bakery at the top of a steep street, and she never once locked the door. One winter "
        "morning she came down before dawn and found a goat asleep beside the oven. Nobody knew whose it was. She "
        "asked the postman, she asked the priest, and she even put a card in the window, but no one ever came for it. "
        "So the goat stayed. It ate the burnt loaves, followed the children to school, and waited at the gate until "
        "they came out again. Then, one night in March, it began to kick the stairs and would not stop. She ran down "
        "in her slippers, really angry, and saw smoke creeping under the storeroom door. Five more minutes, and the "
        "whole house would have burned. After that the goat had the first roll of every batch, and we had to wait our "
        "turn. It lived for eleven more years, and people in that town still say that it was the best baker there."
    ),
    "answer": (
        "Yes, I can help with that. Is the printer switched on? Good. Look at the small light on the front. Is it "
        "green, or is it orange? Orange means that some paper is stuck. Don't worry. It happens all the time. First, "
        "open the cover at the back. Can you see the edge of a sheet? Take it with both hands. Pull slowly. No, you "
        "won't break anything. Did it come out in one piece? Great. Now close the cover until it clicks. Wait a "
        "moment. What colour is the light now? If it is still orange, try the lower tray. Maybe it is too full. Take "
        "out half of the paper, and push it back in. Then print one page. Does that look right? Wonderful. If it "
        "sticks again, the paper may be damp. Keep it somewhere dry. That usually helps. Is there anything "
        "else that I can do for you?"
    ),
}
SEEDS = (0, 1, 2)
BOUNDS = {
    "repeats %": (0, 15),
    "movements /min": (30, 90),
    "both hands %": (45, 90),
    "hands up %": (45, 100),
    "gesture space cm": (11, 28),
    "holds %": (5, 45),
    "arm frozen %": (0, 8),
    "fingers frozen %": (0, 12),
    "chest range deg": (8, 35),
    "chest follows r": (0.1, 1),
    "head range deg": (12, 55),
    "head speed deg/s": (12, 35),
    "speed distance": (0, 0.22),
    "peak speed m/s": (1.2, 4),
    "jerk m/s3": (0, 60),
    "face active %": (40, 85),
    "idle head range deg": (8, 100),
    "idle head settled %": (55, 100),
    "idle chest range deg": (2.5, 37),
    "idle sway cm": (1.5, 22),
    "idle wrist cm/s": (0.4, 9),
}

_FPS, _RATE = 60, 30
"""Frames a second as they are performed, and as they are measured."""
_ARM = 0.52
"""Lengths are scaled to a body with this much from shoulder to wrist [m]."""
_IDLE_SECONDS = 40
_CHEST, _HEAD = "vt1", "skullbase"
_UPPER_FACE = [shape.startswith(("brow", "cheekSquint", "eyeSquint", "eyeWide")) for shape in SHAPES]
_SPEAKERS = np.array([19.1, 16.9, 12.2, 10.4, 8.4, 6.5, 5.7, 4.3, 3.6, 2.7, 2.4, 1.8, 1.9, 1.1, 0.8, 2.4])
"""Per cent of both speakers' wrist speeds in each 0.1 m/s, the last being all from 1.5."""


class Recording:
    """Frames at 60 a second, as arrays with time on the first axis."""

    def __init__(self, frames: Sequence[Frame]) -> None:
        skeleton = frames[0].skeleton
        roots, poses = np.array([frame.root for frame in frames]), np.array([frame.rotations for frame in frames])
        positions, self._orientations = forward_kinematics(skeleton.offsets, roots, poses)
        arm = np.mean([skeleton.length(f"{side}_elbow") + skeleton.length(f"{side}_wrist") for side in SIDES])
        self._positions = positions * _ARM / arm
        self.faces = np.array([frame.weights for frame in frames])

    def position(self, joint: str) -> Array:
        """(frames, 3) in the world, scaled [m]."""
        return np.asarray(self._positions[:, INDEX[joint]])

    def pair(self, joint: str) -> Array:
        """(frames, 2, 3): the position of that joint on both sides."""
        return np.stack([self.position(f"{side}_{joint}") for side in SIDES], axis=1)

    def orientation(self, joint: str) -> Rotation:
        """In the world."""
        return Rotation.from_quat(self._orientations[:, INDEX[joint]])

    def wrists(self) -> Array:
        """(frames, 2, 3) from the chest and in its axes, so that the trunk's motion does not count as the arms'."""
        to_chest = self.orientation(_CHEST).inv().as_quat()
        return quat.rotate(to_chest[:, None], self.pair("wrist") - self.position(_CHEST)[:, None])

    def finger_bends(self) -> Array:
        """(frames, 2, 4): the angle between each finger's middle bone and the palm [degrees]."""
        cosines = []
        for finger in ("index", "middle", "ring", "pinky"):
            palm, bone = self.pair(f"{finger}1") - self.pair("wrist"), self.pair(f"{finger}3") - self.pair(f"{finger}2")
            cosines.append((quat.normalize(palm) * quat.normalize(bone)).sum(axis=-1))
        return np.asarray(np.degrees(np.arccos(np.clip(np.stack(cosines, axis=-1), -1, 1))))


def measure() -> Iterator[Figure]:
    talks = [speaking_figures(record_speech(text, seed)) for text in TEXTS.values() for seed in SEEDS]
    waits = [idle_figures(record_idle(seed)) for seed in SEEDS]
    for runs in (talks, waits):
        for name in runs[0]:
            values, (low, high) = [run[name] for run in runs], BOUNDS[name]
            yield Figure(f"{name}: least of {len(runs)}", float(np.min(values)), "", high, low)
            yield Figure("  greatest", float(np.max(values)), "", high, low)


def record_speech(text: str, seed: int) -> Recording:
    """From `say`, with the default settings."""
    with Realizer(seed=seed, fps=_FPS) as realizer:
        realizer.say(text)
        return Recording([tick.frames["default"] for tick in realizer.run()])


def record_idle(seed: int) -> Recording:
    """With nothing to do, and the default settings."""
    with Realizer(seed=seed, fps=_FPS) as realizer:
        return Recording([tick.frames["default"] for tick in realizer.run(_IDLE_SECONDS)])


def missed(figures: dict[str, float]) -> dict[str, float]:
    """Those that are outside their bounds."""
    return {name: value for name, value in figures.items() if not BOUNDS[name][0] <= value <= BOUNDS[name][1]}


def speaking_figures(talk: Recording) -> dict[str, float]:
    """The bounds are for 40 s or more of speech."""
    return _hand_figures(talk) | _body_figures(talk)


def idle_figures(wait: Recording) -> dict[str, float]:
    """The bounds are for 40 s or more of standing."""
    head = _angles(wait.orientation(_HEAD))
    return {
        "idle head range deg": _range(head),
        "idle head settled %": _percent(_travel(head, 1.0) < _range(head) / 5),
        "idle chest range deg": _range(_angles(wait.orientation(_CHEST))),
        "idle sway cm": 100 * _range(_smoothed(wait.position(ROOT)[:, [0, 2]], 0.3)),
        "idle wrist cm/s": 100 * float(_derivative(_smoothed(wait.wrists(), 0.1)).mean()),
    }


def _hand_figures(talk: Recording) -> dict[str, float]:
    wrists, barely_smoothed = (_smoothed(talk.wrists(), seconds) for seconds in (0.06, 0.025))
    speeds = _derivative(wrists)
    faster, slower = speeds.max(axis=1), speeds.min(axis=1)
    is_up = _smoothed(talk.pair("shoulder") - talk.pair("wrist"), 0.06)[..., 1] < 0.8 * _ARM
    raised = [wrists[is_up[:, hand], hand] for hand in range(2)]
    recurs = np.concatenate([_recurrences(wrists[:, hand]) for hand in range(2)])
    return {
        "repeats %": _percent(recurs),
        "movements /min": len(recurs) / (speeds.size / _RATE / 60),
        "both hands %": _percent((3 * slower > faster)[faster > 0.25]),
        "hands up %": _percent(is_up),
        "gesture space cm": 100 * sum(float(np.sqrt(path.var(axis=0).sum())) for path in raised if len(path)) / 2,
        "holds %": _percent(_travel(wrists, 0.3) < 0.03),
        "arm frozen %": _percent(_travel(wrists, 1.0) < 0.015),
        "fingers frozen %": _percent(_travel(_smoothed(talk.finger_bends(), 0.1), 1.0) < 2),
        "speed distance": _hellinger(speeds),
        "peak speed m/s": float(_derivative(barely_smoothed).max()),
        "jerk m/s3": float(np.median(_derivative(barely_smoothed, 3))),
    }


def _body_figures(talk: Recording) -> dict[str, float]:
    chest, head = _angles(talk.orientation(ROOT).inv() * talk.orientation(_CHEST)), _angles(talk.orientation(_HEAD))
    hand_speed = _derivative(_smoothed(talk.wrists(), 0.06)).mean(axis=1)
    face = _smoothed(talk.faces[:, _UPPER_FACE], 0.1)
    return {
        "chest range deg": _range(chest),
        "chest follows r": float(np.corrcoef(_derivative(chest), hand_speed)[0, 1]),
        "head range deg": _range(head),
        "head speed deg/s": float(_derivative(head).mean()),
        "face active %": _percent((face > np.quantile(face, 0.1, axis=0) + 0.2).any(axis=1)),
    }


def _smoothed(signal: Array, seconds: float) -> Array:
    """At `_RATE`, through a Gaussian with that standard deviation, since jitter must not count as motion."""
    return np.asarray(gaussian_filter1d(signal, seconds * _FPS, axis=0, mode="nearest")[:: _FPS // _RATE])


def _angles(orientations: Rotation) -> Array:
    """(samples, 3): smoothed rotation vectors from the mean orientation [degrees]."""
    return _smoothed((orientations.mean().inv() * orientations).as_rotvec(degrees=True), 0.1)


def _derivative(signal: Array, order: int = 1) -> Array:
    """Its magnitude."""
    return np.asarray(np.linalg.norm(np.diff(signal, order, axis=0), axis=-1) * _RATE**order)


def _percent(conditions: Array) -> float:
    return 100 * float(conditions.mean()) if conditions.size else 0.0


def _range(points: Array) -> float:
    """From the 5th to the 95th percentile, along their principal axis."""
    _, axes = np.linalg.eigh(np.cov(points.T))
    low, high = np.quantile(points @ axes[:, -1], (0.05, 0.95))
    return float(high - low)


def _travel(signal: Array, seconds: float) -> Array:
    """The diagonal of the box around the signal, in each window of that length."""
    size = round(seconds * _RATE) + 1
    sides = maximum_filter1d(signal, size, axis=0) - minimum_filter1d(signal, size, axis=0)
    return np.asarray(np.linalg.norm(sides[size // 2 : len(signal) - (size - 1) // 2], axis=-1))


def _recurrences(path: Array) -> Array:
    """For each movement of a wrist, whether another has the same shape, to within a quarter of its size.

    A movement is the second around a speed that is above 0.35 m/s, and the highest for a quarter second either way.
    """
    speed, half = _derivative(path), _RATE // 2
    (peaks,) = argrelmax(speed, order=round(_RATE / 4))
    peaks = peaks[(speed[peaks] > 0.35) & (peaks >= half) & (peaks < len(speed) - half)]
    movements = path[peaks[:, None] + np.arange(-half, half + 1)]
    shapes = (movements - movements.mean(axis=1, keepdims=True)).reshape(len(peaks), 3 * (2 * half + 1))
    is_alike = cdist(shapes, shapes) < np.linalg.norm(shapes, axis=1, keepdims=True) / 4
    return np.asarray(is_alike.sum(axis=1) > 1)  # Each is like itself.


def _hellinger(speeds: Array) -> float:
    """The distance of their histogram from the speakers'."""
    counts, _ = np.histogram(speeds, [*(0.1 * np.arange(len(_SPEAKERS))), np.inf])
    overlap = np.sqrt(counts / counts.sum() * _SPEAKERS / _SPEAKERS.sum()).sum()
    return float(np.sqrt(1 - overlap))
