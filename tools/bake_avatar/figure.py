"""The bare figure: the base mesh in its final form, with its bones, skin weights and face shapes."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from realizer.body.face import SHAPES

from . import recipe
from .mesh import SIDES, Floats, Ints, ramp
from .source import Source

RIG_PREFIX = "mixamorig:"
FINGERS = ("Thumb", "Index", "Middle", "Ring", "Pinky")
# Leaves that move no skin, but tell where a fingertip, a toe or the head ends.
END_BONES = {
    "Head": "HeadTop_End",
    **{f"{side}ToeBase": f"{side}Toe_End" for side in SIDES},
    **{f"{side}Hand{finger}3": f"{side}Hand{finger}4" for side in SIDES for finger in FINGERS},
}
EYE_GUIDES = {"Left": "helper-l-eye", "Right": "helper-r-eye"}
EYE_ENLARGEMENT_FADE_M = (0.046, 0.017)
# The rig's own pivots are low: a nod would swing the whole skull, and a hanging arm would hunch.
SKULL_BASE_FROM_EYES_M = (0.0, -0.065, -0.098)
SHOULDER_SHIFT_M = (-0.008, 0.012, 0.0)


@dataclass
class Figure:
    source: Source
    points: Floats
    shapes: dict[str, Floats]
    joints: dict[str, Floats]
    parents: dict[str, str]
    weights: Floats
    """A row to a vertex, and a column to a bone in the order of `joints`."""

    @property
    def between_eyes(self) -> Floats:
        """The origin from which everything on the head is measured."""
        return (self.joints["LeftEye"] + self.joints["RightEye"]) / 2

    def guide(self, group: str) -> Floats:
        return self.points[self.source.vertices(group)]

    def influence(self, *name_parts: str) -> Floats:
        """Each vertex's total weight on the bones whose names contain any of the words."""
        return self.weights @ np.array([any(part in name for part in name_parts) for name in self.joints])

    def rigid_weights(self, bone: str, count: int) -> Floats:
        return np.tile([float(name == bone) for name in self.joints], (count, 1))

    def weights_near(self, points: Floats, vertices: Ints | None = None) -> Floats:
        """Skin weights for new points, borrowed from the nearest of the vertices (by default, the body's)."""
        vertices = self.source.vertices("body") if vertices is None else vertices
        distances, nearest = KDTree(self.points[vertices]).query(points, k=8)
        shares = 1 / (distances + 1e-4) ** 2
        return np.einsum("pk,pkb->pb", shares / shares.sum(1, keepdims=True), self.weights[vertices[nearest]])


def build_figure(source: Source) -> Figure:
    points = source.points.copy()
    for name, amount in recipe.BODY_TARGETS.items():
        for target in sorted({name.replace("*", side) for side in "lr"}):
            points += amount * source.body_target(target)
    units = {name: source.face_unit(name) for name in SHAPES}
    for name, amount in recipe.RESTING_EXPRESSION.items():
        points += amount * units[name]

    stylized = _stylize(source, points, points)
    heights = stylized[source.vertices("body"), 1]
    scale = recipe.HEIGHT_M / np.ptp(heights)
    shapes = {name: (_stylize(source, points, points + units[name]) - stylized) * scale for name in SHAPES}
    points = (stylized - [0, heights.min(), 0]) * scale + [0, recipe.SOLE_THICKNESS_M, 0]
    joints, parents = _bones(source, points)
    return Figure(source, points, shapes, joints, parents, _skin_weights(source, list(joints)))


def _stylize(source: Source, rest: Floats, points: Floats) -> Floats:
    """Enlarges the eyes and the head. It warps space, so that the lids still meet in a blink."""
    result = points.copy()
    for guide in EYE_GUIDES.values():
        offsets = points - rest[source.vertices(guide)].mean(0)
        nearness = ramp(np.linalg.norm(offsets, axis=1), *EYE_ENLARGEMENT_FADE_M)
        result += offsets * nearness[:, None] * (recipe.EYE_ENLARGEMENT - 1)
    neck, head = (rest[source.vertices(cube)].mean(0) for cube in ("joint-neck", "joint-head"))
    above_neck = ramp(rest[:, 1], neck[1] - 0.03, neck[1] + 0.03)
    return result + (result - head) * above_neck[:, None] * (recipe.HEAD_ENLARGEMENT - 1)


def _bones(source: Source, points: Floats) -> tuple[dict[str, Floats], dict[str, str]]:
    def locate(end: dict) -> Floats:
        if end["strategy"] == "CUBE":
            return points[source.vertices(end["cube_name"])].mean(0)
        return points[end.get("vertex_indices") or [end["vertex_index"]]].mean(0)

    rig = {name.removeprefix(RIG_PREFIX): bone for name, bone in source.rig().items()}
    joints, parents = {}, {}

    def add_children(parent: str) -> None:
        for name, bone in rig.items():
            if bone["parent"].removeprefix(RIG_PREFIX) == parent:
                joints[name], parents[name] = locate(bone["head"]), parent
                add_children(name)

    add_children("")
    for parent, name in END_BONES.items():
        joints[name], parents[name] = locate(rig[parent]["tail"]), parent
    for side, guide in EYE_GUIDES.items():
        joints[f"{side}Eye"], parents[f"{side}Eye"] = points[source.vertices(guide)].mean(0), "Head"
    joints["Head"] = (joints["LeftEye"] + joints["RightEye"]) / 2 + SKULL_BASE_FROM_EYES_M
    for side, sign in SIDES.items():
        joints[f"{side}Arm"] += np.multiply(SHOULDER_SHIFT_M, (sign, 1, 1))
    return joints, parents


def _skin_weights(source: Source, bones: list[str]) -> Floats:
    weights = np.zeros((len(source.points), len(bones)))
    for name, pairs in source.weights().items():
        for vertex, weight in pairs:
            weights[vertex, bones.index(name.removeprefix(RIG_PREFIX))] = weight
    return weights / np.maximum(weights.sum(1, keepdims=True), 1e-9)
