"""Fitting our skeleton to an avatar's bones, so that what is computed is what is seen."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from realizer.base.errors import RealizerError
from realizer.body import quaternion as quat
from realizer.body.joints import (
    EYES,
    FINGERS,
    INDEX,
    JAW,
    JAW_ANGLE,
    JOINTS,
    NECK,
    PARENT,
    ROOT,
    SIDES,
    SPINE,
    parent_among,
)
from realizer.body.neutral_pose import metres_per_unit, neutral_turns, upright
from realizer.body.node_tree import NodeTree, transform
from realizer.body.quaternion import Array, Y
from realizer.body.rig import Bone, Expression, Morph, Rig, RigDescription, flatten, twist_of, unflatten
from realizer.body.skeleton import Skeleton
from realizer.body.standard import STANDARD, relative_size

_LIMBS = (("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle"))
_CHAINS = (
    SPINE,
    NECK,
    *(
        tuple(f"{side}_{joint}" for joint in chain)
        for side in SIDES
        for chain in (
            ("sternoclavicular", "acromioclavicular", "shoulder"),
            ("ankle", "subtalar", "midtarsal", "metatarsal"),
            ("thumb1", "thumb2", "thumb3"),
            *([f"{finger}{n}" for n in range(4)] for finger in FINGERS),
        )
    ),
)
_FOREARM_TWIST = 0.55
_FOREARM_TWIST_WITH_HELPERS = 0.15
_ANKLE_HEIGHTS = (0.01, 0.3)
"""From bare to platform soles, on a body of standard size [m]."""


@dataclass(frozen=True, eq=False)
class Humanoid:
    """An avatar's nodes and face, and which node is which of our joints; in the file's own units and axes."""

    tree: NodeTree
    nodes: dict[str, int]
    """The node of each joint that the avatar has: at least those that `require_humanoid` asks."""
    morphs: tuple[Morph, ...] = ()
    expressions: tuple[Expression, ...] = ()
    eye_damping: float = 0.0
    jaw_opens_by_bone: bool = False


def fit_rig(humanoid: Humanoid) -> Rig:
    """The humanoid's skeleton in H-Anim's neutral pose, and how its nodes follow that skeleton."""
    tree, nodes = humanoid.tree, humanoid.nodes
    in_file = {joint: tree.world[node, :3, 3] for joint, node in nodes.items()}
    _require_limb_lengths(humanoid, in_file)
    unit = metres_per_unit(in_file)
    model = transform(unit * upright(in_file), np.zeros(3))
    rest = model @ tree.world
    points = {joint: rest[node, :3, 3] for joint, node in nodes.items()}
    ends = {joint: tree.children[node] for joint, node in nodes.items()}
    tips = {joint: rest[below[0], :3, 3] for joint, below in ends.items() if len(below) == 1}

    turns = neutral_turns(points, tips)
    for joint, parent in PARENT.items():
        turns.setdefault(joint, quat.IDENTITY if parent is None else turns[parent])
    hosts = _hosts(nodes)
    centres = _centres(points, turns, hosts)
    shift = _to_origin(centres, points)
    model[:3, 3] = shift
    skeleton = Skeleton.from_centres({joint: centre + shift for joint, centre in centres.items()})

    bones = {bone.node: bone for bone in _bones(humanoid, rest, turns, hosts)}
    bones |= {bone.node: bone for side in SIDES for bone in _forearm(humanoid, side, rest, turns)}
    ordered = tuple(bones[node] for node in tree.order if node in bones)
    description = RigDescription(flatten(model), ordered, humanoid.morphs, humanoid.expressions)
    return Rig(_with_vertical_limbs(skeleton), tree, description, nodes)


def stand_on_floor(rig: Rig, soles: float) -> Rig:
    """The same rig, moved so that its soles, at the height `soles` in the neutral pose [m], are at 0."""
    centres = {joint: rig.skeleton.centre(joint) for joint in JOINTS}
    if not _ANKLE_HEIGHTS[0] < (centres["l_ankle"][1] - soles) / relative_size(centres) < _ANKLE_HEIGHTS[1]:
        return rig
    offsets, model = rig.skeleton.offsets.copy(), unflatten(rig.description.model)
    offsets[INDEX[ROOT], 1] -= soles
    model[1, 3] -= soles
    offsets.flags.writeable = False
    return replace(rig, skeleton=Skeleton(offsets), description=replace(rig.description, model=flatten(model)))


def _require_limb_lengths(humanoid: Humanoid, points: Mapping[str, Array]) -> None:
    least = 1e-3 * relative_size(points)
    for side in SIDES:
        for start, end in (pair for limb in _LIMBS for pair in pairwise(f"{side}_{j}" for j in limb)):
            if end in points and not np.linalg.norm(points[end] - points[start]) > least:
                raise RealizerError(f"the bone '{humanoid.tree.names[humanoid.nodes[start]]}' has no length")


def _hosts(nodes: Mapping[str, int]) -> dict[str, str]:
    """For joints that the avatar lacks between those it has, the neighbour whose centre they share.

    Joints at one centre act as one, so the avatar's bones stay rigid and still land on our joints.
    """
    hosts = {"sacroiliac": ROOT}
    for chain in _CHAINS:
        present = [place for place, joint in enumerate(chain) if joint in nodes]
        for place, joint in enumerate(chain):
            # Past a chain's last bone a joint may lie anywhere, except that neck and arms hang on the spine.
            if present and (place < present[-1] or chain is SPINE):
                hosts[joint] = chain[min((abs(other - place), other) for other in present)[1]]
    return {joint: host for joint, host in hosts.items() if joint not in nodes}


def _centres(points: Mapping[str, Array], turns: Mapping[str, Array], hosts: Mapping[str, str]) -> dict[str, Array]:
    centres = {ROOT: points[ROOT]}
    for joint in JOINTS[1:]:
        if joint in points:
            above = parent_among(joint, points)
            centres[joint] = centres[above] + quat.rotate(turns[above], points[joint] - points[above])
    size = relative_size(points)
    for joint in JOINTS[1:]:
        if joint in hosts:
            centres[joint] = centres[hosts[joint]]
        elif joint not in points:
            centres[joint] = centres[PARENT[joint] or ROOT] + size * STANDARD.offsets[INDEX[joint]]
    return centres


def _to_origin(centres: Mapping[str, Array], points: Mapping[str, Array]) -> Array:
    """The shift that puts the ankles over the origin, as high as in the file if that is plausible."""
    size = relative_size(points)
    standard = size * STANDARD.centre("l_ankle")
    above_file_floor = [points[ankle][1] for ankle in ("l_ankle", "r_ankle") if ankle in points]
    plausible = (h for h in above_file_floor if _ANKLE_HEIGHTS[0] < h / size < _ANKLE_HEIGHTS[1])
    goal = np.array([0.0, next(plausible, standard[1]), standard[2]])
    return np.asarray(goal - (centres["l_ankle"] + centres["r_ankle"]) / 2)


def _with_vertical_limbs(skeleton: Skeleton) -> Skeleton:
    """The same without rounding errors in the limbs, which inverse kinematics takes to be vertical."""
    offsets = skeleton.offsets.copy()
    offsets[[INDEX[f"{side}_{joint}"] for side in SIDES for limb in _LIMBS for joint in limb[1:]], ::2] = 0.0
    offsets.flags.writeable = False
    return Skeleton(offsets)


def _neutral_matrix(rest: Array, turn: Array, centre: Array) -> tuple[float, ...]:
    matrix = quat.to_matrix(turn)
    return flatten(transform(matrix @ rest[:3, :3], matrix @ (rest[:3, 3] - centre)))


def _bones(humanoid: Humanoid, rest: Array, turns: Mapping[str, Array], hosts: Mapping[str, str]) -> Iterator[Bone]:
    for joint, node in humanoid.nodes.items():
        # The last joint at a centre has the turns of all; the hips are shared, and stay with the spine.
        sharing = [] if joint == ROOT else [other for other, host in hosts.items() if host == joint]
        yield Bone(
            node,
            max(INDEX[member] for member in (joint, *sharing)),
            _neutral_matrix(rest[node], turns[joint], rest[node, :3, 3]),
            damping=humanoid.eye_damping if joint in EYES else 0.0,
            jaw_angle=JAW_ANGLE if joint == JAW and humanoid.jaw_opens_by_bone else 0.0,
        )


def _forearm(humanoid: Humanoid, side: str, rest: Array, turns: Mapping[str, Array]) -> Iterator[Bone]:
    """The forearm and its twist bones share the wrist's twist, so that the skin there keeps its girth."""
    tree, elbow, wrist = humanoid.tree, f"{side}_elbow", f"{side}_wrist"
    if wrist not in humanoid.nodes:
        return
    forearm, hand = humanoid.nodes[elbow], humanoid.nodes[wrist]
    start, axis = rest[forearm, :3, 3], rest[hand, :3, 3] - rest[forearm, :3, 3]
    shares = {
        node: float(np.clip((rest[node, :3, 3] - start) @ axis / (axis @ axis), 0.4, 0.85))
        for node in tree.below(forearm) - tree.below(hand) - set(humanoid.nodes.values())
        if re.search("twist|roll", tree.names[node], re.IGNORECASE)
    }
    shares[forearm] = _FOREARM_TWIST_WITH_HELPERS if shares else _FOREARM_TWIST
    # Turning the palm to the thigh was a twist too.
    rest_twist = twist_of(quat.multiply(turns[wrist], quat.inverse(turns[elbow])))
    for node, share in shares.items():
        turn = quat.multiply(quat.about(Y, share * rest_twist), turns[elbow])
        yield Bone(node, INDEX[elbow], _neutral_matrix(rest[node], turn, start), INDEX[wrist], share)
