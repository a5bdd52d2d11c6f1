"""The joints that every character has: H-Anim's level of articulation 2, with eyes and a jaw.

Poses are arrays in the order of `JOINTS`, in which a parent comes before its children.
"""

from collections.abc import Container
from itertools import pairwise

import numpy as np

from realizer.base.errors import RealizerError, unknown

SIDES = ("l", "r")
SIDE_WORDS = {"l": "left", "r": "right"}
ROOT = "HumanoidRoot"
FINGERS = ("index", "middle", "ring", "pinky")
SPINE = ("vl5", "vl3", "vl1", "vt10", "vt6", "vt1")
NECK = ("vc4", "vc2", "skullbase")
EYES = ("l_eyeball_joint", "r_eyeball_joint")
JAW = "temporomandibular"
JAW_ANGLE = 0.35
"""Its turn about X that is a `jawOpen` of 1 [rad]."""

_LEG = ("hip", "knee", "ankle", "subtalar", "midtarsal", "metatarsal")
_ARM = ("sternoclavicular", "acromioclavicular", "shoulder", "elbow", "wrist")


def _chains() -> list[tuple[str, ...]]:
    chains = [(ROOT, "sacroiliac"), *(("sacroiliac", *(f"{s}_{name}" for name in _LEG)) for s in SIDES)]
    chains += [(ROOT, *SPINE, *NECK), *(("skullbase", name) for name in (*EYES, JAW))]
    for s in SIDES:
        chains.append(("vt1", *(f"{s}_{name}" for name in _ARM)))
        chains.append((f"{s}_wrist", *(f"{s}_thumb{n}" for n in (1, 2, 3))))
        chains += [(f"{s}_wrist", *(f"{s}_{finger}{n}" for n in range(4))) for finger in FINGERS]
    return chains


PARENT: dict[str, str | None] = {ROOT: None} | {
    child: parent for chain in _chains() for parent, child in pairwise(chain)
}
JOINTS = tuple(PARENT)
INDEX = {name: index for index, name in enumerate(JOINTS)}
PARENT_INDEX = np.array([-1 if parent is None else INDEX[parent] for parent in PARENT.values()])

ARM = {s: JOINTS[INDEX[f"{s}_sternoclavicular"] : INDEX[f"{s}_pinky3"] + 1] for s in SIDES}
"""Each arm's joints, from the collarbone to the fingertips."""
LEGS = JOINTS[: INDEX["r_metatarsal"] + 1]
"""The root, the pelvis and both legs."""

STAND_INS = {
    **{"vl4": "vl5", "vl2": "vl3", "vt12": "vl1", "vt11": "vt10", "vt9": "vt10", "vt8": "vt10"},
    **{"vt7": "vt6", "vt5": "vt6", "vt4": "vt6", "vt3": "vt1", "vt2": "vt1"},
    **{"vc7": "vc4", "vc6": "vc4", "vc5": "vc4", "vc3": "vc2", "vc1": "skullbase"},
}
"""For each H-Anim vertebra that we leave out, the neighbour that turns in its place."""

UNUSED = frozenset(
    f"{side}_{name}"
    for side in SIDES
    for name in (
        *("eyelid_joint", "eyebrow_joint", "upperarm_roll", "forearm_roll", "thigh_roll", "calf_roll"),
        *(f"{digit}_distal_tip" for digit in ("thumb", *FINGERS)),
    )
)
"""Joints of Elckerlyc's bodies that we lack, and that nothing stands in for."""


def index_of(joint: str) -> int:
    """The place of `joint` in a pose."""
    if joint not in INDEX:
        raise RealizerError(unknown("joint", joint, JOINTS))
    return INDEX[joint]


def slice_of(joints: tuple[str, ...]) -> slice:
    """The places in a pose of joints that follow each other there."""
    places = slice(INDEX[joints[0]], INDEX[joints[-1]] + 1)
    assert JOINTS[places] == joints
    return places


def named_joints(text: str) -> list[str]:
    """The joints in a list that is separated by blanks or commas."""
    return [JOINTS[index_of(STAND_INS.get(name, name))] for name in text.replace(",", " ").split()]


def mirrored(joint: str) -> str:
    """The same joint on the other side; one on the midline is its own mirror."""
    return {"l_": "r_", "r_": "l_"}.get(joint[:2], joint[:2]) + joint[2:]


def path_to(joint: str) -> list[int]:
    """The joints from the root down to `joint`, as indices."""
    parent = PARENT[joint]
    return [*([] if parent is None else path_to(parent)), INDEX[joint]]


def parent_among(joint: str, joints: Container[str]) -> str:
    """The nearest of `joints` above `joint`. A rig may have fewer bones than we do, but always has the root."""
    parent = PARENT[joint] or ROOT
    return parent if parent in joints or parent == ROOT else parent_among(parent, joints)
