"""Writing BVH: every joint under its H-Anim name, in centimetres, with the arms down where all angles are zero."""

from collections.abc import Iterator

import numpy as np

from realizer.base.progress import Progress, chunks
from realizer.body import euler
from realizer.body import quaternion as quat
from realizer.body.joints import EYES, INDEX, JAW, JOINTS, PARENT, ROOT
from realizer.body.quaternion import Array, Y, Z
from realizer.body.recorded_motion import RecordedMotion
from realizer.body.skeleton import Skeleton

_ORDER = "ZXY"
_TURNS = " ".join(f"{axis}rotation" for axis in _ORDER)
_CENTIMETRES = 100
_TIP = 0.025
"""The length of a bone that ends in no joint [m]."""


def write_bvh(motion: RecordedMotion, skeleton: Skeleton, fps: int, progress: Progress) -> bytes:
    """`motion` has its frames at `fps`."""
    root, rotations, _ = motion.whole(skeleton)
    # `JOINTS` is not depth first, and columns follow the hierarchy.
    angles = euler.unbroken(euler.to_angles(rotations[:, [INDEX[joint] for joint in _depth_first(ROOT)]], _ORDER))
    rows = np.hstack([_CENTIMETRES * root, np.degrees(angles).reshape(len(root), -1)])
    lines = ["HIERARCHY", *_bone(ROOT, skeleton), "MOTION", f"Frames: {len(rows)}", f"Frame Time: {1 / fps:.9f}"]
    for chunk in chunks(len(rows), progress):
        lines += map(_numbers, rows[chunk])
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
        inside = [f"OFFSET {_numbers(_CENTIMETRES * skeleton.offsets[INDEX[joint]])}", f"CHANNELS 3 {_TURNS}"]
    below = [line for child in _children(joint) for line in _bone(child, skeleton)]
    below = below or _block("End Site", [f"OFFSET {_numbers(_CENTIMETRES * _tip(joint, skeleton))}"])
    return _block(f"{'ROOT' if joint == ROOT else 'JOINT'} {joint}", inside + below)


def _block(title: str, lines: list[str]) -> list[str]:
    return [title, "{", *(f"\t{line}" for line in lines), "}"]


def _tip(joint: str, skeleton: Skeleton) -> Array:
    if joint.endswith("metatarsal"):  # On the floor, which tells a reader how high the root stands.
        return _TIP * Z - skeleton.centre(joint) * Y
    return _TIP * (Z if joint in (*EYES, JAW) else quat.normalize(skeleton.offsets[INDEX[joint]] - 1e-6 * Y))


def _numbers(values: Array) -> str:
    return " ".join(f"{value:.4f}".rstrip("0").rstrip(".") for value in (values.round(4) + 0.0).tolist())
