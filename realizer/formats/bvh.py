"""BVH, to and from motions: a hierarchy of bones, and a row of channel values for each frame.

Angles on H-Anim's own skeleton are read as they are; any other rig is retargeted. We write every joint under its
H-Anim name, in centimetres, with the arms down where all angles are zero.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NoReturn

import numpy as np

from realizer.base.errors import RealizerError, TooLargeError, unknown
from realizer.base.files import open_text
from realizer.base.limits import MAX_FORMULA_VALUE, limits
from realizer.base.progress import Progress, chunks
from realizer.base.xml import finite
from realizer.body import euler
from realizer.body import quaternion as quat
from realizer.body.capture import retarget
from realizer.body.joints import EYES, INDEX, JAW, JOINTS, PARENT, ROOT, SIDES
from realizer.body.node_tree import NodeTree, transform
from realizer.body.quaternion import Array, Y, Z
from realizer.body.recorded_motion import RecordedMotion, recorded_root
from realizer.body.skeleton import Skeleton
from realizer.body.standard import STANDARD
from realizer.formats.rows import lines_of, numbers_of, unusable

_CHANNELS = {f"{axis}{kind}": (index, kind) for kind in ("position", "rotation") for index, axis in enumerate("xyz")}
_FRAME_TIMES = (0.0005, 10.0)
_DECIMAL_COMMA = re.compile(r",(?<=[0-9],)(?=[0-9])")
"""Exporters that follow the locale write these, and none groups thousands."""

_CALIBRATION_JUMP = 0.25
"""A first frame that lies this share of the figure's reach from the second is the rig's calibration pose."""
_VERTICAL = np.cos(np.radians(1))

_ORDER = "ZXY"
_TURNS = " ".join(f"{axis}rotation" for axis in _ORDER)
_CENTIMETRES = 100
_TIP = 0.025
"""The length of a bone that ends in no joint [m]."""


@dataclass(frozen=True, eq=False)
class Bvh:
    """A BVH file, in its own units and axes, which it does not declare. An end site is a node with no name."""

    tree: NodeTree
    channels: tuple[tuple[int, str], ...]
    """For each column: its node, and its name in lower case."""
    values: Array
    """(frames, columns); angles in degrees."""
    frame_time: float
    warnings: tuple[str, ...]

    def in_world(self, rows: slice = slice(None)) -> tuple[Array, Array]:
        """Every node's position (frames, nodes, 3) and orientation (frames, nodes, 4) in these rows."""
        values = self.values[rows]
        positions = np.tile(self.tree.local[:, :3, 3], (len(values), 1, 1))
        turns = np.tile(quat.IDENTITY, (*positions.shape[:2], 1))
        for column, (node, name) in zip(values.T, self.channels, strict=True):
            axis, kind = _CHANNELS[name]
            if kind == "position":
                positions[:, node, axis] = column
            else:
                turns[:, node] = quat.multiply(turns[:, node], quat.about(np.eye(3)[axis], np.radians(column)))
        for node, parent in enumerate(self.tree.parents):
            if parent >= 0:
                positions[:, node] = positions[:, parent] + quat.rotate(turns[:, parent], positions[:, node])
                turns[:, node] = quat.multiply(turns[:, parent], turns[:, node])
        return positions, turns


def is_bvh(data: bytes) -> bool:
    """Whether it begins as BVH does."""
    return open_text(data).read(200).lstrip().upper().startswith("HIERARCHY")


def read_bvh(data: bytes) -> Bvh:
    """Parse a file. Where the header and the rows disagree on the number of frames, the rows count."""
    words = _Words((number, _DECIMAL_COMMA.sub(".", line)) for number, line in lines_of(data))
    tree, channels = _read_hierarchy(words)
    words.expect("Frames")
    declared = words.number()
    words.expect("Frame")
    words.expect("Time")
    frame_time = words.number()
    if not _FRAME_TIMES[0] <= frame_time <= _FRAME_TIMES[1]:
        words.fail(f"a frame must last from {_FRAME_TIMES[0]:g} to {_FRAME_TIMES[1]:g} s, not {frame_time:g}")
    values = _read_rows(words, len(channels), len(tree.names))
    warnings = () if declared == len(values) else (f"it declares {declared:g} frames, but has {len(values)}",)
    return Bvh(tree, channels, values, frame_time, warnings)


