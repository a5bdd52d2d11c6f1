"""Keeping a hand on what it touches. A `side` is 0 for the left arm and 1 for the right one."""

import math

import numpy as np

from realizer.animation.kernel import arms, clips, feet, legs
from realizer.animation.kernel.tables import Ankles, ClipRow, ClipTable, PlanTable
from realizer.base.jit.kernels import compiled
from realizer.base.jit.structs import Array2, Indices, scratch
from realizer.body import rotation as rot
from realizer.body import vector as vec
from realizer.body.clearance import BodyShape, keep_clear
from realizer.body.contact import Contact
from realizer.body.easing import interval_at, ramp
from realizer.body.joints import INDEX, SIDES
from realizer.body.reach import SHOULDERS, reach_with_hand, turn_between
from realizer.body.rotation import Rotation
from realizer.body.skeleton import locate_joint
from realizer.body.vector import Vector
from realizer.physics.column import SWAYED
from realizer.physics.trajectory import has_motion, rotation_at

_IN_SWAY = np.array([[list(SWAYED).index(joint) for joint in (shoulder - 2, shoulder)] for shoulder in SHOULDERS])
"""The places there of each collarbone and shoulder."""
_FIRST_OF_ARMS = min(INDEX[f"{side}_sternoclavicular"] for side in SIDES)
_FAR = 0.22, 0.45
"""Between these distances from where its clip has it, a hand stops following its place [m]."""
_NECK, _BACK, _BEHIND = INDEX["vc4"], 0.04, 5.0
"""An arm behind the back is at the end of its range. For a place this far behind the spine [m], it lets go sooner."""
_TOO_SMALL = 0.8
"""A gesture that is made this small, for lack of time, does not get to its place."""
_MOST_TURN = 0.6
"""A hand turns this far with what it touches, and then lets that turn beneath it [rad]."""
_EXACT = 16
"""What else moves an arm is undone by this power of its layers' weight, so that a preparation keeps its path."""
_APART = 0.14
"""On its way between places that lie about this far from their middle, a hand is not held [m]."""
_CLEARING = 16
"""An arm is kept out of the body by this power of how it is held: on its way, it would be thrown from side to side."""
_DEEP = 0.008, 0.04
"""An arm that is this far inside a leg [m], as when one crouches, has no one way out, and is left there.

One that a posture has moves slowly, and is taken out from far deeper.
"""
_LETTING_GO = 5
"""By this power of how it is held, an arm is something that the other touches. So one that leaves is soon let go."""
_LOOSE = 0.15
"""How far a hand that is not held at all may be inside the body [m]."""

_POINT, _MOVE, _TURN, _EXACT_MOVE, _EXACT_TURN, _HELD, _ROWS = range(7)
"""The rows of the sums over an arm's contacts, each by its weight: the point of the hand; the move and the rotation
vector that take it to its place from where its clip has it; the same from where it is; and three sums: of the contacts'
weights, of their layers' weights, and of the squares of the exact moves."""


@compiled
def keep_contacts(plan: PlanTable, time: float, walking: float, root: Vector, ankles: Ankles, pose: Array2) -> None:
    """After all else that moves the trunk, the head and the arms. It is solved on the swayed body."""
    for layers in (plan.body, plan.arms):
        for layer in layers:
            if len(layer.clip.contacts):
                _keep(plan, layer.clip.contacts[0].shape, time, walking, root, ankles, pose)
                return


@compiled
def _keep(
    plan: PlanTable, shape: BodyShape, time: float, walking: float, root: Vector, ankles: Ankles, pose: Array2
) -> None:
    swayed, sums = scratch(len(pose), 4), scratch(_ROWS, 3)
    rot.copy(pose, swayed)
    feet.add_sway(plan, time, root, ankles, swayed)
    first, other = _first_side(plan), 0.0
    top = len(plan.arms)
    posed = _left_by(plan, time, 0, 0), _left_by(plan, time, 1, 0)
    # Arms that were laid on each other have nothing to do with each other once another gesture takes one.
    together = min(posed[0], posed[1])
    for left in range(top):
        for right in range(top):
            if plan.arms[left].side < plan.arms[right].side and _end(plan.arms[left]) == _end(plan.arms[right]):
                together += min(_shown(plan, time, left), _shown(plan, time, right))
    for side in (first, 1 - first):
        sums[:] = 0.0
        _gather(plan, time, walking, side, other, swayed, sums)
        if sums[_HELD, 0] > 0:
            other = _solve(plan.rest.offsets, shape, side, other, posed[side], sums, swayed) ** _LETTING_GO * together
            _copy_arm(swayed, side, pose)
            if plan.sway and has_motion(plan.sway):  # The plan is rid of what the sway will do to the arm.
                for place in _IN_SWAY[side]:
                    rot.turn_joint(pose, plan.sway.joints[place], rot.inverse(rotation_at(plan.sway, time, place)))


