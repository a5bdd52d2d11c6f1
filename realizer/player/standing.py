"""Which postures leave the legs free to walk, and how long it takes to leave the others."""

import numpy as np

from realizer.body.joints import INDEX, LEGS
from realizer.body.stance import Rest
from realizer.motion import effort
from realizer.motion.caches import kept_with_first
from realizer.motion.track import Track
from realizer.player.layers import Level, TrackLayer
from realizer.player.stack import Stack


@kept_with_first
def only_stands(track: Track, rest: Rest) -> bool:
    """Whether it leaves the legs as they are at rest."""
    legs = [INDEX[joint] for joint in LEGS]
    return bool(np.abs(track.over(rest.rotations, slice(None))[:, legs] - rest.rotations[legs]).max() < 0.01)


def is_left_to_walk(layer: TrackLayer, rest: Rest) -> bool:
    """Whether it is a posture that a walk leaves, and takes up again at its end."""
    return layer.level <= Level.HELD and layer.track.moves_legs and not only_stands(layer.track, rest)


def time_to_stand(stack: Stack, rest: Rest) -> float:
    """[s]"""
    ways = (layer.track.travel(rest.rotations, -1) for layer in stack.body if is_left_to_walk(layer, rest))
    return max(map(effort.easy_time, ways), default=0.0)
