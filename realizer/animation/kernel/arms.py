"""What is added to the arms: a rest before the body, the variation of gestures, and fingers that never stand still.

A `side` is 0 for the left arm and 1 for the right one. Turns are written for the left.
"""

import math

import numpy as np

from realizer.animation.kernel.clips import phase_of, weight_of
from realizer.animation.kernel.joint_blend import blend_in_range
from realizer.animation.kernel.tables import ArmOffset, Hands, PlanTable, Variation
from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2, scratch
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.easing import clamp, interval_at, minimum_jerk
from realizer.body.joint_limits import left_range
from realizer.body.joints import ARM, FINGERS, INDEX, SIDES
from realizer.body.rotation import Rotation
from realizer.body.vector import Vector
from realizer.motion.idle_signals import ArmSignal, IdleSignals, Signal, arm_signal_at, signal_at

_ARM_JOINTS = len(ARM["l"])
_COLLARS, _SHOULDERS, _ELBOWS, _WRISTS, _THUMBS = (
    np.array([INDEX[f"{side}_{joint}"] for side in SIDES])
    for joint in ("sternoclavicular", "shoulder", "elbow", "wrist", "thumb2")
)
_KNUCKLES = np.array([[INDEX[f"{side}_{finger}1"] for finger in FINGERS] for side in SIDES])
_ELBOW, _WRIST, _KNUCKLE, _MIDDLE = map(left_range, ("elbow", "wrist", "index0", "index2"))
_SHARES = np.array([0.8, 1.0, 1.1, 1.2])
"""Of a curl, from the index finger to the little one."""
_DRIFT = 0.024
"""Of each joint of a finger [rad]."""
_RAISED_HAND = (-0.06, 0.22, 0.22)
"""About how far a hand before the body is from one that hangs [m]."""
_SHOULDER_RISE = 0.14
"""The collarbone's turn for each metre that the hand has risen [rad]."""
_FOLLOW_THROUGH, _SINKING = 0.55, 1.2
"""In which a wrist swings on after the stroke and settles, and in which a hand that holds sinks a little [s]."""
_X, _Y, _Z, _BEND, _TWIST, _FLEX, _CURL, _LOOSE, _AIMED = range(9)


@compiled
def raised_share(plan: PlanTable, side: int, time: float, walking: float) -> float:
    """How far a hand that no gesture has is before the body, and not where the stance has it."""
    signals = plan.idle
    if not signals:
        return 0.0
    gain = min(signal_at(signals, Signal.GAIN, time), 1.0)
    return gain * _free_share(signals, side, time, walking) * arm_signal_at(signals, side, ArmSignal.RAISED, time)


@compiled
def hands_of(plan: PlanTable, time: float, walking: float) -> Hands:
    """Where the gestures will put the wrists. The trunk answers to that before the arms are posed."""
    left = vec.scale(_RAISED_HAND, raised_share(plan, 0, time, walking))
    right = _mirrored(vec.scale(_RAISED_HAND, raised_share(plan, 1, time, walking)))
    for layer in plan.arms:
        variation = layer.variation
        if variation:
            steps = len(variation.wrist) - 1
            row, share = interval_at(phase_of(layer, time) * steps, steps)
            wrist = vec.lerp(vec.get(variation.wrist, row), vec.get(variation.wrist, row + 1), share)
            wrist, weight = vec.subtract(wrist, variation.hanging), weight_of(layer, time)
            if layer.side:
                right = vec.lerp(right, wrist, weight)
            else:
                left = vec.lerp(left, wrist, weight)
    return left, right


@compiled
def raise_hands(plan: PlanTable, time: float, walking: float, pose: Array2) -> None:
    """Beneath the gestures."""
    clip = plan.raised_hands
    for side in range(2):
        share = raised_share(plan, side, time, walking)
        if clip and share:
            for column in range(side * _ARM_JOINTS, (side + 1) * _ARM_JOINTS):
                blend_in_range(pose, clip.joints[column], rot.get(clip.rotations[0], column), share)