@compiled
def _first_side(plan: PlanTable) -> int:
    """An arm that the other hand follows is solved first."""
    first = 0
    for layers in (plan.body, plan.arms):
        for layer in layers:
            for contact in layer.clip.contacts:
                if contact.joint >= _FIRST_OF_ARMS:
                    first = 1 - contact.side
    return first


@compiled
def _gather(plan: PlanTable, time: float, walking: float, side: int, other: float, pose: Array2, sums: Array2) -> None:
    """From the top layer down, each by what those above leave of the arm. `other` is how firmly the other is held."""
    shown, offsets = _left_to_layers(plan, time, side), plan.rest.offsets
    for place in range(len(plan.arms) - 1, -1, -1):
        layer = plan.arms[place]
        phase, weight = clips.phase_of(layer, time), clips.weight_of(layer, time)
        whole = ramp(layer.weight.size, _TOO_SMALL, 1.0)
        shown = _add_clip(offsets, layer.clip, phase, weight, shown, side, (whole, whole * other), pose, sums)
    shown *= 1 - arms.raised_share(plan, side, time, walking)
    for place in range(len(plan.body) - 1, -1, -1):
        layer = plan.body[place]
        if layer.posture:
            phase, weight, changed, changing = legs.posture_samples(plan, place, layer.posture, time, walking)
            shown = _add_clip(offsets, layer.posture.change, changed, changing, shown, side, (1.0, other), pose, sums)
            shown = _add_clip(offsets, layer.clip, phase, weight, shown, side, (1.0, other), pose, sums)


@compiled
def _left_by(plan: PlanTable, time: float, side: int, first: int) -> float:
    """How much of an arm is left by the layers on it from the `first` on."""
    shown = 1.0
    for place in range(first, len(plan.arms)):
        if plan.arms[place].side == side:
            shown *= 1 - clips.weight_of(plan.arms[place], time)
    return shown


@compiled
def _shown(plan: PlanTable, time: float, place: int) -> float:
    """How much of its arm one layer has."""
    return clips.weight_of(plan.arms[place], time) * _left_by(plan, time, plan.arms[place].side, place + 1)


@compiled
def _end(layer: ClipRow) -> float:
    """Of its stroke, by which the two arms of one gesture are known."""
    return layer.warp.times[len(layer.warp.times) - 1]


@compiled
def _left_to_layers(plan: PlanTable, time: float, side: int) -> float:
    """How much of an arm is not in a transition, hanging, or moved by an added clip."""
    shown = 1.0
    for curve in plan.transitions:
        shown *= not _moves_arm(curve.joints, side)
    for arm in plan.hanging_arms:
        shown *= not _moves_arm(arm.joints, side)
    for layer in plan.added:
        if _moves_arm(layer.clip.joints, side):
            shown *= 1 - min(clips.weight_of(layer, time), 1.0)
    return shown


@compiled
def _moves_arm(joints: Indices, side: int) -> bool:
    """Whether its shoulder, elbow or wrist is among them."""
    count = 0
    for joint in joints:
        count += 0 <= joint - SHOULDERS[side] < 3
    return count > 0


@compiled
def _add_clip(
    offsets: Array2,
    clip: ClipTable,
    phase: float,
    weight: float,
    shown: float,
    side: int,
    firms: tuple[float, float],
    pose: Array2,
    sums: Array2,
) -> float:
    """`firms` weighs contacts on the body and on the other arm. Returns how much of the arm it leaves to others."""
    if not (weight * shown > 0 and _moves_arm(clip.joints, side)):
        return shown
    touches = False
    for contact in clip.contacts:
        if contact.side == side:
            touches = True
            firm = firms[1] if contact.joint >= _FIRST_OF_ARMS else firms[0]
            _add_contact(offsets, clip, contact, phase, weight * shown, firm, pose, sums)
    sums[_HELD, 1] += touches * weight * shown
    return shown * (1 - weight)


