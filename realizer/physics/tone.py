"""How the column's joints are held: by their own tone and the reflexes of balance, or as controllers ask."""

from collections.abc import Sequence

import numpy as np

from realizer.body.quaternion import Array
from realizer.physics.chain import Chain
from realizer.physics.column import ANKLES, HIPS, KNEES, Column
from realizer.physics.effects import LEG_LINKS, SPINE_LINKS, Balance, Drag, Effect, Limp, Suppleness
from realizer.physics.muscles import Muscles, stable_inertia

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
    shank, thigh = (float(np.linalg.norm(column.standing.links[link].offset)) for link in (KNEES, HIPS))
    low, high = np.sqrt(shank**2 + thigh**2 + 2 * shank * thigh * np.cos([_DEEPEST_BEND, column.bend]))
    return float(low), float(high)


class Tone:
    """For the standing or the seated chain. Matrices act on all angles or spins in a row."""

    def __init__(self, column: Column, chain: Chain, effects: Sequence[Effect]) -> None:
        self.effects, self._column, self._chain = effects, column, chain
        count, size = len(chain.links), column.size
        stiffness, damping = _STIFFNESS[-count:] * size**3, _DAMPING[-count:] * size**3.5
        self.toned = np.ones((count, 3))
        pull, driven, resisted = np.zeros((3, count, 3))
        slack = np.zeros((count, 3))
        height, drags = None, []
        for effect in effects:
            if isinstance(effect, Balance):
                height = effect.height
            elif isinstance(effect, Suppleness):
                stiffness[-3:] = _STIFFNESS[-3:] * size**3 * effect.stiffness
                damping[-3:] = _DAMPING[-3:] * size**3.5 * effect.damping
                slack[-3:] = 1
            elif _LINK_OF.get(effect.joint) in chain.names:
                link, leg = chain.names.index(_LINK_OF[effect.joint]), effect.joint in LEG_LINKS
                if isinstance(effect, Drag):
                    drags.append((link - leg if link else 0, effect.turning, effect.moving))
                elif isinstance(effect, Limp):
                    self.toned[link] = 0
                else:
                    # In the spine it takes the place of the tone. In the legs it works beside the balance.
                    place = link, effect.axis
                    self.toned[place] *= leg
                    driven[place] += effect.stiffness
                    resisted[place] += effect.damping
                    pull[place] += effect.stiffness * effect.angle * (-1 if leg else 1)
        stiffness = stiffness * self.toned + driven
        stops = _STOPS[-count:] * size**3 * np.maximum(1 - self.toned, slack)
        damping = np.maximum(damping * self.toned + resisted, _TISSUE[-count:] * size**3.5 * (1 - self.toned))
        self.muscles = Muscles(chain, stiffness, damping, stops, drags)
        self._stiffness, self._damping = np.diag(stiffness.ravel()), np.diag(damping.ravel())
        self.goal, self._leans = np.zeros((count, 3)), np.zeros((3, 3 * count))
        if chain is column.standing and self.toned[: HIPS + 1].all():
            self._balance(height)
        self.goal = np.clip(self.goal + pull / np.maximum(stiffness, 1e-9), *chain.limits) * chain.free
        self.gains = np.hstack([self._stiffness, self._damping])
        """From angles and then spins to the torques with which springs and dampers pull toward those from rest."""
        self.give = self._leans @ self._stiffness.T
        """From masses that have moved [kg m] to the torques that pull toward the `_lean` for that."""

    def _lean(self, moment: Array) -> Array:
        """How the hips give way, the trunk upright, to keep the weight over the feet when masses have moved [kg m]."""
        return (moment @ self._leans).reshape(-1, 3)

    def _balance(self, height: float | None) -> None:
        chain, size, mass = self._chain, self._column.size, self._chain.masses.sum()
        upright, levers = self._weigh(self.goal)
        for axis, across in ((0, 2), (2, 0)):
            lean = np.zeros_like(self.goal)
            lean[ANKLES, axis], lean[HIPS, axis] = 1, -1
            self._leans[across] = -lean.ravel() / (levers[across] @ lean.ravel())
        if height is not None:
            shank, thigh = (float(np.linalg.norm(chain.links[link].offset)) for link in (KNEES, HIPS))
            bend = np.arccos(np.clip((height**2 - shank**2 - thigh**2) / (2 * shank * thigh), -1, 1))
            bend = np.clip(bend, self._column.bend, _DEEPEST_BEND) - self._column.bend
            self.goal[: HIPS + 1, 0] = bend * np.array([0.5, -1, 0.5 + _STOOP])
            for _ in range(2):
                self.goal += self._lean(self._weigh(self.goal)[0] - upright)
            levers = self._weigh(self.goal)[1]

        centre, in_legs = levers[[0, 2]] / mass, np.arange(levers.shape[1]) < 3 * (HIPS + 1)
        tilt = np.tile(np.eye(3)[[0, 2]], len(chain.links)) * in_legs * chain.free.ravel()
        centring, levelling = (centre * in_legs).T @ centre, tilt.T @ tilt
        self._stiffness += _CENTRING[0] * size * centring + _LEVELLING[0] * size**3 * levelling
        self._damping += _CENTRING[1] * size**1.5 * centring + _LEVELLING[1] * size**3.5 * levelling
        self.muscles.inertias[HIPS] += stable_inertia(_LEVELLING[0] * size**3, _LEVELLING[1] * size**3.5)

    def _weigh(self, angles: Array) -> tuple[Array, Array]:
        """The sum of the masses times their places [kg m], and how each angle changes that."""
        chain = self._chain
        places, jacobians = chain.follow(angles, np.arange(len(chain.links)), chain.centres)
        return chain.masses @ places, np.tensordot(chain.masses, jacobians[:, :3], axes=1)
