"""Retargeting motion capture to our joints.

Many rigs are no body at all when every angle is zero, so a bone's neutral orientation is not read off that pose. It
follows from where the bone's child lies, and from which way elbows, knees and trunk face over the whole recording.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from realizer.base.errors import RealizerError
from realizer.body import quaternion as quat
from realizer.body.bone_names import joints_of_capture
from realizer.body.joints import FINGERS, INDEX, JOINTS, NECK, PARENT, ROOT, SIDE_WORDS, SIDES, SPINE, parent_among
from realizer.body.neutral_pose import THUMB_DIRECTION
from realizer.body.node_tree import NodeTree
from realizer.body.quaternion import Array, X, Y, Z
from realizer.body.recorded_motion import ROOT_HEIGHT, RecordedMotion
from realizer.body.rig import twist_of
from realizer.body.skeleton import leg_length
from realizer.body.standard import STANDARD

_NEEDED = {
    "shoulder": "upper arm",
    "elbow": "forearm",
    "wrist": "hand",
    "hip": "thigh",
    "knee": "shin",
    "ankle": "foot",
}
_CLEAR_BEND = np.cos(np.radians(20))
_ALIGNED = np.cos(np.radians(8))
_DROOP = 0.1
"""How far a collarbone at ease hangs below its neutral pose [rad]."""
_HINT = 0.002
"""How much a limb that never bends counts on bending as the trunk faces."""
_LEG = leg_length(STANDARD)
_HIPS = STANDARD.centre("l_hip") * [0, 1, 1] - STANDARD.offsets[0]


def retarget(tree: NodeTree, times: Array, positions: Array, orientations: Array) -> RecordedMotion:
    """From each node's position (frames, nodes, 3) and orientation (frames, nodes, 4), in any units and axes.

    The motion begins with its feet about the origin, facing +Z.
    """
    capture = _Capture(tree, positions, orientations)
    turns = capture.trunk()
    for side in SIDES:
        turns |= capture.leg(side, turns[ROOT]) | capture.arm(side, turns["vt1"])
    first_left = quat.rotate(turns[ROOT][0], X)
    to_ours = quat.inverse(_frame(capture.up, quat.cross(first_left, capture.up)))
    rotations = {ROOT: quat.multiply(to_ours, turns[ROOT])}
    for joint in JOINTS[1:]:
        if joint in turns:
            rotations[joint] = quat.multiply(quat.inverse(turns[parent_among(joint, turns)]), turns[joint])
    for side in SIDES:  # Our forearm twists at the wrist.
        twist = quat.about(Y, twist_of(rotations[f"{side}_elbow"]))
        rotations[f"{side}_elbow"] = quat.multiply(rotations[f"{side}_elbow"], quat.inverse(twist))
        rotations[f"{side}_wrist"] = quat.multiply(twist, rotations[f"{side}_wrist"])
    return RecordedMotion(times, rotations, capture.root(to_ours, rotations[ROOT]))


class _Capture:
    """A recording of a rig's nodes. Its methods give our joints' orientations in the file's world."""

    def __init__(self, tree: NodeTree, positions: Array, orientations: Array) -> None:
        self._tree, self._positions, self._orientations = tree, positions, orientations
        self._nodes = joints_of_capture(tree)
        sided = {f"{s}_{joint}": f"{word} {bone}" for joint, bone in _NEEDED.items() for s, word in SIDE_WORDS.items()}
        if missing := [bone for joint, bone in {"skullbase": "head", **sided}.items() if joint not in self._nodes]:
            known = "H-Anim, Mixamo, MotionBuilder, CMU, Daz, Character Creator, Unreal, 3ds Max, SMPL and VRM"
            raise RealizerError(f"found no bone for the {', '.join(missing)}; known are the names of {known}")
        size = np.linalg.norm(self._at("skullbase") - self._middle("hip"), axis=-1).mean()
        for side in SIDES:
            for start, end in (("shoulder", "elbow"), ("elbow", "wrist"), ("hip", "knee"), ("knee", "ankle")):
                if not self._length(f"{side}_{start}", f"{side}_{end}") > 1e-3 * size > 0:
                    raise RealizerError(f"the bone '{tree.names[self._nodes[f'{side}_{start}']]}' has no length")
        self.up = _nearest_axis((self._at("skullbase") - self._middle("ankle")).mean(axis=0))

    def trunk(self) -> dict[str, Array]:
        """Pelvis, spine and neck. Their bones are found by the hierarchy, whatever their names and number."""
        pelvis, chest = self._fork("l_hip", "r_hip"), self._fork("l_shoulder", "r_shoulder")
        spine = [node for node in chest if node not in pelvis] or chest[-1:]
        neck = [node for node in self._path("skullbase") if node not in chest] or chest[-1:]
        up = quat.normalize(self._middle("shoulder") - self._middle("hip"))
        hips, shoulders = (quat.normalize(self._at(f"l_{j}") - self._at(f"r_{j}")) for j in ("hip", "shoulder"))

        own_up, own_left = _nearest_axis(self._seen_from(pelvis[-1], up)), self._seen_from(pelvis[-1], hips)
        if own_left @ _nearest_axis(own_left) > _ALIGNED:
            own_left = _nearest_axis(own_left)
        neutral = _frame(own_up, quat.cross(own_left, own_up))

        def upright(node: int, left: Array) -> Array:
            """The axes of the trunk's bones differ from those of the pelvis by quarter turns at most."""
            y, x = (quat.rotate(quat.inverse(neutral), self._seen_from(node, way)) for way in (up, left))
            y = _nearest_axis(y)
            quarters = _frame(y, quat.cross(_nearest_axis(x - y * (x @ y)), y))
            return self._turned(node, quat.multiply(neutral, quarters))

        turns = {ROOT: self._turned(pelvis[-1], neutral)}
        for joints, nodes, left in ((SPINE, spine, hips + shoulders), (NECK, neck, shoulders)):
            turns |= _spread(joints, turns[PARENT[joints[0]] or ROOT], [upright(node, left) for node in nodes])
        return turns

    def leg(self, side: str, pelvis: Array) -> dict[str, Array]:
        """Thigh, shin and foot."""
        hip, knee, ankle = (f"{side}_{joint}" for joint in ("hip", "knee", "ankle"))
        turns = self._limb(hip, knee, ankle, -1, quat.rotate(pelvis, Z))
        height = self._at(ankle) @ self.up
        flat = height <= np.quantile(height, 0.3)  # A foot that is at its lowest stands on its sole.
        foot = self._nodes[ankle]
        up = self._seen_from(foot, self.up * flat[:, None])
        toes = self._toward(ankle, self._nodes.get(f"{side}_midtarsal"))
        forward = toes if toes is not None else self._seen_from(foot, quat.rotate(turns[knee], Z))
        return turns | {ankle: self._turned(foot, _frame(up, forward))}

    def arm(self, side: str, chest: Array) -> dict[str, Array]:
        """From the collarbone to the hand; and the fingers, if the rig has them all."""
        collar, shoulder, elbow, wrist = (f"{side}_{j}" for j in ("sternoclavicular", "shoulder", "elbow", "wrist"))
        turns = self._limb(shoulder, elbow, wrist, 1, quat.rotate(chest, Z)) | {collar: chest}
        if collar in self._nodes:  # Rigs place it very differently, so only its movement about its mean counts.
            node = self._nodes[collar]
            neutral = _frame(*(self._seen_from(node, quat.rotate(chest, axis)) for axis in (Y, Z)))
            turns[collar] = self._turned(node, neutral)
        turns[collar] = quat.multiply(turns[collar], quat.about(Z, -_DROOP if side == "l" else _DROOP))

        knuckles = [self._toward(wrist, self._nodes[j]) for f in FINGERS if (j := f"{side}_{f}1") in self._nodes]
        ways = [way for way in knuckles if way is not None]
        straight = self._neutral(elbow, turns[elbow])
        forward = quat.rotate(straight, Z)
        if len(ways) > 1:
            forward = ways[0] - ways[-1]
        elif (thumb := self._nodes.get(f"{side}_thumb1")) is not None and self._tree.children[thumb]:
            to_thumb = self._positions[:, self._tree.children[thumb][0]] - self._at(wrist)
            forward = self._seen_from(self._nodes[wrist], to_thumb)
        hand = _frame(-np.sum(ways, axis=0) if len(ways) > 1 else quat.rotate(straight, Y), forward)
        turns[wrist] = self._turned(self._nodes[wrist], hand)

        digits = {digit: [f"{side}_{digit}{n}" for n in (1, 2, 3)] for digit in ("thumb", *FINGERS)}
        if all(joint in self._nodes for joints in digits.values() for joint in joints[:2]):
            for digit, joints in digits.items():
                present = [joint for joint in joints if joint in self._nodes]
                turns |= self._digit(present, hand, THUMB_DIRECTION if digit == "thumb" else -Y)
        return turns

    def root(self, to_ours: Array, pelvis: Array) -> Array:
        """The way of the root, for a motion. Where the feet are at their lowest, they are on the floor."""
        scale = _LEG / (self._length("l_hip", "l_knee") + self._length("l_knee", "l_ankle"))
        hips, left, right = (
            scale * quat.rotate(to_ours, points)
            for points in (self._middle("hip"), self._at("l_ankle"), self._at("r_ankle"))
        )
        origin = (left[0] + right[0]) / 2
        origin[1] = np.quantile(np.minimum(left[:, 1], right[:, 1]), 0.2)
        moved = hips - origin - _LEG * Y + _HIPS - quat.rotate(pelvis, _HIPS)
        return np.asarray(ROOT_HEIGHT * (Y + moved / STANDARD.offsets[INDEX[ROOT], 1]))

    def _limb(self, base: str, middle: str, end: str, bends: int, forward: Array) -> dict[str, Array]:
        """`bends` is 1 if the lower bone swings forward, and -1 if back."""
        node, lower = self._nodes[base], quat.normalize(self._at(end) - self._at(middle))
        bone = quat.normalize(self._at(middle) - self._at(base))
        bent = quat.dot(bone, lower) < _CLEAR_BEND
        upper = _frame(self._seen_from(node, -bone), self._seen_from(node, bends * bent * lower + _HINT * forward))
        own = quat.aimed(upper, -Y, quat.normalize(self._seen_from(self._nodes[middle], lower)))
        return {base: self._turned(node, upper), middle: self._turned(self._nodes[middle], own)}

    def _digit(self, joints: Sequence[str], neutral: Array, along: Array) -> dict[str, Array]:
        turns = {}
        for joint in joints:
            bone = self._toward(joint, None)
            neutral = neutral if bone is None else quat.aimed(neutral, along, quat.normalize(bone))
            turns[joint] = self._turned(self._nodes[joint], neutral)
        return turns

    def _toward(self, joint: str, node: int | None) -> Array | None:
        """Where `node`, or else the joint's first child, lies in the joint's own axes; None if nowhere else."""
        own = self._nodes[joint]
        node = next(iter(self._tree.children[own]), own) if node is None else node
        way = self._seen_from(own, self._positions[:, node] - self._positions[:, own])
        return way if np.linalg.norm(way) > 1e-6 else None

    def _seen_from(self, node: int, vectors: Array) -> Array:
        """The mean of vectors of the world, in a node's own axes."""
        return np.asarray(quat.rotate(quat.inverse(self._orientations[:, node]), vectors).mean(axis=0))

    def _turned(self, node: int, neutral: Array) -> Array:
        return quat.multiply(self._orientations[:, node], neutral)

    def _neutral(self, joint: str, turns: Array) -> Array:
        return quat.multiply(quat.inverse(self._orientations[0, self._nodes[joint]]), turns[0])

    def _at(self, joint: str) -> Array:
        return self._positions[:, self._nodes[joint]]

    def _middle(self, joint: str) -> Array:
        return (self._at(f"l_{joint}") + self._at(f"r_{joint}")) / 2

    def _length(self, start: str, end: str) -> float:
        return float(np.linalg.norm(self._at(end) - self._at(start), axis=-1).mean())

    def _path(self, joint: str) -> list[int]:
        path = [self._nodes[joint]]
        while self._tree.parents[path[-1]] >= 0:
            path.append(self._tree.parents[path[-1]])
        return path[::-1]

    def _fork(self, left: str, right: str) -> list[int]:
        """The nodes from the top down to the last that both joints hang on."""
        shared = [node for node in self._path(left) if node in self._path(right)]
        if not shared:
            raise RealizerError("the bones do not form one body")
        return shared


def _nearest_axis(vector: Array) -> Array:
    axis = np.abs(vector).argmax()
    return np.asarray(np.eye(3)[axis] * (1 if vector[axis] >= 0 else -1))


def _frame(up: Array, forward: Array) -> Array:
    """The rotation that takes Y to `up`, and Z as near to `forward` as that allows."""
    raised = quat.between(Y, quat.normalize(up))
    x, _, z = quat.rotate(quat.inverse(raised), forward)
    return quat.multiply(raised, quat.about(Y, np.arctan2(x, z)))


def _spread(joints: Sequence[str], base: Array, bones: Sequence[Array]) -> Mapping[str, Array]:
    """A chain of our `joints` bent as `bones` are, which hang on `base`. The last of both are turned alike."""
    chain = [base, *bones]
    places = np.linspace(0, len(bones), len(joints) + 1)[1:]
    return {
        joint: quat.slerp(chain[int(place)], chain[int(np.ceil(place))], np.array([place % 1]))
        for joint, place in zip(joints, places, strict=True)
    }
