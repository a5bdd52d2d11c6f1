"""The physical legs and spine, as a sway on top of the plan; and handing them to the plan and back."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from realizer.body import blending
from realizer.body.joints import INDEX, ROOT, SIDES
from realizer.body.quaternion import Array
from realizer.physics.bullet import STEPS_IN_TICK
from realizer.physics.chain import STEP, State
from realizer.physics.column import SWAYED, WAIST, Column, steadying
from realizer.physics.column_simulation import ColumnSimulation
from realizer.physics.effects import Effect
from realizer.physics.trajectory import Trajectory, has_motion

_LEGS = np.array([INDEX[ROOT], *(INDEX[f"{side}_{joint}"] for side in SIDES for joint in ("hip", "knee"))])
_HANDED_OVER, _TAKEN_BACK = np.cos(np.array([0.4, 0.3]) / 2)
"""The plan has the legs while it turns them this far from rest [rad]."""
_BRAKING, _SHORTEST_RETURN, _RETURN_PACE = 0.3, 0.6, 1.0
"""What is handed over stops in the first time, and returns in the second and a third for each radian [s]."""
_CROWDED = 0.45, 1.5
"""As the plan bends both knees from the first angle to the second, what is left of the legs' sway makes way [rad]."""
_STEADYING = 0.6 * STEP * np.arange(STEPS_IN_TICK + 1)[:, None]
"""How far arms and head can change what they undo by each step of a tick [rad]."""
_KNEES = [2, 4]
_CALM = 0.01
"""A joint that turns more slowly than this has nearly stopped [rad/s]."""


class _Decay(NamedTuple):
    """What is left of a sway that is no longer simulated: an offset that dies away from the time `start` [s]."""

    start: float
    lasts: float
    angles: Array
    spins: Array


class Sway:
    """The simulated turns of legs and spine, which are added to the planned pose. Times are the world's [s].

    `rest` has the rotations of the rest pose.
    """

    def __init__(self, column: Column, rest: Array) -> None:
        self._column, self._rest = column, rest[_LEGS]
        self.simulation: ColumnSimulation | None = None
        self._decays: list[_Decay] = []
        self.trajectory = Trajectory.empty(SWAYED, STEPS_IN_TICK + 1)
        """What is added to the joints `SWAYED`."""
        self._room, self._undone = 1.0, np.zeros(6)

    @property
    def is_active(self) -> bool:
        """Whether anything is simulated, or still on its way back."""
        return has_motion(self.trajectory)

    @property
    def is_calm(self) -> bool:
        """Whether it has nearly stopped."""
        return not self._decays and (self.simulation is None or self.simulation.top_spin < _CALM)

    @property
    def is_settled(self) -> bool:
        """Whether there is nothing to simulate until something acts on it."""
        return not self._decays and (self.simulation is None or self.simulation.is_settled)

    def leaves_legs_free(self, planned: Array) -> bool:
        """Whether these rotations keep the legs so near to rest that the column can stand for them."""
        nearness = min(map(abs, np.vecdot(planned.take(_LEGS, 0), self._rest).tolist()))
        return bool(nearness > (_HANDED_OVER if self.simulation and self.simulation.legs else _TAKEN_BACK))

    def split(self, time: float, *, spine: bool, legs: bool) -> None:
        """Choose what is physical. What ceases to be goes on at its speed, and then returns to the plan."""
        old = self.simulation
        if old and (not spine or (old.legs and not legs)):
            self._hand_over(time, old.state, slice(WAIST if spine else None))
        if not spine:
            self.simulation = None
        elif old is None or old.legs != legs:
            self.simulation = ColumnSimulation(self._column, legs, old.state if old else None)

    def tick(self, time: float, effects: Sequence[Effect], planned: Array, wrench: Array, moment: Array) -> bool:
        """Simulate from `time` on, under the rotations `planned`. False if the body has fallen, and returns to rest."""
        rows, stands = np.zeros((STEPS_IN_TICK + 1, 18)), True
        if self.simulation is not None:
            before = self.simulation.state
            states = self.simulation.step(effects, wrench, moment)
            if stands := not self.simulation.has_fallen:
                for row, state in enumerate((before, *states)):
                    rows[row, -before.angles.size :] = state.angles.ravel()
            else:
                self._hand_over(time, before, slice(None))
                self.simulation = None
        self._decays = [each for each in self._decays if each.start + each.lasts > time]
        before_room, self._room = self._room, self._room_under(planned) if self._decays else 1.0
        for start, lasts, angles, spins in self._decays:
            left = np.array(
                [blending.decayed(angles, spins, lasts, time + step * STEP - start) for step in range(len(rows))]
            )
            left[:, : 3 * WAIST] *= np.linspace(before_room, self._room, len(rows))[:, None]
            rows += left
        if self.is_settled:
            rows[-2] = rows[-1]
        rows = np.concatenate([rows, self._steadied(rows)], axis=1)
        if self.simulation or self._decays:
            self.trajectory.set(time, STEP, rows.dot(self._column.spread).reshape(len(rows), -1, 3))
        else:
            self.trajectory.clear()
        return stands

    def _steadied(self, rows: Array) -> Array:
        """What arms and head undo at each step. A trunk that swings through upright would otherwise flick them."""
        undone: Array = self._undone + (steadying(rows) - self._undone).clip(-_STEADYING, _STEADYING)
        self._undone = undone[-1]
        return undone

    def _room_under(self, planned: Array) -> float:
        """A crouch that is handed over must not add to the bend of sitting down."""
        bent = 2 * np.arccos(min(np.abs(np.vecdot(planned[_LEGS], self._rest))[_KNEES].max(), 1))
        return float(np.interp(bent, _CROWDED, (1, 0)))

    def _hand_over(self, time: float, state: State, links: slice) -> None:
        whole = np.zeros((2, 6, 3))
        whole[:, -len(state.angles) :] = np.nan_to_num(state.both)
        angles, spins = np.zeros((2, 6, 3))
        angles[links], spins[links] = whole[:, links]
        returns, none = _SHORTEST_RETURN + _RETURN_PACE * float(np.abs(angles).max()), np.zeros(18)
        self._decays += [_Decay(time, returns, angles.ravel(), none), _Decay(time, _BRAKING, none, spins.ravel())]