@compiled
def _add_contact(
    offsets: Array2,
    clip: ClipTable,
    contact: Contact,
    phase: float,
    weight: float,
    firm: float,
    pose: Array2,
    sums: Array2,
) -> None:
    """The hand is to move as far as its place is from where the clip alone would have it on this trunk."""
    steps = len(contact.weights) - 1
    row, share = interval_at(phase * steps, steps)
    firm *= contact.weights[row] + share * (contact.weights[row + 1] - contact.weights[row])
    if not firm > 0:
        return
    origin, axes = locate_joint(offsets, vec.ZERO, pose, contact.joint)
    place = vec.lerp(vec.get(contact.positions, row), vec.get(contact.positions, row + 1), share)
    goal = vec.add(origin, rot.rotate(axes, place))
    facing = rot.multiply(
        axes, rot.blend(rot.get(contact.orientations, row), rot.get(contact.orientations, row + 1), share)
    )

    own, own_hand = _hand_in_clip(offsets, clip, contact, phase, pose)
    wrist, hand = locate_joint(offsets, vec.ZERO, pose, SHOULDERS[contact.side] + 2)
    now = vec.add(wrist, rot.rotate(hand, contact.point))
    is_behind = contact.joint < _NECK and contact.positions[steps, 2] < -_BACK
    firm *= 1 - ramp(vec.length(vec.subtract(goal, own)) * (_BEHIND if is_behind else 1.0), _FAR[0], _FAR[1])
    _add(sums, _POINT, contact.point, firm * weight)
    _add(sums, _MOVE, vec.subtract(goal, own), firm * weight)
    _add(sums, _TURN, turn_between(own_hand, facing, _MOST_TURN), firm * weight)
    _add(sums, _EXACT_MOVE, vec.subtract(goal, now), firm * weight)
    _add(sums, _EXACT_TURN, turn_between(hand, facing, _MOST_TURN), firm * weight)
    _add(sums, _HELD, (1.0, 0.0, vec.length(vec.subtract(goal, now)) ** 2), firm * weight)


@compiled
def _hand_in_clip(
    offsets: Array2, clip: ClipTable, contact: Contact, phase: float, pose: Array2
) -> tuple[Vector, Rotation]:
    """Where the contact's point would be if the clip had the whole arm, and how the hand would be turned."""
    shoulder, steps = SHOULDERS[contact.side], len(clip.rotations) - 1
    row, share = interval_at(phase * steps, steps)
    alone = scratch(len(pose), 4)
    rot.copy(pose, alone)
    for column in range(len(clip.joints)):
        if -2 <= clip.joints[column] - shoulder <= 2:
            before, after = rot.get(clip.rotations[row], column), rot.get(clip.rotations[row + 1], column)
            rot.put(alone, clip.joints[column], rot.blend(before, after, share))
    wrist, hand = locate_joint(offsets, vec.ZERO, alone, shoulder + 2)
    return vec.add(wrist, rot.rotate(hand, contact.point)), hand


@compiled
def _solve(
    offsets: Array2, shape: BodyShape, side: int, other: float, posed: float, sums: Array2, pose: Array2
) -> float:
    """Returns how firmly the arm is held. The `other` is an obstacle by as much: a free one may pass at any speed."""
    weight, covered, squares = vec.get(sums, _HELD)
    point, mean = vec.scale(vec.get(sums, _POINT), 1 / weight), vec.get(sums, _EXACT_MOVE)
    agreement = math.exp((vec.dot(mean, mean) / weight - squares) / _APART**2)
    held, exact = agreement * weight, agreement * math.pow(covered, _EXACT)
    move = vec.lerp(vec.get(sums, _MOVE), vec.get(sums, _EXACT_MOVE), exact)
    turn = vec.lerp(vec.get(sums, _TURN), vec.get(sums, _EXACT_TURN), exact)
    reach_with_hand(offsets, pose, side, point, move, turn)
    cleared = scratch(len(pose), 4)
    rot.copy(pose, cleared)
    depth = keep_clear(shape, offsets, cleared, side, point, (_LOOSE * (1 - held), _LOOSE * (1 - held * other)))
    share = math.pow(held, _CLEARING) * (1 - ramp(depth - 2 * posed * _DEEP[1], _DEEP[0], _DEEP[1]))
    for joint in range(SHOULDERS[side] - 2, SHOULDERS[side] + 3):
        rot.put(pose, joint, rot.blend(rot.get(pose, joint), rot.get(cleared, joint), share))
    return held


@compiled
def _copy_arm(source: Array2, side: int, pose: Array2) -> None:
    """From the collarbone to the wrist."""
    for joint in range(SHOULDERS[side] - 2, SHOULDERS[side] + 3):
        rot.put(pose, joint, rot.get(source, joint))


@compiled
def _add(sums: Array2, row: int, value: Vector, weight: float) -> None:
    vec.put(sums, row, vec.add(vec.get(sums, row), vec.scale(value, weight)))