@compiled
def vary_arms(plan: PlanTable, signals: IdleSignals, time: float, walking: float, hands: Hands, pose: Array2) -> None:
    """Over the gestures. Each arm's offsets are blended as its layers are, and stay within the joints' ranges."""
    gain, offsets = signal_at(signals, Signal.GAIN, time), scratch(2, _AIMED + 1)
    for side in range(2):
        own = _rest_offset(signals, side, time, walking, gain)
        for index in range(len(own)):
            offsets[side, index] = own[index]
    for layer in plan.arms:
        weight, own = weight_of(layer, time), (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
        if layer.variation:
            own = _gesture_offset(layer.variation, time, phase_of(layer, time), 1.0 if layer.target else 0.0)
        for index in range(len(own)):
            offsets[layer.side, index] += weight * (own[index] - offsets[layer.side, index])
    alive = signal_at(signals, Signal.ALIVE, time)
    for side in range(2):
        sign, offset = 1.0 - 2 * side, offsets[side]
        rise = sign * gain * _SHOULDER_RISE * clamp(hands[side][1], -0.5, 0.5) * offset[_LOOSE] * (1 - offset[_AIMED])
        rot.turn_joint(pose, _COLLARS[side], _small(0.0, 0.0, rise))
        x, y, z = vec.scale((offset[_X], sign * offset[_Y], sign * offset[_Z]), alive)
        rot.turn_joint(pose, _SHOULDERS[side], _small(x, y, z - rise))
        _bend_elbow(pose, _ELBOWS[side], alive * offset[_BEND])
        _turn_wrist(pose, _WRISTS[side], sign, alive * offset[_TWIST], alive * offset[_FLEX])
        phase = signals.phase + 2.4 * side
        drift = gain * _DRIFT * (0.5 + 0.5 * offset[_LOOSE])
        together, apart = drift * math.sin(1.7 * time + phase), drift * math.sin(2.9 * time + 2 * phase)
        _curl_fingers(pose, side, alive * offset[_CURL] + together, apart, offset[_AIMED])


@compiled
def _free_share(signals: IdleSignals, side: int, time: float, walking: float) -> float:
    return (1 - walking) * (1 - arm_signal_at(signals, side, ArmSignal.TAKEN, time))


@compiled
def _rest_offset(signals: IdleSignals, side: int, time: float, walking: float, gain: float) -> ArmOffset:
    """A hand that waits before the body marks the stresses of speech a little."""
    free, raised = _free_share(signals, side, time, walking), arm_signal_at(signals, side, ArmSignal.RAISED, time)
    lift = arm_signal_at(signals, side, ArmSignal.LIFT, time) - 0.9 * signal_at(signals, Signal.NOD, time)
    bend = raised * lift + (1 - raised) * arm_signal_at(signals, side, ArmSignal.BEND, time)
    out = raised * arm_signal_at(signals, side, ArmSignal.OUT, time)
    twist = arm_signal_at(signals, side, ArmSignal.TWIST, time)
    curl, share = arm_signal_at(signals, side, ArmSignal.CURL, time), gain * free
    return 0.0, share * out, 0.0, share * bend, share * twist, 0.0, share * curl, free, 0.0


@compiled
def _gesture_offset(variation: Variation, time: float, phase: float, aimed: float) -> ArmOffset:
    since = time - variation.stroke_at
    u, (x, y, z) = clamp(since / _FOLLOW_THROUGH, 0.0, 1.0), variation.shoulder
    swing = 40 * u * u * (1 - u) ** 2 * (0.65 - u)  # On by about 1, and back by a quarter of that.
    sunk = minimum_jerk(clamp(since / _SINKING, 0.0, 1.0))
    loose = variation.looseness
    y += variation.sweep * (phase - variation.peak + 0.8 * sunk)
    bend, curl = variation.bend - 0.08 * loose * sunk, variation.curl + loose * (0.1 * sunk + 0.06 * swing)
    return x, y, z, bend, variation.twist, 0.12 * loose * swing, curl, min(loose, 1.0), aimed


@compiled
def _bend_elbow(pose: Array2, joint: int, bend: float) -> None:
    x, _, _, w = rot.get(pose, joint)
    turn = _within(2 * math.atan(x / w), -bend, _ELBOW[0, 0], _ELBOW[1, 0])
    rot.turn_joint(pose, joint, _small(turn, 0.0, 0.0))


@compiled
def _turn_wrist(pose: Array2, joint: int, sign: float, twist: float, flex: float) -> None:
    """Its twist is the outermost of its Euler angles, and its flexion the innermost."""
    x, y, z, w = turn = rot.get(pose, joint)
    twisted = sign * math.atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y))
    flexed = sign * math.atan2(2 * (x * y + w * z), 1 - 2 * (x * x + z * z))
    twist = sign * _within(twisted, twist, _WRIST[0, 1], _WRIST[1, 1])
    flex = sign * _within(flexed, -flex, _WRIST[0, 2], _WRIST[1, 2])
    rot.put(pose, joint, rot.multiply(_small(0.0, twist, 0.0), rot.multiply(turn, _small(0.0, 0.0, flex))))


@compiled
def _curl_fingers(pose: Array2, side: int, curl: float, apart: float, aimed: float) -> None:
    """All `curl`, and the outer fingers go `apart` from the inner ones. An index finger that is `aimed` stays."""
    sign = 1.0 - 2 * side
    for finger in range(len(_SHARES)):
        own = (_SHARES[finger] * curl + (0.4 * finger - 0.3) * apart) * (1.0 if finger else 1 - aimed)
        knuckle = _KNUCKLES[side, finger]
        _curl(pose, knuckle, sign, own, _KNUCKLE[0, 2], _KNUCKLE[1, 2])
        _curl(pose, knuckle + 1, sign, own, _MIDDLE[0, 2], _MIDDLE[1, 2])
    rot.turn_joint(pose, _THUMBS[side], _small(clamp(0.3 * curl + apart, -0.06, 0.06), 0.0, 0.0))


@compiled
def _curl(pose: Array2, joint: int, sign: float, curl: float, low: float, high: float) -> None:
    _, _, z, w = turn = rot.get(pose, joint)
    angle = _within(sign * 2 * z / w, -curl, low, high)  # For a bent finger that is too much, so a fist stays closed.
    rot.put(pose, joint, rot.multiply(turn, _small(0.0, 0.0, sign * angle)))


@compiled
def _within(angle: float, change: float, low: float, high: float) -> float:
    """The part of a change of an angle that keeps it in its range. It falls off smoothly toward the ends."""
    room = max(high - angle if change > 0 else angle - low, 0.0)
    return change * room / math.sqrt(room * room + change * change + 1e-12)


@compiled
def _small(x: float, y: float, z: float) -> Rotation:
    """About the turn by this rotation vector."""
    return rot.normalize((x / 2, y / 2, z / 2, 1.0))


@compiled
def _mirrored(point: Vector) -> Vector:
    return -point[0], point[1], point[2]
