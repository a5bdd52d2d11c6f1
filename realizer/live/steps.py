"""A walk that a person steers. It goes along what is in its way, and never into it."""

import cmath

from realizer.locomotion.gait.anatomy import TOP_SPEED
from realizer.locomotion.locomotion import Walker
from realizer.locomotion.navigation.steering import APART, CLEARANCE
from realizer.scene.floor import under, unit
from realizer.scene.targets import Targets

_ROUND = 0.1
"""The gait is told this often what is wanted [s]."""
_FASTEST_TURN = 2.5
"""[rad/s]"""
_FORESIGHT = 1.0
"""It comes up to something no faster than would take it there in this time [s]."""
_STOREY = 2.0
"""What hangs higher than this [m] is walked under."""


class Steps:
    """Times are the world's [s]."""

    def __init__(self, walker: Walker, scene: Targets, now: float) -> None:
        self._walker, self._scene = walker, scene
        self._heading = walker.gait.place(now).heading
        self._speed = self._turn = 0.0
        self._time = self._due = self._until = now

    def set_velocity(self, speed: float, turn: float, until: float) -> None:
        """Ahead [m/s], and to the left [rad/s]."""
        self._speed, self._turn = min(max(speed, -TOP_SPEED), TOP_SPEED), min(max(turn, -_FASTEST_TURN), _FASTEST_TURN)
        self._until = until

    def go_on(self, now: float) -> bool:
        """Returns whether the person still steers."""
        self._heading += self._turn * max(min(now, self._until) - self._time, 0.0)
        self._time, steers = now, now < self._until
        if now >= self._due - 1e-5 or not steers:
            self._due = now + _ROUND
            self._walker.catch_up(now)
            velocity = self._clear(cmath.rect(self._speed, self._heading), now) if steers else 0j
            self._walker.gait.set_velocity(now, velocity, self._heading)
        return steers

    def _clear(self, velocity: complex, now: float) -> complex:
        spot = self._walker.gait.place(now).spot
        ways = [
            (one.cylinder(now).spot - spot, APART) for one in self._scene.people.values() if one is not self._walker
        ]
        for box in self._scene.by_id.values():
            if box.size is not None and box.position[1] - box.size[1] / 2 < _STOREY:
                way, half = under(box.position) - spot, under(box.size) / 2
                ways.append((complex(_past(way.real, half.real), _past(way.imag, half.imag)), CLEARANCE + 0.1))
        allowed = [(unit(way), max(abs(way) - gap, 0.0) / _FORESIGHT) for way, gap in ways]
        for toward, most in allowed:
            velocity -= toward * max((velocity * toward.conjugate()).real - most, 0.0)
        # In a corner, going along one side leads into the other.
        speeds = ((most, (velocity * toward.conjugate()).real) for toward, most in allowed)
        velocity *= min((most / speed for most, speed in speeds if speed > most + 1e-9), default=1.0)
        return velocity if abs(velocity) > 0.08 else 0j


def _past(way: float, half: float) -> float:
    return way - min(max(way, -half), half)
