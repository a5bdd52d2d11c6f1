"""The physical legs and spine, as a sway on top of the plan; and handing them to the plan and back."""

from collections.abc import Sequence
from math import cos
from typing import NamedTuple

import numpy as np

from realizer.base.jit.kernels import Kernel, compiled
from realizer.base.jit.structs import Array1, Array2, Struct
from realizer.body import blending
from realizer.body import vector as vec
from realizer.body.easing import clamp
from realizer.body.quaternion import Array
from realizer.physics.chain import STEP, STEPS_IN_TICK
from realizer.physics.column import ANGLES, CHEST, SWAYED, TILTS, WAIST, Column, Spread
from realizer.physics.column_simulation import ColumnSimulation
from realizer.physics.newton_euler import Branches
from realizer.physics.pose_sample import LEGS, PoseSample
from realizer.physics.trajectory import Trajectory, set_timing

_HANDED_OVER, _TAKEN_BACK = cos(0.4 / 2), cos(0.3 / 2)
"""The plan has the legs while it turns them this far from rest [rad]."""
_BRAKING, _SHORTEST_RETURN, _RETURN_PACE = 0.3, 0.6, 1.0
"""What is handed over stops in the first time, and returns in the second and a third for each radian [s]."""
_CROWDED = 0.45, 1.5
"""As the plan bends both knees from the first angle to the second, what is left of the legs' sway makes way [rad]."""
_STEADIED = 0.09, 0.22
"""Arms and head undo a tilt that is well below these [rad], as a person's do. So strokes keep their time."""
_STEADYING = 0.9
"""How fast they can change what they undo [rad/s]."""
_SHARES = np.linspace(0, 1, STEPS_IN_TICK + 1)
"""Of a tick, as it begins and after each step."""
_KNEES = [2, 4]
_CALM = 0.01
"""A joint that turns more slowly than this has nearly stopped [rad/s]."""


class _Decay(NamedTuple):
    """What is left of a sway that is no longer simulated: an offset that dies away from the time `start` [s]."""

    start: float
    lasts: float
    angles: Array
    spins: Array