class _Words:
    """The header word by word. `line` is that of the word that was last taken."""

    def __init__(self, lines: Iterator[tuple[int, str]]) -> None:
        self.lines, self.line = lines, 0
        self._left: list[str] = []

    def take(self) -> str:
        while not self._left:
            self.line, text = next(self.lines, None) or self.fail("the file ends before its frames")
            self._left = text.replace("{", " { ").replace("}", " } ").split()[::-1]
        word = self._left.pop()
        label, colon, rest = word.partition(":")
        if colon and label.lower() in ("frames", "time"):
            if rest:
                self._left.append(rest)
            return label
        return self.take() if word == ":" and self._left[-1:] != [":"] else word

    def name(self) -> str:
        """The words up to a brace: some exporters leave blanks in names."""
        words, line = [], self.line
        while (word := self.take()) != "{":
            if self.line != line:
                self.fail(f"'{{' is expected, not '{word[:40]}'")
            words.append(word)
        return " ".join(words)

    def expect(self, wanted: str) -> None:
        if (word := self.take()).lower() != wanted.lower():
            self.fail(f"'{wanted}' is expected, not '{word[:40]}'")

    def number(self) -> float:
        word = self.take()
        if (number := finite(word)) is None or abs(number) >= MAX_FORMULA_VALUE:
            self.fail(f"a number is expected, not '{word[:40]}'")
        return number

    def fail(self, cause: str) -> NoReturn:
        raise RealizerError(cause, line=max(self.line, 1))


def _read_hierarchy(words: _Words) -> tuple[NodeTree, tuple[tuple[int, str], ...]]:
    words.expect("HIERARCHY")
    names: list[str] = []
    parents, offsets, channels, open_nodes = [], [], [], [-1]
    while True:
        at_top = ("ROOT", "MOTION") if names else ("ROOT",)
        allowed = ("JOINT", "End", "}") if len(open_nodes) > 1 else at_top
        if (word := words.take()).upper() not in map(str.upper, allowed):
            words.fail(unknown("keyword", word, allowed))
        if word.upper() == "MOTION":
            break
        if word == "}":
            open_nodes.pop()
            continue
        if len(names) == limits().bones:
            words.fail(f"a skeleton may have at most {limits().bones} bones")
        name, is_end = words.name(), word.upper() == "END"
        parents.append(open_nodes[-1])
        open_nodes.append(len(names))
        names.append("" if is_end else name)
        words.expect("OFFSET")
        offsets.append([words.number() for _ in range(3)])
        if not is_end:
            channels += [(open_nodes[-1], channel) for channel in _read_channels(words)]
    local = transform(np.tile(np.eye(3), (len(names), 1, 1)), np.array(offsets))
    return NodeTree(tuple(names), tuple(parents), local, tuple(range(len(names)))), tuple(channels)


def _read_channels(words: _Words) -> list[str]:
    words.expect("CHANNELS")
    count, names = words.number(), []
    if count not in range(len(_CHANNELS) + 1):
        words.fail(f"a bone has from 0 to {len(_CHANNELS)} channels, not {count:g}")
    for _ in range(int(count)):
        if (word := words.take()).lower() not in _CHANNELS:
            words.fail(unknown("channel", word, map(str.capitalize, _CHANNELS)))
        names.append(word.lower())
    return names


