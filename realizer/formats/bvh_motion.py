"""From BVH to a motion. Angles on H-Anim's own skeleton are taken as they are; any other rig is retargeted."""

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.capture import retarget
from realizer.body.joints import JOINTS, PARENT, ROOT, SIDES
from realizer.body.node_tree import NodeTree
from realizer.body.quaternion import Array, Y
from realizer.body.recorded_motion import RecordedMotion, recorded_root
from realizer.body.standard import STANDARD
from realizer.formats.bvh import Bvh

_LEAP = 0.25
"""A first frame that lies this share of the figure's reach from the second is the rig's calibration pose."""
_PLUMB = np.cos(np.radians(1))


def bvh_motion(bvh: Bvh, rows: slice) -> RecordedMotion:
    """The frames in these rows, at their times in the file."""
    times = (np.arange(len(bvh.values), dtype=np.float64) * bvh.frame_time)[rows]
    positions, orientations = bvh.in_world(rows)
    if _is_ours(bvh.tree):
        return _as_it_is(bvh.tree, times, positions, orientations)
    skip = _calibration_frames(positions)
    return retarget(bvh.tree, times[skip:], positions[skip:], orientations[skip:])


def _is_ours(tree: NodeTree) -> bool:
    """Whether it has our joints, and stands in the neutral pose where all angles are zero."""
    parents = {name: tree.names[up] if up >= 0 else None for name, up in zip(tree.names, tree.parents, strict=True)}
    if any(parents.get(joint, "") != parent for joint, parent in PARENT.items()):
        return False
    offsets = dict(zip(tree.names, tree.local[:, :3, 3], strict=True))
    limbs = np.array([offsets[f"{side}_{joint}"] for side in SIDES for joint in ("elbow", "wrist", "knee", "ankle")])
    return bool((quat.normalize(limbs) @ -Y > _PLUMB).all() and offsets["l_hip"][0] > 0 and _height(tree) > 0)


def _height(tree: NodeTree) -> float:
    """Of the root, above the lowest point."""
    return float(tree.world[tree.names.index(ROOT), 1, 3] - tree.world[:, 1, 3].min())


def _as_it_is(tree: NodeTree, times: Array, positions: Array, orientations: Array) -> RecordedMotion:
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
    """Where a file was filtered, the leap from that pose is spread over a few frames."""
    if len(positions) < 2:
        return 0
    steps = np.linalg.norm(np.diff(positions[:20], axis=0), axis=-1).max(axis=1)
    size = np.linalg.norm(positions[0] - positions[0, 0], axis=-1).max()
    return int((steps <= 3 * np.median(steps)).argmax()) if steps[0] > _LEAP * size else 0
