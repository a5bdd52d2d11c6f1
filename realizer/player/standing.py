"""Who has the legs: a posture, a gesture or a walk."""

from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from realizer.body.joints import INDEX, LEGS
from realizer.body.skeleton import Rest
from realizer.motion import effort
from realizer.motion.clip import Clip
from realizer.motion.easing import smooth_step
from realizer.motion.posture_change import Change
from realizer.motion.weak_cache import cached_on_first_argument
from realizer.player.layers import ClipLayer, Level
from realizer.player.postures import ChangeLayer, PostureLayer, lasting, share_at
from realizer.player.stack import Stack

_GIVES_WAY = 0.2
"""Within this share of a change of stance, what does not suit the new one is gone."""
_OTHER_POSE = 0.5
"""The mismatch of another pose, where that between standing and lying is 1."""


@cached_on_first_argument
def only_stands(clip: Clip, rest: Rest) -> bool:
    """Whether it leaves the legs as they are at rest. Of a change, only where it ends counts."""
    legs, rows = [INDEX[joint] for joint in LEGS], slice(-1 if isinstance(clip, Change) else 0, None)
    return bool(np.abs(np.abs(clip.over(rest.rotations, rows)[:, legs]) - np.abs(rest.rotations[legs])).max() < 0.01)


def is_left_to_walk(layer: ClipLayer, rest: Rest) -> bool:
    """Whether it is a posture that a walk leaves, and takes up again at its end."""
    return layer.level <= Level.HELD and layer.clip.moves_legs and not only_stands(layer.clip, rest)


def time_to_stand(stack: Stack, rest: Rest) -> float:
    """[s]"""
    clips = (layer.clip for layer in lasting(stack.body) if is_left_to_walk(layer, rest))
    return max((_time_to_leave(clip, rest) for clip in clips), default=0.0)


def body_reading(layer: ClipLayer, stack: Stack, rest: Rest, time: float, walking: float) -> tuple[float, float]:
    """The phase and weight of a layer of the stack's `body`. `walking` is how far a gait has the body."""
    if isinstance(layer, PostureLayer):
        kept = 1 - walking if walking and is_left_to_walk(layer, rest) else 1.0
        phase, weight = layer.reading(time, kept)
        if weight and isinstance(layer, ChangeLayer):
            weight *= layer.faded_in(phase, _mismatch(layer, stack, time, walking))
        if weight and layer.level is Level.HELD and not layer.sets_stance and layer.clip.moves_legs:
            weight *= _left_by_later_stances(layer, stack, time)
        return phase, weight
    weight = layer.weight.size if layer.abrupt else layer.weight.at(time)
    phase = layer.phase(time, weight)
    if layer.clip.moves_legs:  # It is made for one who stands.
        weight *= 1 - _taken(_down(stack, time, layer) * (1 - walking))
    return phase, weight


def gait_weight(stack: Stack, rest: Rest, time: float, walking: float) -> float:
    """How far the gait's pose is laid over the body. It waits until a change has brought the body to its feet."""
    if walking == 1 or not stack.body:
        return walking
    waits = 0.0
    for layer in lasting(stack.body):
        if layer.clip.moves_legs:
            waits += layer.progress(time) * ((isinstance(layer.clip, Change) and is_left_to_walk(layer, rest)) - waits)
    return walking + waits * (1 - _taken(share_at(1 - walking)) - walking)


def is_changing(stack: Stack, time: float) -> bool:
    """Whether a change of posture is under way."""
    return any(isinstance(layer, ChangeLayer) and layer.reading(time, 1.0)[1] for layer in stack.body)


def _time_to_leave(clip: Clip, rest: Rest) -> float:
    if isinstance(clip, Change):
        return clip.seconds
    return effort.easy_time(clip.travel(rest.rotations, -1))


def _left_by_later_stances(layer: PostureLayer, stack: Stack, time: float) -> float:
    """A pose of the legs was made for the stance that it found, so it gives way when that is shifted."""
    left = 1.0
    for other in lasting(takewhile(lambda other: other.level is Level.GROUND, stack.body)):
        if other.stance != layer.stance and other.sets_stance:
            left *= 1 - _taken(other.progress(time)) * (other.weight.rise > layer.weight.rise)
    return left


def _mismatch(change: ChangeLayer, stack: Stack, time: float, walking: float) -> float:
    """From 0 to 1: how far the postures beneath a change may have the body from where that sets out."""
    rise, fall = change.weight.rise, change.weight.fall
    moving = (layer for layer in _beneath(change, stack) if layer.weight.risen > rise or layer.weight.fall < fall)
    moved = max((layer.progress(time) for layer in moving), default=0.0)
    return max(abs(_down(stack, time, change) * (1 - walking) - change.from_floor), _OTHER_POSE * moved)


def _down(stack: Stack, time: float, top: ClipLayer) -> float:
    """How far the postures beneath a layer have the body on the floor."""
    down = 0.0
    for layer in _beneath(top, stack):
        if layer.sets_stance:
            down += layer.progress(time) * (layer.on_floor - down)
    return down


def _beneath(top: ClipLayer, stack: Stack) -> Iterator[PostureLayer]:
    """A change does not count its own posture, with which it shares its warp."""
    beneath = takewhile(lambda layer: layer.warp is not top.warp, stack.body)
    return lasting(beneath)


def _taken(progress: float) -> float:
    return smooth_step(min(progress / _GIVES_WAY, 1.0))
