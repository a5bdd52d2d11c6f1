"""The column in motion: the tone that holds it up, its balance, and what controllers change of those."""

from collections.abc import Sequence

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.quaternion import Array, Y
from realizer.physics import bullet
from realizer.physics.chain import State
from realizer.physics.column import CHEST, HIPS, WAIST, Column
from realizer.physics.effects import Effect
from realizer.physics.masses import GRAVITY
from realizer.physics.tone import Tone

_EASING = 0.26
"""A new posture is approached through two lags of this time [s]."""
_TOP_SPIN = 3.0
"""[rad/s]"""
_FALLEN_FAR, _FALLEN_LOW = 0.3, 0.5
"""It has fallen when its weight is this far from the feet [m], or its hips have this much of their height."""


class Trunk:
    """The whole column, or without `legs` its spine on a pelvis that the plan carries."""

    def __init__(self, column: Column, legs: bool, spine: State | None = None) -> None:
        self.legs, self._column = legs, column
        self._chain = column.standing if legs else column.seated
        self.state, self._still = self._chain.at_rest(), self._chain.at_rest().spins
        if spine is not None:
            self.state.angles[-3:], self.state.spins[-3:] = spine.angles[-3:], spine.spins[-3:]
        self._tone = Tone(column, self._chain, ())
        self._halfway = self._aim = self._tone.goal
        self._calm = 0
        self._load: Array | None = None
        self._hold()

    @property
    def is_settled(self) -> bool:
        """Whether it would stay as it is, if what acts on it did."""
        return self._aim is self._tone.goal and self._calm > 1

    @property
    def has_fallen(self) -> bool:
        """Whether there is no getting back from this state."""
        far = np.abs(self.state.angles - self._aim).max()
        if far < _FALLEN_FAR or (not self.legs and np.isfinite(far)):
            return False
        links = np.arange(len(self._chain.links))
        places, _ = self._chain.follow(self.state.angles, links, self._chain.centres)
        x, _, z = self._chain.masses @ places / self._chain.masses.sum() / self._column.size
        height = sum(link.offset[1] for link in self._chain.links[: HIPS + 1])
        return not (np.hypot(x, z) < _FALLEN_FAR and places[HIPS, 1] > _FALLEN_LOW * height)

    def step(self, effects: Sequence[Effect], wrench: Array, moment: Array, steps: int) -> list[State]:
        """`wrench` is a force on the chest and a torque about the root; `moment` as in `Reaction`."""
        if effects != self._tone.effects:
            self._retune(effects)
        tone, rate = self._tone, self._ease(steps * bullet.STEP)
        # The branches have carried their masses elsewhere. The spine holds that; the legs have to balance it.
        carried = moment - self._column.moment
        load = self._holding + wrench @ self._chest + tone.pull(self._aim + tone.lean(carried), rate)
        if self.legs:
            load[:3] += quat.cross(carried, GRAVITY)
        # All that comes from outside changes once a tick. It is spread over the steps, or they would ripple.
        before, self._load = load if self._load is None else self._load, load
        loads = (before + (load - before) * step / steps for step in range(1, steps + 1))

        def torques(state: State) -> Array:
            held: Array = (next(loads) - tone.pull(*state)).reshape(-1, 3)
            return held + tone.muscles.limits_and_drags(state)

        start = State(self.state.angles, self.state.spins / max(1.0, np.abs(self.state.spins).max() / _TOP_SPIN))
        states = bullet.simulate(self._chain, tone.muscles.inertias, GRAVITY, start, torques, steps)
        self.state = states[-1]
        self._calm = self._calm + 1 if np.abs(self.state.spins).max() < 1e-4 else 0
        return states

    def _retune(self, effects: Sequence[Effect]) -> None:
        """A joint that is held much more firmly than before is taken hold of where it is."""
        before, self._tone = self._tone, Tone(self._column, self._chain, effects)
        self._load = None
        firmer = (self._tone.toned > before.toned) | (self._tone.muscles.stiffness > 3 * before.muscles.stiffness)
        self._halfway, self._aim = (np.where(firmer, self.state.angles, old) for old in (self._halfway, self._aim))

    def _ease(self, time: float) -> Array:
        """Move the aim toward the goal, and give its rate."""
        goal, before = self._tone.goal, self._aim
        if before is goal:
            return self._still
        self._halfway = self._halfway + (goal - self._halfway) * time / _EASING
        self._aim = before + (self._halfway - before) * time / _EASING
        if max(np.abs(goal - self._aim).max(), np.abs(goal - self._halfway).max()) < 1e-4:
            self._halfway = self._aim = goal
        self._hold()
        return (self._aim - before) / time

    def _hold(self) -> None:
        """The torques that carry the body's weight in the posture aimed at, so that the springs need not."""
        chain, count = self._chain, len(self._chain.links)
        owners = np.append(np.arange(count), CHEST if self.legs else CHEST - WAIST)
        _, jacobians = chain.follow(self._aim, owners, np.vstack([chain.centres, self._column.root]))
        weights = chain.masses * (GRAVITY @ Y)
        self._holding = -(weights @ jacobians[:-1, 1]) * self._tone.toned.ravel()
        self._chest, self._calm = jacobians[-1], 0
