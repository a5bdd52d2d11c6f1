"""Reading `<FacePoses>`: named mixes of ARKit shapes and of each other."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from realizer.base.errors import unknown
from realizer.base.xml import Element
from realizer.body.face import SHAPE_INDEX, SHAPES
from realizer.body.quaternion import Array

SIDES = ("BOTH", "LEFT", "RIGHT")

_MOST = 2.0
"""A shape this strong is complete at BML's default amount, as the shut eye of a wink has to be."""
_OTHER_SIDE = [
    SHAPE_INDEX[shape.replace("Left", "Right") if shape.endswith("Left") else shape.replace("Right", "Left")]
    for shape in SHAPES
]
_IS_LEFT = np.array([shape.endswith("Left") for shape in SHAPES])
_IS_RIGHT = _IS_LEFT[_OTHER_SIDE]


@dataclass(frozen=True, slots=True)
class FacePose:
    """52 weights."""

    weights: Array
    description: str

    def on(self, side: str) -> Array:
        """The pose on one side of the face, or on BOTH. One that is written for the left only is mirrored."""
        if side == "BOTH":
            return self.weights
        if side == "RIGHT" and not self.weights[_IS_RIGHT].any():
            return self.weights[_OTHER_SIDE]
        return np.where(_IS_RIGHT if side == "LEFT" else _IS_LEFT, 0.0, self.weights)


def read_face_poses(documents: Iterable[Element], earlier: Mapping[str, FacePose] = {}) -> dict[str, FacePose]:
    """The poses of these documents by id. A pose may use those before it, and replaces one of its own id."""
    poses = dict(earlier)
    for root in documents:
        root.allow("version")
        root.choice("version", ("1",), "1")
        for element in root.children("FacePose"):
            element.allow("id", "description")
            weights = sum(
                (_read_part(part, poses) for part in element.children("Shape", "Pose")), np.zeros(len(SHAPES))
            )
            poses[element.string("id")] = FacePose(np.clip(weights, 0, _MOST), element.string("description", ""))
    return poses


def weights_of(poses: Mapping[str, FacePose]) -> dict[str, Array]:
    """The weights of each pose."""
    return {name: pose.weights for name, pose in poses.items()}


def _read_part(part: Element, poses: dict[str, FacePose]) -> Array:
    weight = part.number("weight", 1.0)
    if part.name == "Shape":
        part.allow("name", "weight")
        weights = np.zeros(len(SHAPES))
        weights[SHAPE_INDEX[part.choice("name", SHAPES)]] = weight
        return weights
    part.allow("ref", "weight", "side")
    if part.string("ref") not in poses:
        raise part.error(unknown("face pose", part.string("ref"), poses))
    return weight * poses[part.string("ref")].on(part.choice("side", SIDES, "BOTH"))
