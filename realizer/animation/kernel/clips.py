"""Sampling clips, and laying them over a pose."""

import numpy as np

from realizer.animation.curves import phase_at, progress_at, weight_at
from realizer.animation.kernel import legs, pointing
from realizer.animation.kernel.joint_blend import blend_in_range
from realizer.animation.kernel.tables import Ankles, ClipRow, ClipTable, PlanTable, Variation
from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.easing import interval_at
from realizer.body.joints import INDEX, SIDES
from realizer.body.rotation import Rotation
from realizer.body.vector import Vector
from realizer.motion.detour import detour_at

_ELBOWS = np.array([INDEX[f"{side}_elbow"] for side in SIDES])
_ELBOW_LEAD, _HAND_LAG = 0.3, 0.6
"""An elbow bends first and straightens last, which keeps the hand near the body. Wrist and fingers come after."""


@compiled
def blend_body(plan: PlanTable, time: float, walking: float, pose: Array2) -> Vector:
    """Postures, and clips on the trunk. Returns how far they shift the body."""
    shift = vec.ZERO
    for place in range(len(plan.body)):
        layer = plan.body[place]
        if layer.posture:
            phase, weight, change_phase, change_weight = legs.posture_samples(plan, place, layer.posture, time, walking)
            shift = _blend(layer.clip, phase, weight, 0, pose, shift)
            shift = _blend(layer.posture.change, change_phase, change_weight, 0, pose, shift)
        else:
            weight = weight_of(layer, time)
            if layer.clip.moves_legs:
                weight *= legs.standing_share(plan, place, time, walking)
            shift = _blend(layer.clip, phase_of(layer, time), weight, 0, pose, shift)
    return shift


@compiled
def blend_arms(plan: PlanTable, time: float, root: Vector, ankles: Ankles, pose: Array2) -> None:
    """Clips on the arms. One that points has its first joints solved, and only the hand's shape from its clip."""
    left, right = 1.0, 1.0  # How much of each arm the postures still have.
    for layer in plan.arms:
        phase, weight, solved = phase_of(layer, time), weight_of(layer, time), 0
        if not weight:
            continue
        if layer.target:
            turns = pointing.aimed_arm(plan, time, layer.target, layer.side, phase, root, ankles, pose)
            solved = len(turns)
            for column in range(solved):
                blend_in_range(pose, layer.clip.joints[column], turns[column], weight)
        if layer.variation:
            _blend_varied(layer, layer.variation, time, phase, solved, pose)
        else:
            _blend(layer.clip, phase, weight, solved, pose, vec.ZERO)
        if layer.detour:  # It is for the posture, and not for a hand that another gesture has.
            turn = vec.scale(detour_at(layer.detour, weight), right if layer.side else left)
            rot.turn_joint(pose, layer.detour.joint, rot.from_vector(turn))
        if layer.side:
            right *= 1 - weight
        else:
            left *= 1 - weight


@compiled
def add_clips(plan: PlanTable, time: float, pose: Array2) -> Vector:
    """Clips that add to all other motion. Returns the shift that they add."""
    shift = vec.ZERO
    for layer in plan.added:
        clip, weight = layer.clip, weight_of(layer, time)
        if not weight:
            continue
        row, share = _rows_at(clip, phase_of(layer, time))
        for column in range(len(clip.joints)):
            joint, turn = clip.joints[column], rot.blend(rot.IDENTITY, _sample(clip, row, share, column), weight)
            rot.put(pose, joint, rot.multiply(rot.get(pose, joint), turn))
        if len(clip.shift):
            shift = vec.add(shift, vec.scale(_sample_shift(clip, row, share), weight))
    return shift


@compiled
def phase_of(layer: ClipRow, time: float) -> float:
    """The canonical time at which its clip is read."""
    return (time - layer.weight.rise) / layer.period % 1 if layer.period else phase_at(layer.warp, time)


@compiled
def weight_of(layer: ClipRow, time: float) -> float:
    return layer.weight.size if layer.abrupt else weight_at(layer.weight, time)


@compiled
def _blend(clip: ClipTable, phase: float, weight: float, first: int, pose: Array2, shift: Vector) -> Vector:
    """Blend the pose toward the clip's joints from the `first` on. Returns the `shift`, blended likewise."""
    if not weight:
        return shift
    row, share = _rows_at(clip, phase)
    for column in range(first, len(clip.joints)):
        blend_in_range(pose, clip.joints[column], _sample(clip, row, share, column), weight)
    return vec.lerp(shift, _sample_shift(clip, row, share), weight) if len(clip.shift) else shift


@compiled
def _blend_varied(layer: ClipRow, variation: Variation, time: float, phase: float, first: int, pose: Array2) -> None:
    """The same for a gesture on an arm, with its own extent, and with joints that do not all set out together."""
    clip, overlap, elbow = layer.clip, variation.overlap, _ELBOWS[layer.side]
    (row, share), (peak, _) = _rows_at(clip, phase), _rows_at(clip, variation.peak)
    risen, fallen = progress_at(layer.weight, time)
    upper = layer.weight.size * risen * (1 - fallen)
    lower = (
        layer.weight.size * _trailing(risen, -_ELBOW_LEAD * overlap) * (1 - _trailing(fallen, _ELBOW_LEAD * overlap))
    )
    hand = layer.weight.size * _trailing(risen, _HAND_LAG * overlap) * (1 - _trailing(fallen, _HAND_LAG * overlap))
    for column in range(first, len(clip.joints)):
        joint, turn = clip.joints[column], _sample(clip, row, share, column)
        if joint <= elbow:
            turn = rot.blend(rot.get(clip.rotations[peak], column), turn, variation.extent)
        blend_in_range(pose, joint, turn, upper if joint < elbow else lower if joint == elbow else hand)


@compiled
def _trailing(progress: float, lag: float) -> float:
    """One that begins and ends with this, and is behind it on the way."""
    return progress - lag * progress * (1 - progress)


@compiled
def _rows_at(clip: ClipTable, phase: float) -> tuple[int, float]:
    """The row before a phase, and the share of the way to the next."""
    steps = len(clip.rotations) - 1
    return interval_at(phase * steps, steps)


@compiled
def _sample(clip: ClipTable, row: int, share: float, column: int) -> Rotation:
    before, after = rot.get(clip.rotations[row], column), rot.get(clip.rotations[row + 1], column)
    return rot.weighted_sum(before, 1 - share, after, share)


@compiled
def _sample_shift(clip: ClipTable, row: int, share: float) -> Vector:
    return vec.lerp(vec.get(clip.shift, row), vec.get(clip.shift, row + 1), share)
