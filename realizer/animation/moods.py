"""A mood as a layer, beneath all that BML asks for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

import numpy as np

from realizer.animation.curves import WeightCurve
from realizer.animation.kernel.tables import MoodRow
from realizer.animation.layers import Layer, Level
from realizer.body import blending
from realizer.body.face import SHAPES
from realizer.body.joints import NECK, SIDES, SPINE
from realizer.body.skeleton import Rest
from realizer.motion.clip import bake
from realizer.motion.style import Mood

_JOINTS = (*SPINE, *NECK, *(f"{side}_{joint}" for side in SIDES for joint in ("sternoclavicular", "shoulder")))


@dataclass(kw_only=True, eq=False)
class MoodLayer(Layer):
    """It lasts until the next mood has come."""

    mood: Mood
    rest: Rest

    @cached_property
    def row(self) -> MoodRow:
        face = np.zeros(len(SHAPES)) if self.mood.face is None else self.mood.face
        if self.mood.posture is None:
            return MoodRow(self.weight, face, np.zeros(0, dtype=np.intp), np.zeros((0, 3)))
        clip = bake(self.mood.posture, self.rest.skeleton).only(_JOINTS)
        turns = blending.turns(self.rest.rotations[clip.joints], clip.table[-1], clip.joints)
        return MoodRow(self.weight, face, clip.joints, turns)


def in_mood(playing: Sequence[Layer], mood: Mood, rest: Rest, now: float, seconds: float) -> list[Layer]:
    """The layers, with this mood taking the place of any other over these `seconds`."""
    layers = []
    for layer in playing:
        if not isinstance(layer, MoodLayer) or layer.weight.fall < inf:
            layers.append(layer)
        elif layer.weight.rise < now:
            layers.append(replace(layer, weight=replace(layer.weight, fall=now, fallen=now + seconds)))
    if mood.face is not None or mood.posture:
        times, weight = {"start": now, "end": inf}, WeightCurve(now, now + seconds)
        layers.append(MoodLayer(level=Level.HELD, times=times, weight=weight, mood=mood, rest=rest))
    return layers
