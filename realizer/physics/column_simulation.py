"""Simulating the column: it holds a goal posture against gravity, the reaction of the arms, and pushes."""

from collections.abc import Sequence
from math import isfinite

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.quaternion import Array, Y
from realizer.physics import bullet
from realizer.physics.bullet import STEPS_IN_TICK, TICK
from realizer.physics.chain import State
from realizer.physics.column import CHEST, HIPS, WAIST, Column
from realizer.physics.effects import Effect
from realizer.physics.gains import ColumnGains
from realizer.physics.masses import GRAVITY

_EASING = 0.26
"""A new posture is approached through two lags of this time [s]."""
_TOP_SPIN = 3.0
"""[rad/s]"""
_FALLEN_FAR, _FALLEN_LOW = 0.3, 0.5
"""It has fallen when its weight is this far from the feet [m], or its hips have this much of their height."""


class ColumnSimulation:
    """The state of the whole column; or, without `legs`, of its spine on a pelvis that the plan moves."""

    def __init__(self, column: Column, legs: bool, spine: State | None = None) -> None:
        self.legs, self._column = legs, column
        self._chain = column.standing if legs else column.seated
        self.state = State(np.zeros((2, *self._chain.free.shape)))
        if spine is not None:
            self.state.both[:, -3:] = spine.both[:, -3:]
        self._gains = ColumnGains(column, self._chain, ())
        self._halfway = self._aim = self._gains.goal
        self._calm, self._strayed = 0, 0.0
        self.top_spin = float(np.abs(self.state.spins).max())
        """The fastest of its state [rad/s]."""
        self._load: Array | None = None
        self._update_loads()

    @property
    def is_settled(self) -> bool:
        """Whether it would stay as it is, if what acts on it did."""
        return self._aim is self._gains.goal and self._calm > 1

    @property
    def has_fallen(self) -> bool:
        """Whether there is no getting back from this state."""
        if self._strayed < _FALLEN_FAR or (not self.legs and isfinite(self._strayed)):
            return False
        links = np.arange(len(self._chain.names))
        places, _ = self._chain.follow(self.state.angles, links, self._chain.centres)
        x, _, z = self._chain.masses @ places / self._chain.masses.sum() / self._column.size
        height = self._chain.offsets[: HIPS + 1, 1].sum()
        return not (np.hypot(x, z) < _FALLEN_FAR and places[HIPS, 1] > _FALLEN_LOW * height)

    def step(self, effects: Sequence[Effect], wrench: Array, moment: Array) -> list[State]:
        """`wrench` is a force on the chest and a torque about the root; `moment` as in `Reaction`."""
        if effects != self._gains.effects:
            self._change_gains(effects)
        gains, easing = self._gains, self._ease()
        load = self._steady + np.concatenate([wrench, moment]).dot(self._loading)
        if easing is not None:
            load += easing
        # All that comes from outside changes once a tick. It is spread over the steps, or they would ripple.
        before, self._load = load if self._load is None else self._load, load
        loads = iter([*(before + (load - before) * (step / STEPS_IN_TICK) for step in range(1, STEPS_IN_TICK)), load])

        def torques(state: State) -> Array:
            held: Array = (next(loads) - gains.matrix.dot(state.both.ravel())).reshape(-1, 3)
            return held if gains.springs.is_free else held + gains.springs.limits_and_drags(state)

        start = self.state.slowed(self.top_spin / _TOP_SPIN)
        states = bullet.simulate(self._chain, gains.springs.inertias, GRAVITY, start, torques)
        self.state = states[-1]
        self._strayed, self.top_spin = np.abs(self.state.both - self._aimed).reshape(2, -1).max(axis=1).tolist()
        self._calm = self._calm + 1 if self.top_spin < 1e-4 else 0
        return states

    def _change_gains(self, effects: Sequence[Effect]) -> None:
        """A joint that is held much more firmly than before is taken hold of where it is."""
        before, self._gains = self._gains, ColumnGains(self._column, self._chain, effects)
        self._load = None
        firmer = (self._gains.is_usual > before.is_usual) | (
            self._gains.springs.stiffness > 3 * before.springs.stiffness
        )
        self._halfway, self._aim = (np.where(firmer, self.state.angles, old) for old in (self._halfway, self._aim))

    def _ease(self) -> Array | None:
        """Move the aim toward the goal, if it is not there. Returns the torques with which dampers go along."""
        goal, before = self._gains.goal, self._aim
        if before is goal:
            return None
        self._halfway = self._halfway + (goal - self._halfway) * TICK / _EASING
        self._aim = before + (self._halfway - before) * TICK / _EASING
        if max(np.abs(goal - self._aim).max(), np.abs(goal - self._halfway).max()) < 1e-4:
            self._halfway = self._aim = goal
        self._update_loads()
        rate = ((self._aim - before) / TICK).ravel()
        torques: Array = self._gains.matrix[:, len(rate) :] @ rate
        return torques

    def _update_loads(self) -> None:
        """Work out the torques in the posture aimed at: those that are steady, and those from what `step` is given."""
        chain, count, gains = self._chain, len(self._chain.names), self._gains
        owners = np.append(np.arange(count), CHEST if self.legs else CHEST - WAIST)
        _, jacobians = chain.follow(self._aim, owners, np.vstack([chain.centres, self._column.root]))
        # The body's weight is carried, so that the springs need not.
        holding = -(chain.masses * (GRAVITY @ Y) @ jacobians[:-1, 1]) * gains.is_usual.ravel()
        # The branches carry their masses elsewhere. The spine holds that; the legs have to balance it.
        carrying = gains.give.copy()
        if self.legs:
            carrying[:, :3] += quat.crossing(GRAVITY)
        self._aimed = np.array([self._aim, np.zeros_like(self._aim)])
        self._steady = holding + gains.matrix @ self._aimed.ravel() - self._column.moment @ carrying
        self._loading, self._calm = np.vstack([jacobians[-1], carrying]), 0
