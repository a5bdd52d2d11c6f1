"""Reading `<keyframing>`: frames of joints, in H-Anim's terms or in ACE's, and of the face."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from realizer.base.errors import RealizerError, unknown
from realizer.base.limits import limits
from realizer.base.spellings import Spellings
from realizer.base.xml import Element, finite, no_number
from realizer.body import quaternion as quat
from realizer.body.easing import fade
from realizer.body.face import SHAPE_INDEX, SHAPES
from realizer.body.joint_limits import SHOULDER_CENTRE, within_limits
from realizer.body.joints import ARM, EYES, FINGERS, INDEX, JOINTS, NECK, SIDES, SPINE, STAND_INS, UNUSED
from realizer.body.quaternion import Array, X, Y, Z
from realizer.body.skeleton import neutral_poses
from realizer.motion import effort
from realizer.motion.murml.faults import Faults
from realizer.motion.murml.tracks import JOINT, MORPH, Channel, Key, Span, check_count

_ACE_JOINTS = {
    **{f"{side}_clavicle": f"{side}_sternoclavicular" for side in SIDES},
    **{f"{side}e_eye": f"{side}_eyeball_joint" for side in SIDES},
    **{
        f"{side}h_{letter}_joint{n}": f"{side}_{digit}{n}"
        for side in SIDES
        for letter, digit in zip("tpmrl", ("thumb", *FINGERS), strict=True)
        for n in range(4)
    },
}
"""Its `thumb0` only sets the thumb at an angle to the hand, as ours is already."""
_JOINT_NAMES = {name: name for name in (*JOINTS, *UNUSED)} | STAND_INS | _ACE_JOINTS
_JOINTS = Spellings(_JOINT_NAMES, str.lower)
_ARM_JOINTS = frozenset(joint for joints in ARM.values() for joint in joints)
_HANGING_OUT = 0.28
HANGING = {"l_shoulder": quat.about(Z, _HANGING_OUT), "r_shoulder": quat.about(Z, -_HANGING_OUT)}
"""With these turns, the hands hang beside the thighs."""
_BENT = np.radians(20)
_COLUMN, _OF_ITS_RANGE = [INDEX[joint] for joint in (*SPINE, *NECK)], 0.84
"""Spine and neck keep room for breath and idle motion."""
_MIDDLE_OF_RANGE = neutral_poses()
_MIDDLE_OF_RANGE[[INDEX["l_shoulder"], INDEX["r_shoulder"]]] = SHOULDER_CENTRE, quat.mirror(SHOULDER_CENTRE)
_THUMB_AXES = {"r": quat.normalize(np.array([0.7, 0.5, 0.5])), "l": quat.normalize(np.array([-0.7, 0.5, 0.5]))}

_MUSCLES: dict[str, tuple[Mapping[str, float], Mapping[str, float]]] = {"MUSCLE_KIEFER_AUF": ({"jawOpen": 1}, {})}
"""Max's, each with the shapes that it gives at 1, and at -1."""
for _word, _side in (("LINKS", "Left"), ("RECHTS", "Right")):
    _MUSCLES |= {
        f"MUSCLE_BRAUE_{_word}": ({f"browOuterUp{_side}": 1, "browInnerUp": 0.5}, {f"browDown{_side}": 1}),
        f"MUSCLE_AUGE_{_word}_LID": ({f"eyeBlink{_side}": 1}, {f"eyeWide{_side}": 1}),
        f"MUSCLE_AUGE_{_word}_RUND_OBEN": ({f"eyeSquint{_side}": 1}, {f"eyeWide{_side}": 1}),
        f"MUSCLE_AUGE_{_word}_RUND_UNTEN": ({}, {f"cheekSquint{_side}": 1}),
    }

_ATTRIBUTES = ("mode", "easescale", "easeturningpoint", "dont_insert_startframe", "name", "scope", "priority")
_ENTRY = re.compile(r"\(([^()]*)\)")
_LARGEST = 3600.0
_QUICKEST = 0.1
"""The ease brings no two frames nearer together than this [s]."""


class _Frame(NamedTuple):
    """Joints have roll, pitch and yaw [rad], and morphs a weight. The names are as their tables spell them."""

    time: float
    joints: dict[str, Array]
    morphs: dict[str, Array]
    line: int


