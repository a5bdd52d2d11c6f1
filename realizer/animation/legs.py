"""Who has the legs in a frame: a posture, a gesture or a walk. `walking` is a gait's share of the body, 0 to 1."""

import numpy as np

from realizer.animation.layers import ClipLayer, Level
from realizer.animation.plan import AnimationPlan
from realizer.animation.postures import PostureLayer, postures_among
from realizer.body.easing import minimum_jerk, ramp, smooth_step
from realizer.body.joints import INDEX, LEGS
from realizer.body.skeleton import Rest
from realizer.motion import effort
from realizer.motion.clip import Clip, cached_on_clip
from realizer.motion.posture_change import Change

_FADE = 0.12
"""The share of a change of posture over which it fades in, and out."""
_HIDDEN = 0.55, 0.94
"""Between these shares of a change, the posture itself fades in beneath it."""
_GIVES_WAY = 0.2
"""Within this share of a change of stance, what does not suit the new one is gone."""
_OTHER_POSE = 0.5
"""The mismatch of another pose, where that between standing and lying is 1."""


_SHARES = np.linspace(0, 1, 513)
_WEIGHTS = minimum_jerk(_SHARES)


@cached_on_clip
def only_stands(clip: Clip, rest: Rest) -> bool:
    """Whether it leaves the legs as they are at rest. Of a change, only where it ends counts."""
    legs, rows = [INDEX[joint] for joint in LEGS], slice(-1 if isinstance(clip, Change) else 0, None)
    return bool(np.abs(np.abs(clip.over(rest.rotations, rows)[:, legs]) - np.abs(rest.rotations[legs])).max() < 0.01)


def time_to_free_legs(plan: AnimationPlan) -> float:
    """How long a walk needs to take the legs from postures and gestures, or to give them back [s]."""
    times = [0.0]
    for layer in plan.body:
        clip = layer.clip
        if not isinstance(layer, PostureLayer):
            times.append(_time_to_unbend(clip, plan.rest) if clip.moves_legs else 0.0)
        elif _is_left_to_walk(clip, plan.rest):
            times.append(
                clip.seconds if isinstance(clip, Change) else effort.easy_time(clip.travel(plan.rest.rotations, -1))
            )
    return max(times)


def posture_samples(
    layer: PostureLayer, plan: AnimationPlan, time: float, walking: float
) -> list[tuple[Clip, float, float]]:
    """The posture's clip and the change above it, each with its phase and weight."""
    kept = 1 - walking if walking and _is_left_to_walk(layer.clip, plan.rest) else 1.0
    if isinstance(layer.clip, Change):
        phase = _share_at(kept)
        weight = ramp(phase, 0, _FADE) * ramp(_progress(layer, time), *_HIDDEN)
    else:
        phase = weight = kept * layer.weight.at(time)
    change_phase, change_weight = _change_at(layer, time)
    if change_weight:  # It fades in the longer, the further the body beneath it is from where it sets out.
        change_weight *= kept * ramp(change_phase, 0, _FADE + (1 - _FADE) * _mismatch(layer, plan, time, walking))
    left = 1.0
    if layer.level is Level.HELD and not layer.posture.stance and layer.clip.moves_legs:
        # A pose of the legs was made for the stance that it found, so it yields when that is shifted.
        for other in postures_among(plan.body):
            is_later_shift = other.level is Level.GROUND and other.weight.rise > layer.weight.rise
            if is_later_shift and other.posture.stance and other.stance != layer.stance:
                left *= 1 - _taken(_progress(other, time))
    return [(layer.clip, phase, left * weight), (layer.change, change_phase, left * change_weight)]


def standing_share(layer: ClipLayer, plan: AnimationPlan, time: float, walking: float) -> float:
    """How much is shown of a clip that moves the legs. It is made for one who stands, and not for one who lies."""
    return 1 - _taken(_down(layer, plan, time) * (1 - walking))


def gait_weight(plan: AnimationPlan, time: float, walking: float) -> float:
    """How far the gait's pose is laid over the body. It waits until a change has brought the body to its feet."""
    if walking == 1 or not plan.body:
        return walking
    waits = 0.0
    for layer in postures_among(plan.body):
        if layer.clip.moves_legs:
            must_wait = isinstance(layer.clip, Change) and _is_left_to_walk(layer.clip, plan.rest)
            waits += _progress(layer, time) * (must_wait - waits)
    return walking + waits * (1 - _taken(_share_at(1 - walking)) - walking)


def is_changing_posture(plan: AnimationPlan, time: float) -> bool:
    """Whether the body is stepping, lying down or getting up."""
    return any(isinstance(layer, PostureLayer) and _change_at(layer, time)[1] for layer in plan.body)


def _is_left_to_walk(clip: Clip, rest: Rest) -> bool:
    """Whether a walk leaves the posture with this clip, and takes it up again at its end."""
    return clip.moves_legs and not only_stands(clip, rest)


@cached_on_clip
def _time_to_unbend(clip: Clip, rest: Rest) -> float:
    legs = clip.only(LEGS)
    return effort.easy_time(max(legs.travel(rest.rotations, legs.row(phase)) for phase in np.linspace(0, 1, 9)))


def _change_at(layer: PostureLayer, time: float) -> tuple[float, float]:
    phase = _progress(layer, time) if isinstance(layer.change, Change) else 0.0
    return phase, ramp(1 - phase, 0, _FADE / 2) if phase > 0 else 0.0


def _mismatch(layer: PostureLayer, plan: AnimationPlan, time: float, walking: float) -> float:
    """From 0 to 1: how far the postures beneath a change may have the body from where that sets out."""
    rise, fall = layer.weight.rise, layer.weight.fall
    moving = [other for other in _beneath(layer, plan) if other.weight.risen > rise or other.weight.fall < fall]
    moved = max((_progress(other, time) for other in moving), default=0.0)
    return max(abs(_down(layer, plan, time) * (1 - walking) - layer.from_floor), _OTHER_POSE * moved)


def _down(top: ClipLayer, plan: AnimationPlan, time: float) -> float:
    """How far the postures beneath a layer have the body on the floor."""
    down = 0.0
    for layer in _beneath(top, plan):
        if layer.posture.stance:
            down += _progress(layer, time) * (layer.on_floor - down)
    return down


def _beneath(top: ClipLayer, plan: AnimationPlan) -> list[PostureLayer]:
    return postures_among(plan.body[: plan.body.index(top)])


def _progress(layer: PostureLayer, time: float) -> float:
    """The share of its time of change that has passed, or is left on the way out."""
    return _share_at(layer.weight.at(time))


def _share_at(weight: float) -> float:
    """How far into its time a minimum-jerk rise has this weight."""
    return float(np.interp(weight, _WEIGHTS, _SHARES)) if 0 < weight < 1 else weight


def _taken(progress: float) -> float:
    return smooth_step(min(progress / _GIVES_WAY, 1.0))
