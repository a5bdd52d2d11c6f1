"""The position and heading that a tracker gives the whole body, in the character's own space."""

import cmath

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.quaternion import Array
from realizer.live.input import RootInput
from realizer.live.prediction import POSITIONS, ROTATIONS, lengths
from realizer.live.smoothing import BODY_EASE, BlendWeights, MotionFilter
from realizer.scene.floor import Place, under

_TURN_TOLERANCE, _SHIFT_TOLERANCE = np.radians(6), 0.06
"""[rad, m]"""
_REACH = 0.6
"""About how far a radian of the body's turn carries a hand [m]."""
_SLOWER = 1.6
"""The whole body catches up this many times more slowly than a limb, which may be doing so too."""
_HEIGHT_TOLERANCE = 0.05
"""Hips that are no more than this too high [m] belong to a model of other proportions, and are not in a jump."""
_ORIGIN, _HIPS = 0, 1


class RootMotion:
    """Filters a tracker's `RootInput`, and moves a pose by it. Times are the world's [s]."""

    def __init__(self, delay: float) -> None:
        self._turn = MotionFilter(ROTATIONS, np.array([_TURN_TOLERANCE]), delay)
        self._shifts = MotionFilter(POSITIONS, np.full(2, _SHIFT_TOLERANCE), delay)
        self._hips = BlendWeights(1, BODY_EASE)
        self._hips_way = 0.0
        self._until = -np.inf
        self.offset = Place()
        """Where on the floor it last put the body."""

    @property
    def shows(self) -> bool:
        moved = np.abs([*self._shifts.before(0)[_ORIGIN], *self._turn.before(0)[0, :3]]).max() > 1e-5
        return bool(moved or self._hips.shown.any())

    def take(self, given: RootInput, now: float, until: float) -> None:
        if given.position is not None and given.rotation is not None:
            self._shifts.take([_ORIGIN], given.position, now)
            self._turn.take([0], given.rotation, now)
            self._until = until
        if given.hips is not None:
            self._shifts.take([_HIPS], given.hips, now)
            self._hips.until[0] = until

    def step(self, time: float) -> None:
        if time >= self._until:
            self._shifts.goals[_ORIGIN], self._turn.goals[0] = 0, quat.IDENTITY
        self._turn.step(time, np.array([True]), lambda turns: _SLOWER * _REACH * lengths(turns))
        self._shifts.step(time, np.array([True, *self._hips.shown]), lambda shifts: _SLOWER * lengths(shifts))
        self._hips.step(time, self._hips_way)

    def move(self, early: float, root: Array, rotations: Array, walking: float) -> None:
        """Change a pose that stands on the floor, as it is `early` before the last step's end. No foot goes below."""
        shifts, (turn,) = self._shifts.before(early), self._turn.before(early)
        way = shifts[_HIPS] - root
        way[1] = max(min(way[1], 2 * (way[1] - _HEIGHT_TOLERANCE)), 0)
        self._hips_way = float(np.linalg.norm(way))
        way *= self._hips.before(early) * (1 - walking)
        turned, moved, ahead = quat.rotate(turn, np.array([root, way, quat.Z]))
        moved += shifts[_ORIGIN]
        root[:], self.offset = turned + moved, Place(under(moved.tolist()), cmath.phase(under(ahead)))
        rotations[0] = quat.multiply(turn, rotations[0])
