"""How well hands touch: gaps and depths between the skinned meshes of real frames, measured without the solver."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from benchmarks.blocks import block
from benchmarks.figure import Figure
from realizer import Realizer
from realizer.body.frame import Frame
from realizer.body.joints import JOINTS
from realizer.body.quaternion import Array
from realizer.engine.api import world_of
from realizer.export.model import Model
from realizer.formats.avatar import Avatar, default_avatar, load_avatar
from realizer.formats.glb import read_geometry, read_glb

GAP, DEPTH = 0.015, 0.01
"""The most that is allowed [m]."""

_HAND = r"(wrist|(thumb|index|middle|ring|pinky)\d)"
_PARTS = {
    **{"palm": "{own}_wrist", "thumb": "{own}_thumb3", "index": "{own}_index3", "hand": "{own}_" + _HAND},
    **{"fingertips": "{own}_(index|middle|ring)3", "knuckles": "{own}_(index|middle|ring|pinky)[12]"},
    **{"head": "skullbase|temporo.*", "neck": r"vc\d|skullbase", "trunk": r"Humanoid.*|sacro.*|v[lt]\d+|._sterno.*"},
    **{"thigh": "{own}_(hip|knee)", "other hand": "{other}_" + _HAND, "other arm": "{other}_(shoulder|elbow)"},
    **{"body": r"(?!{own}_shoulder|._elbow|._" + _HAND + ").*", "forearm": "{own}_elbow"},
    "whole other arm": "{other}_(shoulder|elbow|" + _HAND + ")",
}
"""The joints that carry each part of the meshes."""
_RAYS = np.array([ray for ray in np.ndindex(3, 3, 3) if ray != (1, 1, 1)]) - 1.0
_SHARES = np.array([(a, b, 8 - a - b) for a in range(9) for b in range(9 - a)]) / 8


class Case(NamedTuple):
    """A behavior, the sync point at which it is held, and what touches what: a side, its part, and another part."""

    behavior: str
    point: str
    touches: tuple[tuple[str, str, str], ...]


def _gesture(lexeme: str, point: str, *touches: str, mode: str = "RIGHT_HAND") -> Case:
    return Case(f'<gesture id="c" lexeme="{lexeme}" mode="{mode}" start="1"/>', point, _split(touches))


def _posture(parts: str, *touches: str) -> Case:
    poses = (part.partition("=")[::2] for part in parts.split())
    body = "".join(f'<pose part="{a}" lexeme="{b}"/>' if b else f'<stance type="{a}"/>' for a, b in poses)
    return Case(f'<posture id="c" start="1">{body}</posture>', "relax", _split(touches))


def _split(touches: tuple[str, ...]) -> tuple[tuple[str, str, str], ...]:
    words = (touch.split(maxsplit=2) for touch in touches)
    return tuple((side, part, other) for sides, part, other in words for side in sides)


CASES = {
    "BLOW_KISS": _gesture("BLOW_KISS", "strokeStart", "r fingertips head"),
    "BLOW_KISS, both": _gesture("BLOW_KISS", "strokeStart", "lr fingertips head", mode="BOTH_HANDS"),
    "BOW": _gesture("BOW", "stroke", "lr palm thigh"),
    "CALL": _gesture("CALL", "relax", "r thumb head"),
    "CLAP": _gesture("CLAP", "relax", "r palm other hand"),
    "FACEPALM": _gesture("FACEPALM", "relax", "r palm head"),
    "FACEPALM, both": _gesture("FACEPALM", "relax", "lr palm head", mode="BOTH_HANDS"),
    "HAND_ON_HEART": _gesture("HAND_ON_HEART", "relax", "r palm trunk"),
    "HAND_ON_HEART, left": _gesture("HAND_ON_HEART", "relax", "l palm trunk", mode="LEFT_HAND"),
    "HAND_ON_HEART, both": _gesture("HAND_ON_HEART", "relax", "l palm trunk", "r palm other hand", mode="BOTH_HANDS"),
    "HUSH": _gesture("HUSH", "relax", "r index head"),
    "IDEA": _gesture("IDEA", "strokeStart", "r index head"),
    "JOIN": _gesture("JOIN", "relax", "r fingertips other hand"),
    "LIST": _gesture("LIST", "relax", "r index other hand"),
    "LISTEN": _gesture("LISTEN", "relax", "r thumb head"),
    "LISTEN, both": _gesture("LISTEN", "relax", "lr thumb head", mode="BOTH_HANDS"),
    "ME": _gesture("ME", "relax", "r index trunk"),
    "RUB_HANDS": _gesture("RUB_HANDS", "relax", "r palm other hand"),
    "RUB_NECK": _gesture("RUB_NECK", "stroke", "r palm neck"),
    "SCRATCH_HEAD": _gesture("SCRATCH_HEAD", "relax", "r fingertips head"),
    "SCRATCH_HEAD, left": _gesture("SCRATCH_HEAD", "relax", "l fingertips head", mode="LEFT_HAND"),
    "SIDE_BEND": _gesture("SIDE_BEND", "stroke", "l palm trunk"),
    "THANKS": _gesture("THANKS", "relax", "r palm other hand"),
    "THINKING": _gesture("THINKING", "relax", "r knuckles head", "l hand other arm"),
    "THINKING, left": _gesture("THINKING", "relax", "l knuckles head", "r hand other arm", mode="LEFT_HAND"),
    "TIME_OUT": _gesture("TIME_OUT", "relax", "r palm other hand"),
    "WE": _gesture("WE", "relax", "r fingertips trunk"),
    "WIPE_BROW": _gesture("WIPE_BROW", "strokeStart", "r palm head"),
    "WRITE": _gesture("WRITE", "relax", "r index other hand"),
    "YAWN": _gesture("YAWN", "stroke", "r fingertips head"),
    "ARMS_AKIMBO": _posture("ARMS=ARMS_AKIMBO", "lr palm trunk"),
    "ARMS_BEHIND": _posture("ARMS=ARMS_BEHIND", "r hand trunk", "l hand other hand"),
    "ARMS_CROSSED": _posture("ARMS=ARMS_CROSSED", "r palm other arm", "l palm trunk"),
    "HANDS_TOGETHER": _posture("ARMS=HANDS_TOGETHER", "r palm other hand"),
    "RELAXED": _posture("WHOLEBODY=RELAXED", "r palm trunk"),
    "CROUCHING": _posture("CROUCHING", "lr palm thigh"),
    "SITTING": _posture("SITTING", "lr palm thigh"),
    "SITTING, leaning forward": _posture("SITTING WHOLEBODY=LEANING_FORWARD", "lr palm thigh"),
    "SITTING, leaning back": _posture("SITTING WHOLEBODY=LEANING_BACKWARD", "lr palm thigh"),
    "SITTING, knees open": _posture("SITTING LEGS=LEGS_OPEN", "lr palm thigh"),
    "SITTING, legs crossed": _posture("SITTING LEGS=LEGS_CROSSED", "lr palm thigh"),
}
_GAZE = '<gaze id="{0}" target="{0}" influence="NECK" start="0" end="8"/>'
CONDITIONS = {
    "alone": "",
    "with idle life and physics": "",
    "and a gaze to the left": _GAZE.format("left"),
    "and a gaze to the right": _GAZE.format("right"),
    "and a nod": '<head id="n" lexeme="NOD" amount="1" stroke="c:{point}"/>',
}
_TARGETS = {"left": (1.0, 1.8, 2.0), "right": (-1.0, 1.3, 2.0)}


class Errors(NamedTuple):
    """The worst in one frame [m]."""

    gap: float
    hand_inside: float
    forearm_inside: float


class Meshes:
    """An avatar's triangles, each vertex with the joint that carries most of it."""

    def __init__(self, avatar: Avatar) -> None:
        self.avatar, self._model, tree = avatar, Model(avatar), avatar.rig.tree
        joints = {bone.node: bone.joint for bone in avatar.rig.description.bones}
        for node in tree.order:
            joints.setdefault(node, joints.get(tree.parents[node], 0))
        carriers, triangles = list[int](), []
        for part in read_geometry(read_glb(avatar.data), tree):
            if len(part.triangles):
                triangles.append(part.triangles.astype(int) + len(carriers))
                slots = np.take_along_axis(part.joints, part.weights.argmax(axis=1)[:, None], axis=1)
                carriers += [joints[part.joint_nodes[slot]] for slot in slots[:, 0]]
        self._carriers, self._triangles = np.array(carriers), np.concatenate(triangles)

    def errors(self, frame: Frame, touches: tuple[tuple[str, str, str], ...]) -> Errors:
        """Depths are those of the arms that touch."""
        vertices = np.concatenate([posed.positions for posed in self._model.pose(frame)]).astype(float)

        def points(part: str, side: str) -> Array:
            return np.asarray(vertices[self._in(part, side)])

        def triangles(part: str, side: str) -> Array:
            return np.asarray(vertices[self._triangles[self._in(part, side)[self._triangles].any(axis=1)]])

        def inside(part: str) -> float:
            sides, others = {side for side, _, _ in touches}, ("body", "whole other arm")
            return max(_depth(points(part, side), triangles(other, side)) for side in sides for other in others)

        gap = max(_gap(points(part, side), triangles(other, side)) for side, part, other in touches)
        return Errors(gap, inside("hand"), inside("forearm"))

    def _in(self, part: str, side: str) -> NDArray[np.bool_]:
        pattern = _PARTS[part].format(own=side, other="lr"[side == "l"])
        return np.array([bool(re.fullmatch(pattern, joint)) for joint in JOINTS])[self._carriers]