def _read_rows(words: _Words, width: int, nodes: int) -> Array:
    most = min(limits().bone_frames // nodes, limits().frames_in_file)
    numbered = list(islice(words.lines, most))
    if not numbered:
        words.fail("the file has no frames")
    if next(words.lines, None):
        raise TooLargeError(f"with {nodes} bones it may have at most {most} frames", line=words.line)
    rows = np.empty((len(numbered), width))
    for row, (words.line, line) in zip(rows, numbered, strict=True):
        texts = line.split()
        if len(texts) != width:
            words.fail(f"this frame has {len(texts)} values, but the hierarchy has {width} channels")
        try:
            row[:] = texts
        except ValueError:
            row[:] = numbers_of(texts)
        if fault := unusable(row, texts):
            words.fail(fault[1])
    return rows


def bvh_motion(bvh: Bvh, rows: slice) -> RecordedMotion:
    """The frames in these rows as a motion, at their times in the file."""
    times = (np.arange(len(bvh.values), dtype=np.float64) * bvh.frame_time)[rows]
    positions, orientations = bvh.in_world(rows)
    if _is_hanim(bvh.tree):
        return _without_retargeting(bvh.tree, times, positions, orientations)
    skip = _calibration_frames(positions)
    return retarget(bvh.tree, times[skip:], positions[skip:], orientations[skip:])


def _is_hanim(tree: NodeTree) -> bool:
    """Whether it has our joints, and stands in the neutral pose where all angles are zero."""
    parents = {name: tree.names[up] if up >= 0 else None for name, up in zip(tree.names, tree.parents, strict=True)}
    if any(parents.get(joint, "") != parent for joint, parent in PARENT.items()):
        return False
    offsets = dict(zip(tree.names, tree.local[:, :3, 3], strict=True))
    limbs = np.array([offsets[f"{side}_{joint}"] for side in SIDES for joint in ("elbow", "wrist", "knee", "ankle")])
    return bool((quat.normalize(limbs) @ -Y > _VERTICAL).all() and offsets["l_hip"][0] > 0 and _height(tree) > 0)


def _height(tree: NodeTree) -> float:
    """The height of the root above the lowest point."""
    return float(tree.world[tree.names.index(ROOT), 1, 3] - tree.world[:, 1, 3].min())


def _without_retargeting(tree: NodeTree, times: Array, positions: Array, orientations: Array) -> RecordedMotion:
    nodes = {joint: tree.names.index(joint) for joint in JOINTS}
    rotations = {
        joint: quat.multiply(
            quat.IDENTITY if parent is None else quat.inverse(orientations[:, nodes[parent]]),
            orientations[:, nodes[joint]],
        )
        for joint, parent in PARENT.items()
    }
    root, left, right = tree.world[[nodes[ROOT], nodes["l_ankle"], nodes["r_ankle"]], :3, 3]
    standing = root - (left + right) / 2 + STANDARD.centre("l_ankle") * [0, 0, _height(tree) / STANDARD.offsets[0, 1]]
    standing[1] = _height(tree)
    return RecordedMotion(times, rotations, recorded_root(positions[:, nodes[ROOT]], standing))


def _calibration_frames(positions: Array) -> int:
    """How many frames at the start are a calibration pose. A filter may have spread the jump from it over a few."""
    if len(positions) < 2:
        return 0
    steps = np.linalg.norm(np.diff(positions[:20], axis=0), axis=-1).max(axis=1)
    size = np.linalg.norm(positions[0] - positions[0, 0], axis=-1).max()
    return int((steps <= 3 * np.median(steps)).argmax()) if steps[0] > _CALIBRATION_JUMP * size else 0


def write_bvh(motion: RecordedMotion, skeleton: Skeleton, fps: int, progress: Progress) -> bytes:
    """A BVH file of `motion`, which has its frames at `fps`."""
    root, rotations, _ = motion.whole(skeleton)
    # `JOINTS` is not depth first, and columns follow the hierarchy.
    angles = euler.unbroken(euler.to_angles(rotations[:, [INDEX[joint] for joint in _depth_first(ROOT)]], _ORDER))
    rows = np.hstack([_CENTIMETRES * root, np.degrees(angles).reshape(len(root), -1)])
    lines = ["HIERARCHY", *_bone(ROOT, skeleton), "MOTION", f"Frames: {len(rows)}", f"Frame Time: {1 / fps:.9f}"]
    for chunk in chunks(len(rows), progress):
        lines += map(_as_text, rows[chunk])
    return "\n".join([*lines, ""]).encode()


def _children(joint: str) -> list[str]:
    return [child for child in JOINTS if PARENT[child] == joint]


def _depth_first(joint: str) -> Iterator[str]:
    yield joint
    for child in _children(joint):
        yield from _depth_first(child)


def _bone(joint: str, skeleton: Skeleton) -> list[str]:
    if joint == ROOT:  # Some programs add the root's offset to its position, and some do not.
        inside = ["OFFSET 0 0 0", f"CHANNELS 6 Xposition Yposition Zposition {_TURNS}"]
    else:
        inside = [f"OFFSET {_as_text(_CENTIMETRES * skeleton.offsets[INDEX[joint]])}", f"CHANNELS 3 {_TURNS}"]
    below = [line for child in _children(joint) for line in _bone(child, skeleton)]
    below = below or _block("End Site", [f"OFFSET {_as_text(_CENTIMETRES * _tip(joint, skeleton))}"])
    return _block(f"{'ROOT' if joint == ROOT else 'JOINT'} {joint}", inside + below)


def _block(title: str, lines: list[str]) -> list[str]:
    return [title, "{", *(f"\t{line}" for line in lines), "}"]


def _tip(joint: str, skeleton: Skeleton) -> Array:
    if joint.endswith("metatarsal"):  # On the floor, which tells a reader how high the root stands.
        return _TIP * Z - skeleton.centre(joint) * Y
    return _TIP * (Z if joint in (*EYES, JAW) else quat.normalize(skeleton.offsets[INDEX[joint]] - 1e-6 * Y))


def _as_text(values: Array) -> str:
    return " ".join(f"{value:.4f}".rstrip("0").rstrip(".") for value in (values.round(4) + 0.0).tolist())
