"""An arm that hangs from its shoulder, which the rest of the body carries."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.joint_limits import left_range
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton
from realizer.physics import bullet
from realizer.physics.arm_collision import ArmCollider, Surroundings
from realizer.physics.chain import Chain, Link, State
from realizer.physics.effects import PARTS, Drag, Drive, Effect
from realizer.physics.masses import build_of
from realizer.physics.muscles import Muscles

# For the shoulder, the elbow and the wrist of de Leva's subject.
_TISSUE = np.array([0.5, 0.15, 0.07])[:, None]
"""The damping that a limp arm has [N m s/rad]."""
_STOPS = np.array([25.0, 25.0, 9.0])[:, None]
_STRENGTH = np.array([20.0, 10.0, 2.0])[:, None]
"""The most that a controller's springs exert [N m]."""

_SHOULDER = np.array([[-3.0, -1.2, -0.35], [0.8, 1.2, 3.0]])
"""The left one's range, as a box around its rotation vector."""
_TOP_SPEED = 3.8
"""Of the wrist against the shoulder [m/s]. An arm that falls from above the head is held back a little."""


class Arm:
    """Its state has the local rotations of shoulder, elbow and wrist. The elbow is a hinge."""

    def __init__(self, skeleton: Skeleton, part: str, state: State) -> None:
        self._chain, self._size = _chain(skeleton, part), build_of(skeleton).size
        self._collider = ArmCollider(self._chain, skeleton)
        self.free = self._chain.free
        self.state = State(state.both * self.free)
        self._strength = [sign * _STRENGTH.repeat(3, 1) * self._size**3 for sign in (-1, 1)]
        self._effects: Sequence[Effect] = ()
        self._tune(())

    def step(self, effects: Sequence[Effect], gravity: Array, around: Surroundings, steps: int) -> list[State]:
        """`gravity` is what the shoulder feels, in the axes that the arm hangs on [m/s^2]."""
        if effects != self._effects:
            self._tune(effects)
        contact, speed = self._collider.against(self.state, around, self._masses)
        start, muscles, (least, most) = self.state.slowed(speed / _TOP_SPEED), self._muscles, self._strength

        def torques(state: State) -> Array:
            springs: Array = np.minimum(np.maximum(self._pull - muscles.stiffness * state.angles, least), most)
            # A rotation vector's components do not quite lie along the link's axes.
            springs -= quat.cross(state.angles, springs) / 2
            springs += muscles.limits_and_drags(state) - muscles.damping * state.spins + contact(state)
            return springs

        states = bullet.simulate(self._chain, muscles.inertias, gravity, start, torques, steps)
        self.state = states[-1]
        return states

    def _tune(self, effects: Sequence[Effect]) -> None:
        names, (stiffness, damping, self._pull) = self._chain.names, np.zeros((3, 3, 3))
        for drive in (effect for effect in effects if isinstance(effect, Drive) and effect.joint in names):
            place = names.index(drive.joint), drive.axis
            stiffness[place] += drive.stiffness
            damping[place] += drive.damping
            self._pull[place] += drive.stiffness * drive.angle
        drags = [
            (names.index(e.joint), e.turning, e.moving) for e in effects if isinstance(e, Drag) and e.joint in names
        ]
        damping = np.maximum(damping, _TISSUE * self._size**3.5)
        self._effects, self._muscles = effects, Muscles(self._chain, stiffness, damping, _STOPS * self._size**3, drags)
        self._masses = np.repeat([self._chain.masses, self._muscles.inertias.mean(axis=1)], 3, axis=0).T.ravel()


@lru_cache(maxsize=64)
def _chain(skeleton: Skeleton, part: str) -> Chain:
    shoulder, elbow, wrist = joints = PARTS[part]
    ranges = np.array([_SHOULDER, left_range("elbow") + np.outer([0.1, -0.08], quat.X), 0.85 * left_range("wrist")])
    if part == "r_arm":
        ranges = np.sort(ranges * [1, -1, -1], axis=1)
    offsets = np.diff([skeleton.centre(joint) for joint in (shoulder, shoulder, elbow, wrist)], axis=0)
    segments = build_of(skeleton).segments
    rows = zip(joints, offsets, ranges, strict=True)
    return Chain(tuple(Link(name, offset, segments[name], limits, name == elbow) for name, offset, limits in rows))
