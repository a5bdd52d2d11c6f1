"""Keeping a hanging arm out of the trunk and the thighs, which are taken for four capsules."""

from collections.abc import Callable
from math import hypot

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.collision import collision_model
from realizer.body.joints import INDEX, SIDES
from realizer.body.quaternion import Array, X, Y, Z
from realizer.body.skeleton import Skeleton
from realizer.physics.bullet import TICK
from realizer.physics.chain import STEP, Chain, State
from realizer.physics.masses import mass_model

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


class ArmCollider:
    """The contact forces between one arm of one skeleton and that body's trunk and thighs."""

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