class Sway(Struct):
    """The simulated turns of legs and spine, which are added to the planned pose. Times are the world's [s].

    After the steps of a tick come `end_tick` and, if it is still active, `spread_sways`.
    """

    trajectory: Trajectory
    """What is added to the joints `SWAYED`."""
    path: Array2
    """(steps + 1, `ANGLES + TILTS`): the column's angles in the last tick, and what arms and head undo of those."""
    spread: Spread

    def __init__(self, column: Column, sample: PoseSample, branches: Branches) -> None:
        self._column, self._sample, self._branches, self.spread = column, sample, branches, column.spread
        self.simulation: ColumnSimulation | None = None
        self.is_active = False
        """Whether anything was simulated in the last tick, or still on its way back."""
        self.trajectory = Trajectory.empty(SWAYED, STEPS_IN_TICK + 1)
        self.path = np.zeros((STEPS_IN_TICK + 1, ANGLES + TILTS))
        self._angles = self.path[:, :ANGLES]
        self._decays: list[_Decay] = []
        self._rooms = 1.0, 1.0

    @property
    def is_calm(self) -> bool:
        """Whether it has nearly stopped."""
        return not self._decays and (self.simulation is None or self.simulation.top_spin < _CALM)

    @property
    def is_settled(self) -> bool:
        """Whether there is nothing to simulate until something acts on it."""
        return not self._decays and (self.simulation is None or self.simulation.is_settled)

    def has_free_legs(self) -> bool:
        """Whether the plan has the legs so near to rest that the column can stand for them."""
        least = _HANDED_OVER if self.simulation and self.simulation.legs else _TAKEN_BACK
        return not self._sample.walks and self._sample.nearness.item() > least

    def split(self, time: float, *, spine: bool, legs: bool) -> bool:
        """Choose what is physical; True if that is a change. What ceases to be goes on, then returns to the plan."""
        old = self.simulation
        if (spine and old.legs == legs) if old else not spine:
            return False
        if old and not (spine and legs):
            self._hand_over(time, old.state.angles, old.state.spins, slice(3 * WAIST if spine else None))
        state = old.state if old else None
        self.simulation = ColumnSimulation(self._column, legs, self._branches, self._angles, state) if spine else None
        return True

    def end_tick(self, time: float) -> bool:
        """For the tick from `time` on. False if the body fell, and returns to rest."""
        simulation, stands = self.simulation, True
        if simulation and not (stands := simulation.end_tick()):
            self._hand_over(time, simulation.state.path[0], simulation.first_spins, slice(None))
            self.simulation = None
        if self.simulation is None:
            self._angles[:] = 0
        if self._decays:
            self._add_decays(time)
        if self.is_settled:
            self._angles[-2] = self._angles[-1]
        self.is_active = bool(self.simulation or self._decays)
        if not self.is_active:
            self.path[:] = 0
            self.trajectory.clear()
        return stands

    def _add_decays(self, time: float) -> None:
        self._decays = [each for each in self._decays if each.start + each.lasts > time]
        rooms = *self._rooms, self._room()
        self._rooms = rooms[1:] if self._decays else (1.0, 1.0)
        room = _through_tick(*rooms).clip(0, 1)[:, None]
        for start, lasts, angles, spins in self._decays:
            times = [time + step * STEP - start for step in range(len(self.path))]
            left = np.array([blending.decayed(angles, spins, lasts, each) for each in times])
            left[:, : 3 * WAIST] *= room
            self._angles += left

    def _room(self) -> float:
        """A crouch that is handed over must not add to the bend of sitting down."""
        bent = 2 * np.arccos(min(np.abs(np.vecdot(self._sample.planned[LEGS], self._sample.rest))[_KNEES].max(), 1))
        return float(np.interp(bent, _CROWDED, (1, 0)))

    def _hand_over(self, time: float, angles: Array, spins: Array, axes: slice) -> None:
        whole, handed = np.zeros((2, 2, ANGLES))
        whole[:, -len(angles) :] = np.nan_to_num([angles, spins])
        handed[:, axes] = whole[:, axes]
        returns, none = _SHORTEST_RETURN + _RETURN_PACE * float(np.abs(handed[0]).max()), np.zeros(ANGLES)
        self._decays += [_Decay(time, returns, handed[0], none), _Decay(time, _BRAKING, none, handed[1])]


def _through_tick(earlier: float, first: float, last: float) -> Array:
    """A value at each step from `first` to `last`, on the parabola that also has its value a tick `earlier`.

    On a straight line all of its acceleration would fall on every second step, and joints would chatter.
    """
    values: Array = first + _SHARES * (last - first) + _SHARES * (_SHARES - 1) / 2 * (earlier - 2 * first + last)
    return values


@Kernel
def spread_sways(sways: Sequence[Sway], times: Sequence[float]) -> None:
    """Make the trajectory of each from its path, for the tick from its time on."""
    for index in range(len(sways)):
        sway = sways[index]
        for tilt in range(TILTS):
            _steady(sway.path, tilt)
        for step in range(len(sway.path)):
            _spread(sway.spread, sway.path[step], sway.trajectory.rows[step])
        set_timing(sway.trajectory, times[index], STEP, len(sway.path))


@compiled
def _steady(path: Array2, tilt: int) -> None:
    """What is undone of one tilt at each step. It changes slowly, or a trunk that swings through upright flicks it."""
    part, axis, before = tilt // 3, tilt % 3, path[-1, ANGLES + tilt]
    for step in range(len(path)):
        angle = 0.0
        for link in range(CHEST + part + 1):
            angle += path[step, 3 * link + axis]
        square = (angle / _STEADIED[part]) * (angle / _STEADIED[part])
        most = _STEADYING * STEP * step
        path[step, ANGLES + tilt] = before + clamp(angle / (1 + square * square) - before, -most, most)


@compiled
def _spread(spread: Spread, angles: Array1, turns: Array2) -> None:
    for joint in range(len(turns)):
        vec.put(turns, joint, vec.ZERO)
    for entry in range(len(spread.weights)):
        turns[spread.joints[entry], spread.axes[entry]] += spread.weights[entry] * angles[spread.sources[entry]]
