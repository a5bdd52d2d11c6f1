"""Simulating the column: its gains hold a posture against gravity, the arms' reaction, and pushes."""

from collections.abc import Sequence
from math import isfinite, isnan

import numpy as np

from realizer.base.jit.kernels import Kernel, compiled, keeps_gil
from realizer.base.jit.structs import Array1, Array2, Struct
from realizer.body import quaternion as quat
from realizer.body.easing import clamp
from realizer.body.quaternion import Array, Y
from realizer.physics import linear
from realizer.physics.chain import STEPS_IN_TICK, TICK, State, read_angles, slow_down
from realizer.physics.column import ANGLES, CHEST, HIPS, WAIST, Column
from realizer.physics.column_gains import ColumnGains, usual_gains
from realizer.physics.effects import Effect
from realizer.physics.jacobians import Points, centres_of, located
from realizer.physics.masses import GRAVITY
from realizer.physics.newton_euler import Branches
from realizer.physics.springs import add_drags, add_limits

_EASING = 0.26
"""A new posture is approached through two lags of this time [s]."""
_TOP_SPIN = 3.0
"""No joint turns faster than this [rad/s]."""
_FALLEN_FAR, _FALLEN_LOW = 0.3, 0.5
"""It has fallen when its weight is this far from the feet [m], or its hips have this much of their height."""
_MOST_FORCE, _MOST_TORQUE = 400.0, 150.0
"""That the branches exert, along each axis [N, N m]."""


class ColumnSimulation(Struct):
    """The state of the whole column; or, without `legs`, of its spine on a pelvis that the plan moves.

    A tick is `begin_tick`, then `exert` before each step, then `read_columns` and `end_tick`.
    """

    state: State
    branches: Branches
    aim: Array1
    """The posture that it holds now, on the way to the goal of its gains [rad]."""
    loading: Array2
    """(9, axes): to torques from a force on the chest, a torque about the root, and the branches' moment."""
    steady: Array1
    """The torques that hold the aim."""
    given: Array1
    """Those of a push, and of an aim that moves. Each tick uses them up."""
    last_load: Array1
    load: Array1
    """All that does not come from the state, in the last tick and in this. NaN if the gains have changed since."""
    first_spins: Array1
    """As this tick began."""
    output: Array2
    """(steps + 1, `ANGLES`): where a tick writes the whole column's path."""
    extremes: Array1
    """After a tick: the fastest spin [rad/s], and the angle that is furthest from the aim [rad]."""

    def __init__(self, column: Column, legs: bool, branches: Branches, output: Array, spine: State | None) -> None:
        self.legs, self._column, self.branches, self.output = legs, column, branches, output
        self._chain = column.standing if legs else column.seated
        self.state, axes = State(self._chain), self._chain.free.size
        if spine is not None:
            shared = slice(3 * WAIST - ANGLES, None)
            self.state.angles[shared], self.state.spins[shared] = spine.angles[shared], spine.spins[shared]
            self.state.set_angles(self.state.angles)
        self.aim, self.steady, self.given, self.last_load, self.load, self.first_spins = np.zeros((6, axes))
        self.loading, self.extremes = np.zeros((9, axes)), np.zeros(2)
        self._set_gains(usual_gains(column, self._chain))
        self.aim[:] = self._halfway = self.gains.goal.ravel()
        self._is_easing, self._calm = False, 0
        self.top_spin = float(np.abs(self.state.spins).max())
        """The fastest of its state [rad/s]."""
        self._update_loading()

    @property
    def is_settled(self) -> bool:
        """Whether it would stay as it is, if what acts on it did."""
        return not self._is_easing and self._calm > 1

    def begin_tick(self, effects: Sequence[Effect], push: Array | None) -> None:
        """`push` is a force on the chest and a torque about the root."""
        if effects != self.gains.effects:
            self._change_gains(effects)
        if self._is_easing:
            self.given += self._ease()
        if push is not None:
            self.given += push @ self.loading[:6]

    @staticmethod
    def exert(columns: Sequence["ColumnSimulation"], step: int) -> None:
        """Set the torques for a step of the tick, counted from 0."""
        _exert(columns, [column.gains for column in columns], step)

    def end_tick(self) -> bool:
        """False if there is no getting back from its state."""
        self.top_spin, strayed = self.extremes.tolist()
        self._calm = self._calm + 1 if self.top_spin < 1e-4 else 0
        if strayed < _FALLEN_FAR or (not self.legs and isfinite(strayed)):
            return True
        places, _ = located(centres_of(self._chain), self.state.angles)
        x, _, z = self._chain.masses @ places / self._chain.masses.sum() / self._column.size
        height = self._chain.offsets[: HIPS + 1, 1].sum()
        return bool(np.hypot(x, z) < _FALLEN_FAR and places[HIPS, 1] > _FALLEN_LOW * height)

    def _set_gains(self, gains: ColumnGains) -> None:
        self.gains, self.state.inertias = gains, gains.springs.inertias.tobytes()
        self.load[:] = np.nan

    def _change_gains(self, effects: Sequence[Effect]) -> None:
        """A joint that is held much more firmly than before is taken hold of where it is."""
        before, after = self.gains, ColumnGains(self._column, self._chain, effects)
        self._set_gains(after)
        firmer = (after.is_usual > before.is_usual).ravel() | (after.springs.stiffness > 3 * before.springs.stiffness)
        self._halfway, self.aim[:] = (np.where(firmer, self.state.angles, old) for old in (self._halfway, self.aim))
        self._is_easing = True

    def _ease(self) -> Array:
        """Move the aim toward the goal. Returns the torques with which dampers go along."""
        goal, before = self.gains.goal.ravel(), self.aim.copy()
        self._halfway = self._halfway + (goal - self._halfway) * TICK / _EASING
        self.aim += (self._halfway - before) * TICK / _EASING
        if max(np.abs(goal - self.aim).max(), np.abs(goal - self._halfway).max()) < 1e-4:
            self.aim[:] = self._halfway = goal
            self._is_easing = False
        self._update_loading()
        torques: Array = self.gains.damping @ ((self.aim - before) / TICK)
        return torques

    def _update_loading(self) -> None:
        """Work out the torques in the posture aimed at: those that are steady, and `loading`."""
        chain, gains = self._chain, self.gains
        links = [*range(len(chain.names)), CHEST if self.legs else CHEST - WAIST]
        _, jacobians = located(Points(chain, links, np.vstack([chain.centres, self._column.root])), self.aim)
        # The body's weight is carried, so that the springs need not.
        holding = -(chain.masses * (GRAVITY @ Y) @ jacobians[:-1, 1]) * gains.is_usual.ravel()
        # The branches carry their masses elsewhere. The spine holds that; the legs have to balance it.
        carrying = gains.give.copy()
        if self.legs:
            carrying[:, :3] += quat.crossing(GRAVITY)
        self.steady[:] = holding + gains.stiffness @ self.aim - self._column.moment @ carrying
        self.loading[:], self._calm = np.vstack([jacobians[-1], carrying]), 0