def measure() -> Iterator[Figure]:
    for avatar in avatars():
        meshes = Meshes(avatar)
        for condition in CONDITIONS:
            found = {name: meshes.errors(held(avatar, case, condition), case.touches) for name, case in CASES.items()}
            yield Figure(f"contacts on {avatar.title}, {condition}", len(found), "")
            yield _worst("widest gap", {name: each.gap for name, each in found.items()}, GAP)
            yield _worst("deepest hand", {name: each.hand_inside for name, each in found.items()}, DEPTH)
            yield _worst("deepest forearm", {name: each.forearm_inside for name, each in found.items()}, DEPTH)


def avatars() -> list[Avatar]:
    """The default one, and those of the corpus if `REALIZER_CORPUS` names that."""
    corpus = os.environ.get("REALIZER_CORPUS")
    files = sorted(Path(corpus, "avatars").glob("*.glb")) if corpus else []
    return [default_avatar(), *(load_avatar(file.read_bytes(), file.name) for file in files)]


def held(avatar: Avatar, case: Case, condition: str) -> Frame:
    """The frame that is nearest to the case's sync point."""
    alive = condition != "alone"
    with Realizer(fps=30, idle=alive, physics=alive) as realizer:
        world_of(realizer).assets.avatars["body"] = avatar
        realizer.add_character("default", avatar="body")
        for name, position in _TARGETS.items():
            realizer.set_target(name, position)
        realizer.perform(block(case.behavior + CONDITIONS[condition].format(point=case.point)))
        for tick in realizer.run():
            messages = (message.to_dict() for message in tick.feedback)
            if any(message.get("id", "").endswith(f":c:{case.point}") for message in messages):
                return tick.frames["default"]
    raise RuntimeError(f"{case.behavior} never came to {case.point}")


