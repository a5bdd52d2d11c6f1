"""Simulating the column: PD gains and balance hold a posture against gravity, the arms' reaction, and pushes."""

from collections.abc import Sequence
from math import isfinite

import numpy as np

from realizer.body import ik
from realizer.body import quaternion as quat
from realizer.body.quaternion import Array, Y
from realizer.physics import bullet
from realizer.physics.bullet import STEPS_IN_TICK, TICK
from realizer.physics.chain import Chain, JointSprings, State, stable_inertia
from realizer.physics.column import ANKLES, CHEST, HIPS, KNEES, WAIST, Column
from realizer.physics.effects import LEG_LINKS, SPINE_LINKS, Balance, Drag, Effect, Limp, SpineGains
from realizer.physics.masses import GRAVITY

# From the ankles up to the neck, about X, Y and Z, for de Leva's subject [N m/rad, N m s/rad].
_STIFFNESS = np.array(
    [[900, 500, 600], [2000, 0, 0], [500, 220, 200], [520, 260, 520], [420, 130, 420], [45, 25, 45]], dtype=float
)
_DAMPING = np.array([[110, 30, 100], [130, 0, 0], [60, 18, 35], [42, 14, 42], [28, 9, 28], [2.4, 1.0, 2.4]])
_TISSUE = np.array([60.0, 50.0, 25.0, 14.0, 10.0, 1.2])[:, None]
"""The damping of a limp joint."""
_STOPS = np.array([2500.0, 2500.0, 1500.0, 1000.0, 700.0, 80.0])[:, None]
_CENTRING = 1100.0, 480.0
"""What brings the centre of mass back over the feet [N/m, N s/m]."""
_LEVELLING = 900.0, 45.0
"""What keeps the pelvis level."""
_DEEPEST_BEND, _STOOP = 1.5, 0.3
"""Of the knees [rad]; and how much of that the trunk leans forward."""
_LINK_OF = LEG_LINKS | SPINE_LINKS

_EASING = 0.26
"""A new posture is approached through two lags of this time [s]."""
_TOP_SPIN = 3.0
"""No joint turns faster than this [rad/s]."""
_FALLEN_FAR, _FALLEN_LOW = 0.3, 0.5
"""It has fallen when its weight is this far from the feet [m], or its hips have this much of their height."""


def pelvis_heights(column: Column) -> tuple[float, float]:
    """The least and the greatest distance from the ankles to the hips that balance keeps [m]."""
    shank, thigh = _leg_bones(column)
    low, high = np.sqrt(shank**2 + thigh**2 + 2 * shank * thigh * np.cos([_DEEPEST_BEND, column.bend]))
    return float(low), float(high)


def _leg_bones(column: Column) -> list[float]:
    return [float(np.linalg.norm(column.standing.offsets[link])) for link in (KNEES, HIPS)]


class ColumnGains:
    """The springs and the goal of the standing or the seated chain. Matrices act on all angles or spins in a row."""

    def __init__(self, column: Column, chain: Chain, effects: Sequence[Effect]) -> None:
        self.effects, self._column, self._chain = effects, column, chain
        count, size = len(chain.names), column.size
        stiffness, damping = _STIFFNESS[-count:] * size**3, _DAMPING[-count:] * size**3.5
        self.is_usual = np.ones((count, 3))
        """1 for each axis that has its usual stiffness, and 0 where a controller has replaced that."""
        pull, driven, resisted, slack = np.zeros((4, count, 3))
        height, drags = None, []
        for effect in effects:
            if isinstance(effect, Balance):
                height = effect.height
            elif isinstance(effect, SpineGains):
                stiffness[-3:] = _STIFFNESS[-3:] * size**3 * effect.stiffness
                damping[-3:] = _DAMPING[-3:] * size**3.5 * effect.damping
                slack[-3:] = 1
            elif _LINK_OF.get(effect.joint) in chain.names:
                link, leg = chain.names.index(_LINK_OF[effect.joint]), effect.joint in LEG_LINKS
                if isinstance(effect, Drag):
                    drags.append((link - leg if link else 0, effect.turning, effect.moving))
                elif isinstance(effect, Limp):
                    self.is_usual[link] = 0
                else:
                    # In the spine it replaces the usual stiffness. In the legs it works beside the balance.
                    place = link, effect.axis
                    self.is_usual[place] *= leg
                    driven[place] += effect.stiffness
                    resisted[place] += effect.damping
                    pull[place] += effect.stiffness * effect.angle * (-1 if leg else 1)
        stiffness = stiffness * self.is_usual + driven
        stops = _STOPS[-count:] * size**3 * np.maximum(1 - self.is_usual, slack)
        damping = np.maximum(damping * self.is_usual + resisted, _TISSUE[-count:] * size**3.5 * (1 - self.is_usual))
        self.springs = JointSprings(chain, stiffness, damping, stops, drags)
        self._stiffness, self._damping = np.diag(stiffness.ravel()), np.diag(damping.ravel())
        self.goal, self._leans = np.zeros((count, 3)), np.zeros((3, 3 * count))
        """The angles to hold; and how ankles and hips keep the weight over the feet when masses have moved [kg m]."""
        if chain is column.standing and self.is_usual[: HIPS + 1].all():
            self._balance(height)
        self.goal = np.clip(self.goal + pull / np.maximum(stiffness, 1e-9), *chain.limits) * chain.free
        self.matrix = np.hstack([self._stiffness, self._damping])
        """From angles and then spins to the torques with which springs and dampers pull toward those from rest."""
        self.give = self._leans @ self._stiffness.T
        """From masses that have moved [kg m] to the torques that lean the legs to make up for that."""

    def _balance(self, height: float | None) -> None:
        chain, size, mass = self._chain, self._column.size, self._chain.masses.sum()
        upright, levers = self._weigh(self.goal)
        for axis, across in ((0, 2), (2, 0)):
            lean = np.zeros_like(self.goal)
            lean[ANKLES, axis], lean[HIPS, axis] = 1, -1
            self._leans[across] = -lean.ravel() / (levers[across] @ lean.ravel())
        if height is not None:
            shank, thigh = _leg_bones(self._column)
            bend = np.clip(ik.bend_for(shank, thigh, height**2), self._column.bend, _DEEPEST_BEND) - self._column.bend
            self.goal[: HIPS + 1, 0] = bend * np.array([0.5, -1, 0.5 + _STOOP])
            for _ in range(2):
                self.goal += ((self._weigh(self.goal)[0] - upright) @ self._leans).reshape(-1, 3)
            levers = self._weigh(self.goal)[1]

        centre, in_legs = levers[[0, 2]] / mass, np.arange(levers.shape[1]) < 3 * (HIPS + 1)
        tilt = np.tile(np.eye(3)[[0, 2]], len(chain.names)) * in_legs * chain.free.ravel()
        centring, levelling = (centre * in_legs).T @ centre, tilt.T @ tilt
        self._stiffness += _CENTRING[0] * size * centring + _LEVELLING[0] * size**3 * levelling
        self._damping += _CENTRING[1] * size**1.5 * centring + _LEVELLING[1] * size**3.5 * levelling
        self.springs.inertias[HIPS] += stable_inertia(_LEVELLING[0] * size**3, _LEVELLING[1] * size**3.5)

    def _weigh(self, angles: Array) -> tuple[Array, Array]:
        """The sum of the masses times their places [kg m], and how each angle changes that."""
        chain = self._chain
        places, jacobians = chain.follow(angles, np.arange(len(chain.names)), chain.centres)
        return chain.masses @ places, np.tensordot(chain.masses, jacobians[:, :3], axes=1)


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