@Kernel
@keeps_gil
def _exert(columns: Sequence[ColumnSimulation], gains: Sequence[ColumnGains], step: int) -> None:
    for index in range(len(columns)):
        column = columns[index]
        read_angles(column.state, step)
        if step == 0:
            linear.copy(column.first_spins, column.state.spins)
            _update_load(column)
        slow_down(column.state, _top_spin(column.state) / _TOP_SPIN)
        _hold(column, gains[index], (step + 1) / STEPS_IN_TICK)
        add_limits(gains[index].springs, column.state)
        add_drags(gains[index].springs, column.state)


@compiled
def _update_load(column: ColumnSimulation) -> None:
    branches = column.branches
    linear.copy(column.last_load, column.load)
    linear.copy(column.load, column.steady)
    linear.add_scaled(column.load, column.given, 1.0)
    linear.clear(column.given)
    for axis in range(3):
        force, torque, moment = 0.0, 0.0, 0.0
        for branch in range(len(branches.forces)):
            force += branches.forces[branch, axis]
            torque += branches.torques[branch, axis]
            moment += branches.moments[branch, axis]
        linear.add_scaled(column.load, column.loading[axis], clamp(force, -_MOST_FORCE, _MOST_FORCE))
        linear.add_scaled(column.load, column.loading[3 + axis], clamp(torque, -_MOST_TORQUE, _MOST_TORQUE))
        linear.add_scaled(column.load, column.loading[6 + axis], moment)
    if isnan(column.last_load[0]):
        linear.copy(column.last_load, column.load)


@compiled
def _hold(column: ColumnSimulation, gains: ColumnGains, share: float) -> None:
    """The load changes once a tick. Each step gets a further `share` of the change, or the steps would ripple."""
    state = column.state
    for axis in range(len(state.torques)):
        load = column.last_load[axis] + share * (column.load[axis] - column.last_load[axis])
        pull = linear.dot(gains.stiffness[axis], state.angles) + linear.dot(gains.damping[axis], state.spins)
        state.torques[axis] = load - pull


@Kernel
def read_columns(columns: Sequence[ColumnSimulation]) -> None:
    """After the last step of a tick: fill in `output` and `extremes`."""
    for index in range(len(columns)):
        column = columns[index]
        state, strayed = column.state, 0.0
        read_angles(state, STEPS_IN_TICK)
        missing = ANGLES - len(state.angles)
        for step in range(len(state.path)):
            for axis in range(ANGLES):
                column.output[step, axis] = 0.0 if axis < missing else state.path[step, axis - missing]
        for axis in range(len(state.angles)):
            strayed = _larger(strayed, abs(state.angles[axis] - column.aim[axis]))
        column.extremes[0], column.extremes[1] = _top_spin(state), strayed


@compiled
def _top_spin(state: State) -> float:
    top = 0.0
    for axis in range(len(state.spins)):
        top = _larger(top, abs(state.spins[axis]))
    return top


@compiled
def _larger(a: float, b: float) -> float:
    """NaN if either is."""
    return b if b > a or isnan(b) else a