def _worst(name: str, metres: Mapping[str, float], bound: float) -> Figure:
    case = max(metres, key=metres.__getitem__)
    return Figure(f"  {name} ({case})", 1000 * metres[case], "mm", 1000 * bound)


def _gap(points: Array, triangles: Array) -> float:
    """To points that lie close together on the triangles, and so a little too wide."""
    corners = KDTree(points).query(triangles.reshape(-1, 3), distance_upper_bound=0.2)[0].reshape(-1, 3).min(axis=1)
    near = triangles[corners <= corners.min() + 0.03]
    return float(KDTree(points).query((_SHARES @ near).reshape(-1, 3))[0].min())


def _depth(points: Array, triangles: Array) -> float:
    """The shortest straight way on which the deepest point gets past all triangles. The mesh need not be closed."""
    depths = np.full(len(points), np.inf)
    outward = points.mean(axis=0) - triangles.mean(axis=(0, 1))
    for ray in _RAYS[np.argsort(-_RAYS @ outward / np.linalg.norm(_RAYS, axis=1))]:
        if not (inside := depths > 0).any():
            break
        axes = np.linalg.svd(ray[None])[2]
        axes[0] = ray / np.linalg.norm(ray)
        depths[inside] = np.minimum(depths[inside], _last_hits(points[inside] @ axes.T, triangles @ axes.T))
    return float(depths.max())


def _last_hits(points: Array, triangles: Array) -> Array:
    """How far along the first axis each point meets its last triangle; 0 if it meets none."""
    a, b, c = triangles.swapaxes(0, 1)
    low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    near = (high > points.min(axis=0)).all(axis=1) & (low < points.max(axis=0))[:, 1:].all(axis=1)
    low, high, y, z = low[near], high[near], points[:, 1:2], points[:, 2:]
    point, triangle = np.nonzero((low[:, 1] <= y) & (y <= high[:, 1]) & (low[:, 2] <= z) & (z <= high[:, 2]))
    corners = triangles[near][triangle] - points[point, None]
    after, before = np.roll(corners, -1, axis=1), np.roll(corners, 1, axis=1)
    areas = after[..., 1] * before[..., 2] - after[..., 2] * before[..., 1]
    hit = (areas > 0).all(axis=1) | (areas < 0).all(axis=1)
    hits = np.zeros(len(points))
    np.maximum.at(hits, point[hit], np.vecdot(areas[hit], corners[hit, :, 0]) / areas[hit].sum(axis=1))
    return hits
