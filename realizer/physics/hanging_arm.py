"""An arm that a controller has made physical: a chain that hangs from the shoulder, and collides with the body."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import hypot

import numpy as np

from realizer.body import blending
from realizer.body import quaternion as quat
from realizer.body.collision import collision_model
from realizer.body.joint_limits import left_range
from realizer.body.joints import INDEX, PARENT_INDEX, SIDES
from realizer.body.quaternion import Array, X, Y, Z
from realizer.body.skeleton import Skeleton
from realizer.physics import bullet
from realizer.physics.bullet import STEPS_IN_TICK, TICK
from realizer.physics.chain import STEP, Chain, JointSprings, State
from realizer.physics.effects import PARTS, Drag, Drive, Effect
from realizer.physics.masses import GRAVITY, mass_model
from realizer.physics.trajectory import Trajectory, vector_at

_MOST_JOLT = 30.0
"""Of the shoulder [m/s^2]."""
_CALM = 0.03
"""A joint that turns more slowly than this has nearly stopped [rad/s]."""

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

_BRAKING = np.array([16.0, 28.0, 36.0, 36.0])[:, None]
"""Each point slows down at this rate as it nears the body [m/s^2], so that it lands and does not strike."""
_RECOVERY = 25.0
"""One that is inside leaves at this speed for each metre of depth [1/s]."""
_MOST_CHANGE = 0.5
"""Of the wrist's velocity in one step [m/s]."""
_GRIP = 0.7
"""How much of the needed change one step makes."""

# The points that collide: the elbow, the middle of the forearm, the wrist and the fingers; with their thickness [m].
_THICKNESS = np.array([0.04, 0.038, 0.032, 0.05])
_PROBES, _OWNERS = len(_THICKNESS), np.array([1, 1, 1, 2, 0, 1, 2])
"""The link of each, and then of the centres of mass."""
_NONE = np.zeros((3, 3))
_WRIST, _FINGERS = 2, 0.13
_PUSHED = np.array([0, 1, _WRIST, _WRIST])
"""A hand is too light to take the force, so the forearm does."""
_CARRIERS = np.array([[INDEX["HumanoidRoot"], INDEX["vt10"]]] * 2 + [[INDEX[f"{s}_hip"]] * 2 for s in SIDES])


class HangingArm:
    """A simulated shoulder, elbow and wrist. Called with a time [s], it gives their local rotations.

    It begins where two `poses` have the arm, the first at `now` and the second a `step` later [s].
    """

    def __init__(self, skeleton: Skeleton, part: str, poses: Array, step: float, now: float) -> None:
        self.joints = np.array([INDEX[joint] for joint in PARTS[part]])
        self._chain, self._size = _chain(skeleton, part), mass_model(skeleton).size
        self._collider, free = ArmCollider(self._chain, skeleton), self._chain.free
        angles, later = quat.to_rotation_vector(poses[:, self.joints])
        self.state = State(np.array([angles, blending.spins(poses[:, self.joints], step)]) * free)
        later = np.where(np.abs(later - angles).max(axis=1, keepdims=True) < 1, later, angles)  # Not past a half turn.
        self.trajectory = Trajectory.empty(self.joints, STEPS_IN_TICK + 1)
        self.trajectory.set(now, step, np.array([angles, later]) * free)
        self._shoulders: deque[Array] = deque(maxlen=3)
        self._strength = [sign * _STRENGTH.repeat(3, 1) * self._size**3 for sign in (-1, 1)]
        self._set_effects(())

    def __call__(self, time: float) -> Array:
        return quat.from_rotation_vector(np.array([vector_at(self.trajectory, time, link) for link in range(3)]))

    @property
    def is_calm(self) -> bool:
        """Whether it has nearly stopped."""
        return bool(np.abs(self.state.spins).max() < _CALM)

    def tick(self, time: float, effects: Sequence[Effect], positions: Array, orientations: Array, gap: bool) -> bool:
        """Simulate from `time` on, beside this pose. After a `gap` earlier poses tell nothing. False if it diverged."""
        if effects != self._effects:
            self._set_effects(effects)
        if not self._shoulders:
            angles = [vector_at(self.trajectory, time, link) for link in range(len(self.joints))]
            self.state = State(np.array([angles, self.state.spins]))
        shoulder, axes = positions[self.joints[0]], quat.to_matrix(orientations[PARENT_INDEX[self.joints[0]]])
        capsules = (self._collider.capsules(positions, orientations) - shoulder) @ axes
        contact, speed = self._collider.against(self.state, capsules, self._masses)
        before, springs, (least, most) = self.state, self._springs, self._strength

        def torques(state: State) -> Array:
            torque: Array = np.minimum(np.maximum(self._pull - springs.stiffness * state.angles, least), most)
            # A rotation vector's components do not quite lie along the link's axes.
            torque -= quat.cross(state.angles, torque) / 2
            torque += springs.limits_and_drags(state) - springs.damping * state.spins + contact(state)
            return torque

        gravity, start = self._gravity_at(shoulder, gap) @ axes, before.slowed(speed / _TOP_SPEED)
        states = bullet.simulate(self._chain, springs.inertias, gravity, start, torques)
        self.state = states[-1]
        if not np.isfinite(self.state.both).all():
            return False
        self.trajectory.set(time, STEP, np.array([state.angles for state in (before, *states)]))
        return True

    def _gravity_at(self, shoulder: Array, gap: bool) -> Array:
        """Less the shoulder's acceleration, which follows from its last three positions [m/s^2]."""
        if gap:
            self._shoulders.clear()
        else:
            self._shoulders.append(shoulder)
        if len(self._shoulders) < 3:
            return GRAVITY
        jolt = (self._shoulders[0] - 2 * self._shoulders[1] + shoulder) / TICK**2
        gravity: Array = GRAVITY - jolt / max(1.0, hypot(*jolt.tolist()) / _MOST_JOLT)
        return gravity

    def _set_effects(self, effects: Sequence[Effect]) -> None:
        names, (stiffness, damping, self._pull) = self._chain.names, np.zeros((3, 3, 3))
        drags = []
        for effect in effects:
            if isinstance(effect, Drive) and effect.joint in names:
                place = names.index(effect.joint), effect.axis
                stiffness[place] += effect.stiffness
                damping[place] += effect.damping
                self._pull[place] += effect.stiffness * effect.angle
            elif isinstance(effect, Drag) and effect.joint in names:
                drags.append((names.index(effect.joint), effect.turning, effect.moving))
        damping = np.maximum(damping, _TISSUE * self._size**3.5)
        self._effects, self._springs = (
            effects,
            JointSprings(self._chain, stiffness, damping, _STOPS * self._size**3, drags),
        )
        self._masses = np.repeat([self._chain.masses, self._springs.inertias.mean(axis=1)], 3, axis=0).T.ravel()


