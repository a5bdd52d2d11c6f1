"""Hips, spine and head from what the poses say of them. The feet stay where they stand."""

from collections.abc import Mapping

import numpy as np

from realizer.body import ik
from realizer.body import quaternion as quat
from realizer.body.joints import INDEX, NECK, ROOT, SIDES, SPINE
from realizer.body.quaternion import Array, Y
from realizer.body.skeleton import Skeleton

_SPINE_SHARES = [(0.25, 0.07, 0.2)] * 2 + [(0.12, 0.08, 0.15)] + [(0.15, 0.3, 0.17)] * 2 + [(0.08, 0.18, 0.11)]
_SHARES = {
    "Spine": dict(zip(SPINE, _SPINE_SHARES, strict=True)),
    "Head": dict(zip(NECK, [(0.3, 0.3, 0.3), (0.2, 0.2, 0.2), (0.5, 0.5, 0.5)], strict=True)),
}
"""Each joint's share of the turns about X, Y and Z."""
_ADULT_LEG = 0.855
_TOES_OUT = 0.14
_STRAIGHT = 0.999


def trunk_rotations(parts: Mapping[str, Array], skeleton: Skeleton) -> dict[str, Array]:
    """The joints of those `parts` that are given, each as rows of bend, tilt and turn, and for the hips a shift."""
    rotations: dict[str, Array] = {}
    for part, shares in _SHARES.items():
        if part in parts:
            turns = quat.from_euler(_euler(parts[part]) * np.array(list(shares.values()))[:, None])
            rotations |= dict(zip(shares, turns, strict=True))
    return rotations | (_legs(parts["Hips"], skeleton) if "Hips" in parts else {})


def _euler(rows: Array) -> Array:
    return rows[:, [0, 2, 1]] * [1, -1, 1]


def _legs(hips: Array, skeleton: Skeleton) -> dict[str, Array]:
    pelvis = quat.from_euler(_euler(hips))
    scale = (skeleton.length("l_knee") + skeleton.length("l_ankle")) / _ADULT_LEG
    sockets = np.array([skeleton.centre(f"{side}_hip") for side in SIDES])
    thighs, shins = (-skeleton.offsets[[INDEX[f"{s}_{joint}"] for s in SIDES], 1] for joint in ("knee", "ankle"))
    middle, lengths = sockets.mean(axis=0), thighs + shins
    moved = middle + scale * hips[:, None, 3:] * [-1, 1, 1] + quat.rotate(pelvis[:, None], sockets - middle)
    goals = sockets - lengths[:, None] * Y - moved
    # The hips sink as far as they must for both feet to reach the floor.
    longest = np.sqrt(np.maximum((_STRAIGHT * lengths) ** 2 - goals[..., 0] ** 2 - goals[..., 2] ** 2, 0))
    goals[..., 1] += np.maximum(-goals[..., 1] - longest, 0).max(axis=1, keepdims=True)
    toes = _TOES_OUT * np.array([1, -1])
    thigh, knee = ik.reach(ik.LEG, thighs, shins, goals, 0.0)
    ankle = quat.multiply(quat.inverse(quat.multiply(thigh, knee)), quat.about(Y, toes))
    turns = {"hip": quat.multiply(quat.inverse(pelvis)[:, None], thigh), "knee": knee, "ankle": ankle}
    return {ROOT: pelvis} | {f"{s}_{joint}": turn[:, n] for joint, turn in turns.items() for n, s in enumerate(SIDES)}
