"""Who has the legs: a posture, a gesture or a walk.

`walking` is a gait's share of the body, from 0 to 1, and `place` is that of a layer in `plan.body`.
"""

import numpy as np

from realizer.animation.curves import weight_at
from realizer.animation.kernel.tables import ClipRow, PlanTable, PostureRow
from realizer.base.jit.kernels import compiled
from realizer.body.easing import interval_of, minimum_jerk, ramp

_FADE = 0.12
"""The share of a change of posture over which it fades in, and out."""
_HIDDEN = 0.55, 0.94
"""Between these shares of a change, the posture itself fades in beneath it."""
_GIVES_WAY = 0.2
"""Within this share of a change of stance, what does not suit the new one is gone."""
_OTHER_POSE = 0.5
"""The mismatch of another pose, where that between standing and lying is 1."""

_WEIGHTS = minimum_jerk(np.linspace(0, 1, 513))


@compiled
def posture_samples(
    plan: PlanTable, place: int, posture: PostureRow, time: float, walking: float
) -> tuple[float, float, float, float]:
    """The phase and the weight of a posture's clip, and those of the change above it."""
    layer = plan.body[place]
    kept = 1 - walking if posture.is_left_to_walk else 1.0
    if layer.clip.is_change:
        phase = _share_at(kept)
        weight = ramp(phase, 0.0, _FADE) * ramp(_progress(layer, time), _HIDDEN[0], _HIDDEN[1])
    else:
        phase = weight = kept * weight_at(layer.weight, time)
    change_phase, change_weight = _change_at(layer, posture, time)
    if change_weight:  # It fades in the longer, the further the body beneath it is from where it sets out.
        mismatch = _mismatch(plan, place, posture, time, walking)
        change_weight *= kept * ramp(change_phase, 0.0, _FADE + (1 - _FADE) * mismatch)
    left = _left_by_shifts(plan, layer, posture, time)
    return phase, left * weight, change_phase, left * change_weight


@compiled
def standing_share(plan: PlanTable, place: int, time: float, walking: float) -> float:
    """How much is shown of a clip that moves the legs. It is made for one who stands, and not for one who lies."""
    return 1 - ramp(_down(plan, place, time) * (1 - walking), 0.0, _GIVES_WAY)


@compiled
def gait_weight(plan: PlanTable, time: float, walking: float) -> float:
    """How far the gait's pose is laid over the body. It waits until a change has brought the body to its feet."""
    waits = 0.0
    for layer in plan.body:
        if layer.posture and layer.clip.moves_legs:
            must_wait = layer.clip.is_change and layer.posture.is_left_to_walk
            waits += _progress(layer, time) * (must_wait - waits)
    return walking + waits * (1 - ramp(_share_at(1 - walking), 0.0, _GIVES_WAY) - walking)


@compiled
def is_changing_posture(plan: PlanTable, time: float) -> bool:
    """Whether the body is stepping, lying down or getting up."""
    weights = 0.0
    for layer in plan.body:
        if layer.posture:
            weights += _change_at(layer, layer.posture, time)[1]
    return weights > 0


@compiled
def _left_by_shifts(plan: PlanTable, layer: ClipRow, posture: PostureRow, time: float) -> float:
    """A pose of the legs was made for the stance that it found, so it yields when that is shifted."""
    left = 1.0
    if posture.is_shift or posture.has_stance or not layer.clip.moves_legs:
        return left
    for other in plan.body:
        if not (other.posture and other.posture.is_shift and other.weight.rise > layer.weight.rise):
            continue
        if other.posture.has_stance and other.posture.stance != posture.stance:
            left *= 1 - ramp(_progress(other, time), 0.0, _GIVES_WAY)
    return left


@compiled
def _change_at(layer: ClipRow, posture: PostureRow, time: float) -> tuple[float, float]:
    """The phase of the change into a posture, and its weight."""
    phase = _progress(layer, time) if posture.change.is_change else 0.0
    return phase, ramp(1 - phase, 0.0, _FADE / 2) if phase > 0 else 0.0


@compiled
def _mismatch(plan: PlanTable, place: int, posture: PostureRow, time: float, walking: float) -> float:
    """From 0 to 1: how far the postures beneath a change may have the body from where that sets out."""
    own, moved = plan.body[place].weight, 0.0
    for below in range(place):
        other = plan.body[below]
        if other.posture and (other.weight.risen > own.rise or other.weight.fall < own.fall):
            moved = max(moved, _progress(other, time))
    return max(abs(_down(plan, place, time) * (1 - walking) - posture.from_floor), _OTHER_POSE * moved)


@compiled
def _down(plan: PlanTable, place: int, time: float) -> float:
    """How far the postures beneath a layer have the body on the floor."""
    down = 0.0
    for below in range(place):
        other = plan.body[below]
        if other.posture and other.posture.has_stance:
            down += _progress(other, time) * (other.posture.on_floor - down)
    return down


@compiled
def _progress(layer: ClipRow, time: float) -> float:
    """The share of its time of change that has passed, or is left on the way out."""
    return _share_at(weight_at(layer.weight, time))


@compiled
def _share_at(weight: float) -> float:
    """How far into its time a minimum-jerk rise has this weight."""
    if not 0 < weight < 1:
        return weight
    row, share = interval_of(_WEIGHTS, weight)
    return (row + share) / (len(_WEIGHTS) - 1)
