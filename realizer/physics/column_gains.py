"""The springs, dampers and balance reflexes that hold the column in a posture, as controllers have set them."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from realizer.base.jit.structs import Array2, Struct
from realizer.body import ik
from realizer.body.quaternion import Array
from realizer.physics.chain import Chain
from realizer.physics.column import ANKLES, HIPS, KNEES, Column
from realizer.physics.effects import LEG_LINKS, SPINE_LINKS, Balance, Drag, Effect, Limp, SpineGains
from realizer.physics.jacobians import centres_of, located
from realizer.physics.springs import JointSprings, stable_inertia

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


def pelvis_heights(column: Column) -> tuple[float, float]:
    """The least and the greatest distance from the ankles to the hips that balance keeps [m]."""
    shank, thigh = _leg_bones(column)
    low, high = np.sqrt(shank**2 + thigh**2 + 2 * shank * thigh * np.cos([_DEEPEST_BEND, column.bend]))
    return float(low), float(high)


def _leg_bones(column: Column) -> list[float]:
    return [float(np.linalg.norm(column.standing.offsets[link])) for link in (KNEES, HIPS)]


class ColumnGains(Struct):
    """The springs and the goal of the standing or the seated chain."""

    stiffness: Array2
    damping: Array2
    """(axes, axes): from angles, and from spins, to the torques with which springs and dampers pull toward those."""
    springs: JointSprings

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
        self.stiffness, self.damping = np.diag(stiffness.ravel()), np.diag(damping.ravel())
        self.goal, self._leans = np.zeros((count, 3)), np.zeros((3, 3 * count))
        """The angles to hold; and how ankles and hips keep the weight over the feet when masses have moved [kg m]."""
        if chain is column.standing and self.is_usual[: HIPS + 1].all():
            self._balance(height)
        low, high = chain.limits.reshape(2, -1, 3)
        self.goal = np.clip(self.goal + pull / np.maximum(stiffness, 1e-9), low, high) * chain.free
        self.give = self._leans @ self.stiffness.T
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
        self.stiffness += _CENTRING[0] * size * centring + _LEVELLING[0] * size**3 * levelling
        self.damping += _CENTRING[1] * size**1.5 * centring + _LEVELLING[1] * size**3.5 * levelling
        self.springs.inertias[HIPS] += stable_inertia(_LEVELLING[0] * size**3, _LEVELLING[1] * size**3.5)

    def _weigh(self, angles: Array) -> tuple[Array, Array]:
        """The sum of the masses times their places [kg m], and how each angle changes that."""
        chain = self._chain
        places, jacobians = located(centres_of(chain), angles)
        return chain.masses @ places, np.tensordot(chain.masses, jacobians[:, :3], axes=1)


@lru_cache(maxsize=64)
def usual_gains(column: Column, chain: Chain) -> ColumnGains:
    """Those with no controller. They have no drags, so a step writes nothing to them, and bodies can share them."""
    return ColumnGains(column, chain, ())