class KeyframeReader:
    """Reads the keyframes of one description. `morphs` has the 52 weights of all that a face can name."""

    def __init__(self, morphs: Mapping[str, Array], faults: Faults) -> None:
        self._morphs, self._faults = morphs, faults
        self._morph_names, self._unknown = Spellings([*morphs, *_MUSCLES], str.lower), set[str]()

    def read(self, keyframing: Element) -> Span:
        self._faults.check_attributes(keyframing, *_ATTRIBUTES)
        ease, turning_point = keyframing.number("easescale", 1.0), keyframing.number("easeturningpoint", 0.5)
        if not (0 <= ease <= 100 and 0 <= turning_point <= 1):
            raise keyframing.error("easescale must lie from 0 to 100, and easeturningpoint from 0 to 1")
        if not (frames := self._frames(keyframing)):
            raise keyframing.error("<keyframing> needs a <phase>, with a <frame> that moves something")
        times = np.array([frame.time for frame in frames])
        times -= times[0] * keyframing.flag("dont_insert_startframe", False)
        poses, joints = _poses(frames, times)
        times = _eased(times, ease, turning_point, poses)
        columns = {Channel(JOINT, joint): np.insert(poses[:, INDEX[joint]], 4, 1, axis=1) for joint in joints}
        weights = _columns([frame.morphs for frame in frames], times)
        columns |= {Channel(MORPH, name): rows for name, rows in weights.items()}
        at_rest = not any(values.any() for values in (*frames[0].joints.values(), *frames[0].morphs.values()))
        first = int(at_rest and times[0] == 0 < times[-1])  # That is the start frame, which the preparation stands for.
        keys = [(n, float(times[n] - times[first]), first < n < len(frames) - 1) for n in range(first, len(frames))]
        tracks = {
            channel: [Key(time, rows[n], frames[n].line, through) for n, time, through in keys]
            for channel, rows in columns.items()
        }
        return Span(tracks, keys[-1][1], float(times[first]))

    def _frames(self, keyframing: Element) -> list[_Frame]:
        """The times of a phase count from the last frame before it. Of two frames at one time, the later counts."""
        frames: list[_Frame] = []
        for phase in self._children(keyframing, "phase"):
            began = frames[-1].time if frames else 0.0
            for element in self._children(phase, "frame"):
                self._faults.check_attributes(element, "ftime")
                with self._faults.leaving_out(element):
                    frame = _Frame(round(began + element.number("ftime"), 6), {}, {}, element.line)
                    if not (frames[-1].time if frames else 0) <= frame.time <= limits().clip_seconds:
                        raise element.error(f"ftime must rise from 0, up to {limits().clip_seconds:g} s in all")
                    for posture in self._children(element, "posture"):
                        self._read_posture(posture, frame)
                    if frames and frames[-1].time == frame.time:
                        frames[-1].joints.update(frame.joints)
                        frames[-1].morphs.update(frame.morphs)
                    else:
                        frames.append(frame)
                check_count(len(frames))
        return frames if any(frame.joints or frame.morphs for frame in frames) else []

    def _children(self, parent: Element, name: str) -> Iterator[Element]:
        for child in parent:
            if child.name == name:
                yield child
            else:
                self._faults.add(child, f"in <{parent.name}>: {unknown('element', child.name, [name])}")

    def _read_posture(self, posture: Element, frame: _Frame) -> None:
        if (stray := _ENTRY.sub(" ", posture.text).strip()).lower() not in ("", "humanoid"):
            shown = " ".join(stray.removeprefix("Humanoid").split())[:40]
            self._faults.add(posture, f"'{shown}' is left out; write (joint 3 roll pitch yaw) or (morph 1 percent)")
        for entry in _ENTRY.findall(posture.text):
            name, *words = entry.split() or [""]
            if name not in self._unknown:
                with self._faults.leaving_out(posture, f"({entry.strip()[:40]})"):
                    self._read_entry(name, _numbers(words), frame)

    def _read_entry(self, name: str, numbers: list[float], frame: _Frame) -> None:
        if joint := _JOINTS.get(name):
            if len(numbers) != 3:
                raise RealizerError("a joint needs 3 values: roll, pitch and yaw")
            frame.joints[joint] = np.radians(numbers)
        elif morph := self._morph_names.get(name):
            frame.morphs[morph] = np.array(numbers[:1]) / (1 if morph.startswith("MUSCLE_") else 100)
        else:
            self._unknown.add(name)  # One warning is enough for all frames.
            names = [*_MUSCLES] if name.upper().startswith("MUSCLE") else [*self._morphs]
            raise RealizerError(unknown("joint", name, _JOINT_NAMES) if numbers[1:] else unknown("morph", name, names))

    def faces_of(self, name: str) -> Array:
        """(2, 52): the faces of a morph or muscle at 1, and at -1."""
        ends = np.zeros((2, len(SHAPES)))
        if name in self._morphs:
            ends[0] = self._morphs[name]
        else:
            for end, shapes in zip(ends, _MUSCLES[name], strict=True):
                end[[SHAPE_INDEX[shape] for shape in shapes]] = list(shapes.values())
        return ends


def _numbers(words: list[str]) -> list[float]:
    """Without the count that stands before them."""
    numbers = [finite(word) for word in words]
    for word, number in zip(words, numbers, strict=True):
        if number is None or abs(number) > _LARGEST:
            raise RealizerError(f"'{word[:40]}' {no_number(word) if number is None else 'is too large'}")
    if not numbers or (numbers[1:] and numbers[0] != len(numbers) - 1):
        raise RealizerError("a name needs a count, and then that many values")
    return [number or 0.0 for number in numbers[1:] or numbers]


