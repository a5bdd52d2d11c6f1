"""The joints that are out of the plan's hands: arms that hang, and joints in a transition."""

from collections.abc import Callable
from math import inf

import numpy as np

from realizer.body.joints import INDEX
from realizer.player import carry
from realizer.player.dials import Dials
from realizer.player.layers import Level, TransitionLayer
from realizer.player.moment import Course
from realizer.player.physique import Physique
from realizer.player.stack import Stack
from realizer.player.transition import Passage, passage

Predictor = Callable[[float], tuple[Stack, carry.Poses]]
"""What will be playing at a time, and the pose and velocity that it will give."""

_TOGETHER = 0.02
"""What begins this near to a transition's end is what it leads into [s]."""


class Steering:
    """Keeps the courses that lie over one character's layers."""

    def __init__(self, physique: Physique, predict: Predictor) -> None:
        self._physique, self._predict = physique, predict
        self._passages: dict[Dials, Passage] = {}
        self.courses: tuple[Course, ...] = ()

    def follow(self, now: float, stack: Stack, poses: carry.Poses) -> list[Course]:
        """Set the courses for a new `stack`. Returns those that begin anew, from where `poses` has the body."""
        passages = {layer.dials: self._aim(layer, now, poses) for layer in stack.transitions}
        freed = self._physique.control(now, stack, poses)
        self._passages, self.courses = passages, (*passages.values(), *self._physique.arms.values())
        return [*passages.values(), *freed]

    def _aim(self, layer: TransitionLayer, now: float, poses: carry.Poses) -> Passage:
        end = layer.weight.fallen
        coming, goal = self._predict(end) if end < inf else (Stack(), poses)
        joints = {INDEX[joint] for joint in layer.joints}
        if not joints:
            following = (t for t in (*coming.body, *coming.arms) if t.level > Level.HELD)
            moved = [t.clip.joints for t in following if t.weight.rise >= end - _TOGETHER]
            moved += [arm.joints for arm in self._physique.arms.values()]
            moved += [earlier.joints for dials, earlier in self._passages.items() if dials is layer.dials]
            joints = {int(joint) for some in moved for joint in some}
        return passage(np.array(sorted(joints), dtype=np.intp), now, poses, end, goal, layer.flying)
