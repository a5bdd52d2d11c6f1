"""Elckerlyc's `<SkeletonInterpolator>` and `<SkeletonPose>`, to and from motions."""

import re

import numpy as np
from lxml import etree

from realizer.base.errors import RealizerError, unknown
from realizer.base.limits import limits
from realizer.base.xml import Element
from realizer.body import quaternion as quat
from realizer.body.joints import INDEX, ROOT, STAND_INS, UNUSED
from realizer.body.quaternion import Array
from realizer.body.recorded_motion import RecordedMotion
from realizer.formats.rows import numbers_of, unusable

INTERPOLATOR_ELEMENTS = ("SkeletonInterpolator", "SkeletonPose")

_WIDTHS = {"T": 3, "R": 4, "S": 3, "V": 3, "W": 3}
_ENCODING = re.compile(r"(T1(?!T))?(T?R?S?V?W?)")
_ROTATIONS = {
    **dict.fromkeys(("quaternion", "quat"), "wxyz"),
    **dict.fromkeys(("xyzw", "reversedQuat"), "xyzw"),
    "axisangles": "axisangles",
}


def read_interpolator(element: Element) -> RecordedMotion:
    """The element as a motion. Bones keep the avatar's lengths, so of the translations only the root's is used."""
    element.allow("parts", "encoding", "rotationEncoding", "id", "description")
    parts = [known_joint(name, element) for name in element.string("parts").split()]
    if len(set(parts)) < len(parts):
        raise element.error(f"'parts' names the joint '{max(parts, key=parts.count)}' twice")
    encoding = _ENCODING.fullmatch(element.string("encoding"))
    if encoding is None:
        usual = "T1 or T, then R, S, V and W, in this order and each if wanted; usual are R, T1R and TR"
        raise element.error(f"unknown encoding '{element.string('encoding')[:80]}'; it is {usual}")
    lead, width = 3 * bool(encoding[1]), sum(_WIDTHS[letter] for letter in encoding[2])
    times, rows = read_rows(element, lead + width * len(parts), timed=element.name != "SkeletonPose")
    own = rows[:, lead:].reshape(len(rows), len(parts), width)

    rotations: dict[str, Array] = {}
    if "R" in encoding[2]:
        form = _ROTATIONS[element.choice("rotationEncoding", _ROTATIONS, "quaternion")]
        turns = _rotations(own[..., 3 * ("T" in encoding[2]) :][..., :4], form)
        for column, part in enumerate(parts):
            if part not in UNUSED:
                joint = STAND_INS.get(part, part)
                rotations[joint] = quat.multiply(rotations.get(joint, quat.IDENTITY), turns[:, column])
    root = None
    if lead and parts[0] == ROOT:
        root = rows[:, :3]
    elif "T" in encoding[2] and ROOT in parts:
        root = own[:, parts.index(ROOT), :3]
    if root is not None and np.abs(root).max() > limits().metres:
        raise element.error(f"the root must stay within {limits().metres:g} m of the origin")
    return RecordedMotion(times, rotations, root)


def known_joint(name: str, element: Element) -> str:
    """`name`, if it is one of Elckerlyc's joints."""
    if name not in INDEX and name not in STAND_INS and name not in UNUSED:
        raise element.error(unknown("joint", name, [*INDEX, *STAND_INS]))
    return name


def read_rows(element: Element, width: int, *, timed: bool = True) -> tuple[Array, Array]:
    """The times (frames,) [s] and values (frames, width) in an element's text. Without times there is one frame."""
    list(element.children())
    words = element.text.split()
    if len(words) > limits().numbers_in_clip:
        raise element.error(f"<{element.name}> may hold at most {limits().numbers_in_clip} numbers")
    if fault := unusable(numbers := numbers_of(words), words):
        raise _error_at(element, *fault)
    step = width + timed
    if not words or len(words) % step or (not timed and len(words) != step):
        needed = f"each frame needs a time and {width} values" if timed else f"it needs {width}"
        raise element.error(f"<{element.name}> has {len(words)} numbers, but for its parts {needed}")
    rows = numbers.reshape(-1, step)
    times = rows[:, 0].round(9) if timed else np.zeros(1)
    if (faults := np.flatnonzero(np.diff(times) < 0)).size:
        early, late = times[faults[0] : faults[0] + 2]
        raise _error_at(element, (faults[0] + 1) * step, f"the time {late:g} comes after {early:g}; times must rise")
    if times[-1] - times[0] > limits().seconds:
        raise element.error(f"<{element.name}> may last at most {limits().seconds:g} s")
    return times, rows[:, timed:]


def interpolator_element(motion: RecordedMotion) -> etree._Element:
    """A `<SkeletonInterpolator>` with a line for each frame. A motion that places the root must also turn it."""
    parts = sorted(motion.rotations, key=INDEX.__getitem__)
    columns = [np.roll(motion.rotations[joint], 1, axis=1) for joint in parts]
    rows = np.column_stack([motion.times, *([] if motion.root is None else [motion.root]), *columns]).round(4) + 0.0
    lines = "".join(f"    {' '.join(f'{number:.8g}' for number in row)}\n" for row in rows.tolist())
    element = etree.Element(
        "SkeletonInterpolator", encoding="R" if motion.root is None else "T1R", parts=" ".join(parts)
    )
    element.text = f"\n{lines}  "
    return element


def _rotations(numbers: Array, form: str) -> Array:
    """An axis of no length, or four zeros, count as no turn."""
    if form == "axisangles":
        return quat.from_rotation_vector(quat.normalize(numbers[..., :3]) * numbers[..., 3:])
    turns = np.roll(numbers, -1, axis=-1) if form == "wxyz" else numbers
    return quat.normalize(np.where(quat.dot(turns, turns) < 1e-18, quat.IDENTITY, turns))


def _error_at(element: Element, word: int, message: str) -> RealizerError:
    counts = np.cumsum([len(line.split()) for line in element.text.split("\n")])
    line = element.line + int(counts.searchsorted(word, side="right"))
    return RealizerError(f"in <{element.name}>: {message}", file=element.file, line=line)