def _columns(frames: list[dict[str, Array]], times: Array) -> dict[str, Array]:
    """The values of each name in every frame. They are 0 up to the frame before the first that has the name."""
    columns = {}
    for name in dict.fromkeys(name for frame in frames for name in frame):
        given = {n: frame[name] for n, frame in enumerate(frames) if name in frame}
        given = {min(given) - 1: 0 * given[min(given)], **given} if min(given) else given
        own = np.array(list(given.values())).T
        columns[name] = np.column_stack([np.interp(times, times[list(given)], values) for values in own])
    return columns


def _poses(frames: list[_Frame], times: Array) -> tuple[Array, list[str]]:
    """A whole pose within the joints' limits for each frame, and the joints that any frame turns."""
    angles, poses = _columns([frame.joints for frame in frames], times), neutral_poses(len(frames))
    if not (joints := {name: joint for name in angles if (joint := _JOINT_NAMES[name]) in INDEX}):
        return poses, []
    is_ace = _is_ace(angles)
    for name, joint in joints.items():
        roll, pitch, yaw = angles[name].T
        turns = _ace_turns(joint, roll, pitch, yaw) if is_ace else None
        turns = quat.from_euler(np.column_stack([pitch, yaw, roll])) if turns is None else turns
        poses[:, INDEX[joint]] = quat.multiply(poses[:, INDEX[joint]], turns)
    if is_ace:
        _beside_the_thighs(poses)
    poses[:, _COLUMN] = quat.from_rotation_vector(quat.to_rotation_vector(poses[:, _COLUMN]) / _OF_ITS_RANGE)
    poses = np.array([within_limits(pose, 0.0) for pose in poses])
    poses[:, _COLUMN] = quat.from_rotation_vector(quat.to_rotation_vector(poses[:, _COLUMN]) * _OF_ITS_RANGE)
    # With these signs, the way from one frame to the next stays in a joint's range. The root has none.
    poses *= np.where(quat.dot(poses, _MIDDLE_OF_RANGE) < 0, -1, 1)
    poses[:, 0] = quat.unflipped(poses[:, 0])
    return poses, list(joints.values())


def _is_ace(angles: Mapping[str, Array]) -> bool:
    """Its elbows bend with a positive pitch, and H-Anim's with a negative one. If none is bent, the names tell."""
    pitches = [pitch for side in SIDES if f"{side}_elbow" in angles for pitch in angles[f"{side}_elbow"][:, 1]]
    if abs(most := max(pitches, key=abs, default=0.0)) > _BENT:
        return bool(most > 0)
    return any(name in _ACE_JOINTS for name in angles)


def _ace_turns(joint: str, roll: Array, pitch: Array, yaw: Array) -> Array | None:
    """None for a joint that turns as H-Anim's does. An arm's axes point down and to the right; its yaw is a twist."""
    if joint in EYES:
        return quat.from_euler(np.column_stack([pitch, -roll, np.zeros_like(yaw)]))
    if "thumb" in joint:
        return quat.about(_THUMB_AXES[joint[0]], roll)
    if joint in _ARM_JOINTS:
        return quat.multiply(quat.about(Z, roll), quat.multiply(quat.about(X, -pitch), quat.about(Y, -yaw)))
    return None


def _beside_the_thighs(poses: Array) -> None:
    """Max's arms hang straight down, from shoulders that are wider than a person's. Ours are turned outward there."""
    for side, out in zip(SIDES, (1, -1), strict=True):
        shoulder, elbow = poses[:, INDEX[f"{side}_shoulder"]], poses[:, INDEX[f"{side}_elbow"]]
        x, y, _ = (quat.rotate(shoulder, -Y) + quat.rotate(quat.multiply(shoulder, elbow), -Y)).T / 2
        lacking = np.maximum(_HANGING_OUT - out * x, 0) * fade((-y - 0.7) / 0.2)
        shoulder[:] = quat.multiply(quat.about(Z, out * lacking), shoulder)


def _eased(times: Array, scale: float, turning_point: float, poses: Array) -> Array:
    """The frames' times under MURML's ease of the whole span; or under as much of it as an arm can follow."""
    if not times[-1]:
        return times
    shares = np.linspace(0, 1, 257)
    reached = 1 / (1 + np.exp(-scale * (shares - turning_point))) + (2 * shares - 1) / (
        1 + np.exp(scale * turning_point)
    )
    eased = times[-1] * np.interp(times / times[-1], reached / reached[-1], shares)
    least = np.array([effort.least_time(effort.travel(a, b)) for a, b in pairwise([neutral_poses(), *poses])])
    plain, gained = np.diff(times, prepend=0), np.diff(times - eased, prepend=0)
    room = np.maximum(plain - np.maximum(least, _QUICKEST), 0)
    return np.asarray(times + (eased - times) * (room[gained > 0] / gained[gained > 0]).min(initial=1.0))
