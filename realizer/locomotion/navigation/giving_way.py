"""Two who meet where only one can pass: one of them goes back to where there was room, and waits."""

import cmath
from collections import deque
from math import inf

from realizer.locomotion.navigation.goal import Goal
from realizer.locomotion.navigation.outlook import CLEARANCE, Outlook

_FIRST, _SECOND = 1.5, 7.0
"""How long each of the two stands before it gives way [s]."""
_WAIT, _LONGEST = 3.0, 15.0
"""At the side, and in all [s]."""
_ASIDE = cmath.rect(1.0, -1.05)
"""Ahead and to the right [m], and still in sight."""


class GivingWay:
    """Times are the world's [s]."""

    def __init__(self) -> None:
        self.goal: Goal | None = None
        """Where it stands aside, for as long as it does."""
        self._lay_bys: deque[complex] = deque(maxlen=6)
        self._noted = self._tried = complex(inf)
        self._until = inf

    def pass_by(self, outlook: Outlook) -> None:
        """Note where there is room beside the way, or whether it has waited long enough."""
        spot, ahead = outlook.spot, outlook.body.place.ahead
        if self.goal:
            if abs(spot - self.goal.spot) < 0.3:
                self._until = min(self._until, outlook.now + _WAIT)
            self.goal = self.goal if outlook.now < self._until else None
        elif abs(spot - self._noted) > 0.5:
            self._noted = spot
            sides = (spot + ahead * aside for aside in (_ASIDE, _ASIDE.conjugate()))
            self._lay_bys.extend([side for side in sides if outlook.is_straight(side, CLEARANCE + 0.1)][:1])

    def consider(self, now: float, stood: float, spot: complex, other: complex) -> None:
        """It has `stood` before someone [s]. Both know both spots, so these decide who is first. It tries once."""
        is_first = (spot - other).real + 0.37 * (spot - other).imag < 0
        if self.goal is None and stood > (_FIRST if is_first else _SECOND) and abs(other - self._tried) > 0.5:
            self._tried, self._until = other, now + _LONGEST
            self.goal = next((Goal(side) for side in reversed(self._lay_bys) if abs(side - other) > 1.3), None)
