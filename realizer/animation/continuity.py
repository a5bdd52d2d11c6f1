"""Going from one plan to the next with no jump: hanging arms, transitions, and inertialization for all else."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf

import numpy as np
from numpy.typing import NDArray

from realizer.animation.inertialization import STEP, Poses, by_part, inertialize, without_joints
from realizer.animation.kernel.tables import TransitionCurve
from realizer.animation.layers import ClipLayer, ControlLayer, Layer, Level, TransitionLayer
from realizer.animation.plan import AnimationPlan
from realizer.animation.poses import poses_of
from realizer.animation.postures import time_to_free_legs
from realizer.body import blending
from realizer.body import quaternion as quat
from realizer.body.joints import INDEX, JOINTS
from realizer.body.quaternion import Array
from realizer.motion import effort
from realizer.motion.clip import PARTS

Predictor = Callable[[float], AnimationPlan]
"""What will be playing at a time [s]."""

_TOGETHER = 0.02
"""What begins this near to a transition's end is what it leads into [s]."""
_CARRIED = 1.5
"""A hand that is overhead goes this many times as fast as the trunk's levers say."""
_STOPPING = 0.25
"""With no end in sight, the joints of a transition stop in this time and wait [s]."""


def switch_plan(
    old: AnimationPlan, layers: Sequence[Layer], now: float, poses: Poses | None, looking_back: bool, predict: Predictor
) -> AnimationPlan:
    """The plan that plays these layers from `now` on. With `poses`, it goes on from those."""
    new, body, gait = old.with_layers(layers), old.physical_body, old.gait
    if body and (old.controls or old.transitions or new.controls or new.transitions):
        poses = poses or poses_of(old, now)
        # Added motion goes on above an override, so that begins without it.
        bare = poses_of(without_added(old), now, looking_back) if old.added else poses
        curves = {layer.unit: _transition(layer, old, now, bare, predict) for layer in new.transitions}
        limp = [arm for arm in ("l_arm", "r_arm") if _is_limp(arm, layers)]
        released, offsets = body.control(now, new.controls, limp, bare.rotations, STEP), new.inertializations
        for joints in [each.joints for each in curves.values()] + [arm.joints for arm in released]:
            offsets = [without_joints(each, joints) for each in offsets]
        hanging = [arm.trajectory for arm in body.arms.values()]
        new = replace(new, curves=curves, hanging_arms=hanging, inertializations=offsets)
    if new.body != old.body:
        gait.posture_time = time_to_free_legs(new.body, new.rest)
    if poses:
        walking = [gait.weight_at(time) if gait.is_active else 0.0 for time in (now, now + STEP)]
        plain = poses_of(replace(new, inertializations=()) if new.inertializations else new, now)
        if offset := inertialize(now, poses, plain, new.inertializations, walking):
            new = replace(new, inertializations=[*new.inertializations, offset])
    return new


def without_added(plan: AnimationPlan) -> AnimationPlan:
    """The plan without the clips that add to all other motion."""
    return plan.with_layers([layer for layer in plan.layers if layer not in plan.added])


def _is_limp(arm: str, layers: Sequence[Layer]) -> bool:
    """Whether the arm's topmost layer is a controller."""
    for layer in reversed(layers):
        if isinstance(layer, ControlLayer) and arm in layer.controller.parts:
            return True
        if isinstance(layer, TransitionLayer) and not (layer.joints and layer.joints.isdisjoint(PARTS[arm])):
            return False
        if isinstance(layer, ClipLayer) and layer.level is Level.ARM and not PARTS[arm].isdisjoint(layer.clip.names):
            return False
    return False


def _transition(
    layer: TransitionLayer, old: AnimationPlan, now: float, poses: Poses, predict: Predictor
) -> TransitionCurve:
    """From `poses` at `now` to what is predicted for the layer's end.

    If a body cannot do that in the time, it gets as far as it can; the inertialization at the end does the rest.
    """
    end = layer.weight.fallen
    coming = predict(end) if end < inf else None
    joints = _joints_of(layer, old, [*coming.body, *coming.arms] if coming else [])
    origin, lasts = poses.rotations[0, joints], max(end - now, STEP) if coming else _STOPPING
    coasted = blending.spins(poses.rotations[:, joints], STEP) * lasts
    if coming is None:
        return TransitionCurve(joints, origin, now, lasts, np.array([coasted, -coasted / 2, 0 * coasted]), 1.0)
    goal = poses_of(coming, end).rotations[:, joints]
    there, later = quat.rotate(quat.inverse(origin), blending.turns(origin, goal, joints))
    is_steady = np.abs(later - there).max(axis=1, keepdims=True) < 1  # Not past a half turn.
    arriving = (later - there) * is_steady * layer.flying * lasts / STEP
    gap, change = there - coasted, arriving - coasted
    second, third = 3 * gap - change, change - 2 * gap

    def metres(turns: Array) -> float:
        whole = np.zeros((len(JOINTS), 3))
        whole[joints] = turns
        return max(by_part(whole))

    acceleration = max(metres(2 * second), metres(2 * second + 6 * third)) / lasts**2
    speed = metres(coasted + second + 0.75 * third) / lasts
    # A trunk that moves meanwhile carries the hands along, and leaves them less speed of their own.
    others = blending.spins(poses.rotations, STEP)
    others[joints] = 0
    top_speed = max(effort.TOP_SPEED - _CARRIED * by_part(others)[-1], effort.TOP_SPEED / 2)
    share = 1 / max(1.0, acceleration / effort.TOP_ACCELERATION, speed / top_speed)
    powers = np.array([coasted, share * second, share * third])
    return TransitionCurve(joints, origin, now, lasts, powers, 1 + STEP / lasts)


def _joints_of(layer: TransitionLayer, old: AnimationPlan, coming: list[ClipLayer]) -> NDArray[np.intp]:
    if layer.joints:
        return np.array(sorted(INDEX[joint] for joint in layer.joints), dtype=np.intp)
    begins = layer.weight.fallen - _TOGETHER
    moved = [each.clip.joints for each in coming if each.level > Level.HELD and each.weight.rise >= begins]
    moved += [arm.joints for arm in old.hanging_arms]
    if layer.unit in old.curves:
        moved.append(old.curves[layer.unit].joints)
    return np.array(sorted({int(joint) for joints in moved for joint in joints}), dtype=np.intp)
