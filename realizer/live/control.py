"""A person's live control of one character: its pose, its voice, and a walk that the person steers."""

import cmath

import numpy as np

from realizer.body.quaternion import Array
from realizer.body.skeleton import Rest
from realizer.live.input import LiveInput, RootInput
from realizer.live.overlay import LiveOverlay
from realizer.locomotion.gait.anatomy import TOP_SPEED
from realizer.locomotion.locomotion import Walker
from realizer.locomotion.navigation.steering import APART, CLEARANCE
from realizer.scene.floor import clamped, under, unit
from realizer.scene.targets import Targets

_INTERVAL = 0.1
"""The gait is told this often what is wanted [s]."""
_FASTEST_TURN = 2.5
"""Of the heading [rad/s]."""
_LOOKAHEAD = 1.0
"""It comes up to something no faster than would take it there in this time [s]."""
_HEADROOM = 2.0
"""What hangs higher than this [m] is walked under."""


class LiveControl:
    """All the live input of one character. Times are the world's [s], and `frame` is the length of one."""

    def __init__(self, walker: Walker, scene: Targets, rest: Rest, visemes: Array, now: float, frame: float) -> None:
        self.overlay = LiveOverlay(rest, visemes, now, frame)
        self.anticipator: str | None = None
        self._walker, self._scene = walker, scene
        self._walk: SteeredWalk | None = None

    @property
    def is_finished(self) -> bool:
        return self.overlay.is_finished and not self._walk

    def take(self, given: LiveInput, root: RootInput | None, now: float) -> None:
        """Take live input. If any of it is refused, none of it counts."""
        rotations, weights, samples, pace = given.rotations(), given.weights(), given.samples(), given.pace()
        own, audio = self._walker.gait.place(now), self.overlay.audio
        places = {name: np.array(own.point_to_local(place)) for name, place in given.places().items()}
        until = now + given.seconds()
        audio.check_room(len(samples) / given.sample_rate)

        if given.audio is not None:
            audio.add(samples, given.sample_rate, now)
            audio.audible, self.anticipator = given.audible, given.anticipator
        self.overlay.take(rotations, weights, places, root, now, until)
        if pace:
            self._walk = self._walk or SteeredWalk(self._walker, self._scene, now)
            self._walk.set_speeds(*pace, until)

    def steer(self, now: float) -> None:
        """Before a frame: go on with the walk that the person steers, which ends any that BML asked for."""
        if self._walk:
            if self._walker.locomotion:
                self._walker.locomotion.navigator.failure = "a person is walking the character"
            if not self._walk.step(now):
                self._walk = None


class SteeredWalk:
    """A walk at the speed and rate of turn that a person gives. It slides along obstacles, and never enters one."""

    def __init__(self, walker: Walker, scene: Targets, now: float) -> None:
        self._walker, self._scene = walker, scene
        self._heading = walker.gait.place(now).heading
        self._speed = self._turn = 0.0
        self._time = self._due = self._until = now

    def set_speeds(self, speed: float, turn: float, until: float) -> None:
        """Ahead [m/s], and to the left [rad/s]."""
        self._speed, self._turn = min(max(speed, -TOP_SPEED), TOP_SPEED), min(max(turn, -_FASTEST_TURN), _FASTEST_TURN)
        self._until = until

    def step(self, now: float) -> bool:
        """Returns whether the person still steers."""
        self._heading += self._turn * max(min(now, self._until) - self._time, 0.0)
        self._time, steers = now, now < self._until
        if now >= self._due - 1e-5 or not steers:
            self._due = now + _INTERVAL
            self._walker.catch_up(now)
            velocity = self._limited(cmath.rect(self._speed, self._heading), now) if steers else 0j
            self._walker.gait.set_velocity(now, velocity, self._heading)
        return steers

    def _limited(self, velocity: complex, now: float) -> complex:
        """The velocity without what would take the body too near a solid or a person."""
        spot = self._walker.gait.place(now).spot
        ways = [
            (one.cylinder(now).spot - spot, APART) for one in self._scene.people.values() if one is not self._walker
        ]
        for box in self._scene.by_id.values():
            if box.size is not None and box.position[1] - box.size[1] / 2 < _HEADROOM:
                to_centre = under(box.position) - spot
                ways.append((to_centre - clamped(to_centre, under(box.size) / 2), CLEARANCE + 0.1))
        allowed = [(unit(way), max(abs(way) - gap, 0.0) / _LOOKAHEAD) for way, gap in ways]
        for toward, most in allowed:
            velocity -= toward * max((velocity * toward.conjugate()).real - most, 0.0)
        # In a corner, going along one side leads into the other.
        speeds = ((most, (velocity * toward.conjugate()).real) for toward, most in allowed)
        velocity *= min((most / speed for most, speed in speeds if speed > most + 1e-9), default=1.0)
        return velocity if abs(velocity) > 0.08 else 0j