@lru_cache(maxsize=64)
def _chain(skeleton: Skeleton, part: str) -> Chain:
    shoulder, elbow, wrist = joints = PARTS[part]
    ranges = np.array([_SHOULDER, left_range("elbow") + np.outer([0.1, -0.08], quat.X), 0.85 * left_range("wrist")])
    if part == "r_arm":
        ranges = np.sort(ranges * [1, -1, -1], axis=1)
    offsets = np.diff([skeleton.centre(joint) for joint in (shoulder, shoulder, elbow, wrist)], axis=0)
    segments = mass_model(skeleton).segments
    return Chain(joints, offsets, [segments[joint] for joint in joints], ranges, elbow)


class ArmCollider:
    """The contact forces between one arm and its body's trunk and thighs, which are taken for four capsules."""

    def __init__(self, chain: Chain, skeleton: Skeleton) -> None:
        size, solids, forearm = mass_model(skeleton).size, collision_model(skeleton).solids, chain.offsets[2]
        self._chain, self._locked = chain, np.diag(1 - chain.free.ravel())
        self._points = np.array([0 * forearm, forearm / 2, forearm, -_FINGERS * size * Y, *chain.centres])
        pelvis, chest = solids["pelvis"], solids["chest"]
        depth = min(chest.radii[2], chest.radii[0])
        hips, knees = (np.array([skeleton.centre(f"{s}_{joint}") for s in SIDES]) for joint in ("hip", "knee"))
        thigh = max(pelvis.radii[0] - hips[0, 0], 0.08 * size)
        ends = [[solid.centre + sign * (solid.radii[0] - depth) * X for solid in (pelvis, chest)] for sign in (1, -1)]
        ends += [[hip + 0.02 * Z, knee] for hip, knee in zip(hips, knees, strict=True)]
        centres = np.array([[skeleton.centre(skeleton.names[joint]) for joint in pair] for pair in _CARRIERS])
        self._ends = np.array(ends) - centres
        self._expected: Array | None = None
        self._needed: Array = _NONE
        self._clearance = np.array([depth, depth, thigh, thigh]) + size * _THICKNESS[:, None]

    def capsules(self, positions: Array, orientations: Array) -> Array:
        """(capsules, 2, 3): the ends of each, for a body whose joints are posed like this."""
        ends: Array = positions[_CARRIERS] + quat.rotate(orientations[_CARRIERS], self._ends)
        return ends

    def against(self, state: State, ends: Array, masses: Array) -> tuple[Callable[[State], Array], float]:
        """The torques of contact for each of the next few steps in turn, and the speed of the wrist [m/s].

        `ends` are the `capsules` in the chain's space. `masses` has each link's mass, then inertia, three times each.
        """
        places, jacobians = self._chain.follow(state.angles, _OWNERS, self._points)
        along, away = ends[:, 1] - ends[:, 0], places[:_PROBES, None] - ends[:, 0]
        away -= along * np.minimum(np.maximum(quat.dot(away, along) / quat.dot(along, along), 0), 1)
        distances = np.sqrt(quat.dot(away, away)) + 1e-9
        rows, gaps = away / distances @ jacobians[_PUSHED, :3], distances[..., 0] - self._clearance
        # What the arm's own motion does not explain is the body's. A surface that moved by ticks would shake it.
        drift = 0.0 if self._expected is None else np.minimum(np.maximum((gaps - self._expected) / TICK, -1), 1)
        self._expected = expected = gaps.copy()
        wrist, centres = jacobians[_WRIST, :3], jacobians[_PROBES:].reshape(-1, state.spins.size)

        def contact(state: State) -> Array:
            # The body is looked at every second step. The mean of two steps has no ripple from that.
            before, self._needed = self._needed, needed(state)
            return (before + self._needed) / 2

        def needed(state: State) -> Array:
            own = rows @ state.spins.ravel()
            leaving = own + drift
            allowed = np.minimum(_RECOVERY * gaps, np.sqrt(2 * _BRAKING * np.abs(gaps)))
            excess = np.maximum(-leaving - allowed, 0).ravel()
            gaps[:] += STEP * leaving
            expected[:] += STEP * own
            if not (most := excess.max()):
                return _NONE
            # However many points touch, they make one contact: each by itself would add up to a bounce.
            row = excess @ rows.reshape(len(excess), -1) / excess.sum()
            response = np.linalg.solve(centres.T * masses @ centres + self._locked, row)
            impulse = min(_GRIP * most / (row @ response + 1e-9), _MOST_CHANGE / (hypot(*wrist @ response) + 1e-9))
            torques: Array = (impulse / STEP * row).reshape(-1, 3)
            return torques

        return contact, hypot(*wrist @ state.spins.ravel())
